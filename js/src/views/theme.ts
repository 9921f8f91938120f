// Follows the host's light or dark theme, and keeps the nodes' colours and sizes up to date.
import { css, THEMES, type Theme } from "../render/colors";
import { memoizedStyle, type NodeStyle } from "../render/node-style";
import type { Session } from "../state/session";
import { Store } from "../state/store";
import { watchHostTheme } from "./host-theme";

const CSS_COLORS = ["paper", "ink", "muted", "guide", "accent", "neutral", "chance"] as const;

/** `root` gets the theme as CSS variables. */
export function trackStyle(
  session: Session,
  root: HTMLElement,
  signal: AbortSignal,
): Store<NodeStyle> {
  const rule = memoizedStyle();
  const styleIn = (theme: Theme) => rule(session.state, theme);
  const style = new Store(styleIn(THEMES.light));
  watchHostTheme(root.parentElement as HTMLElement, (name) => style.set(styleIn(THEMES[name])));
  const update = () => style.set(styleIn(style.state.theme));
  session.watch(
    [
      "graph",
      "layers",
      "color",
      "size",
      "columns",
      "shown",
      "weights",
      "compress",
      "categorical",
      "label",
    ],
    signal,
    update,
  );
  style.watch(["theme"], signal, () => {
    const { theme } = style.state;
    root.dataset.theme = theme.name;
    for (const name of CSS_COLORS) {
      root.style.setProperty(`--sw-${name}`, css(theme[name]));
    }
  });
  return style;
}
