// Follows the host's light or dark theme, and keeps the nodes' colours and sizes up to date.
import { h } from "../controls/dom";
import { css, THEMES, type Theme } from "../render/colors";
import { memoizedStyle, type NodeStyle } from "../render/node-style";
import type { Session } from "../state/session";
import { Store } from "../state/store";

const CSS_COLORS = ["paper", "ink", "muted", "guide", "accent", "neutral", "chance"] as const;

/** Every host gives its outputs a text colour, and light text means a dark theme. */
function hostTheme(probe: HTMLElement): Theme {
  const pixel = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  // A canvas converts a colour in any CSS notation to RGB.
  pixel.fillStyle = getComputedStyle(probe).color;
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pixel.getImageData(0, 0, 1, 1).data;
  const brightness = 0.3 * red + 0.59 * green + 0.11 * blue;
  return brightness > 140 ? THEMES.dark : THEMES.light;
}

/** `root` gets the theme as CSS variables. */
export function trackStyle(
  session: Session,
  root: HTMLElement,
  signal: AbortSignal,
): Store<NodeStyle> {
  const rule = memoizedStyle();
  const styleIn = (theme: Theme) => rule(session.state, theme);
  // The probe inherits the host's text colour. Its transition tells when that changes, and its
  // animation when it is shown again: JupyterLab hides the page while it changes the theme.
  const probe = h("span", "sw-theme-probe");
  root.before(probe);
  const style = new Store(styleIn(hostTheme(probe)));
  const followHost = () => style.set(styleIn(hostTheme(probe)));
  probe.addEventListener("transitionend", followHost);
  probe.addEventListener("animationend", followHost);
  const update = () => style.set(styleIn(style.state.theme));
  session.watch(
    ["graph", "color", "size", "columns", "shown", "weights", "compress"],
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
