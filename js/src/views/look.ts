import { h } from "../controls/dom";
import { colorer } from "../render/coloring";
import { css, THEMES, type Theme } from "../render/colors";
import { sizer } from "../render/sizing";
import type { Session } from "../state/session";
import { Store } from "../state/store";
import type { Look } from "./context";

/** Every host gives its outputs a text colour, and light text means a dark theme. */
function hostTheme(probe: HTMLElement): Theme {
  const pixel = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  // Painting it reads a colour in any notation.
  pixel.fillStyle = getComputedStyle(probe).color;
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pixel.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? THEMES.dark : THEMES.light;
}

/** The theme, colours and sizes of the moment. `root` gets the theme as CSS variables. */
export function trackLook(session: Session, root: HTMLElement, signal: AbortSignal): Store<Look> {
  const [color, size] = [colorer(), sizer()];
  const lookIn = (theme: Theme): Look => {
    return { theme, coloring: color(session.state, theme), sizing: size(session.state) };
  };
  // The probe inherits the host's text colour. Its transition tells when that changes, and its
  // animation when it is shown again: JupyterLab hides the page while it changes the theme.
  const probe = h("span", "sw-probe");
  root.before(probe);
  const look = new Store(lookIn(hostTheme(probe)));
  const followHost = () => look.set(lookIn(hostTheme(probe)));
  probe.addEventListener("transitionend", followHost);
  probe.addEventListener("animationend", followHost);
  session.watch(["graph", "color", "size", "columns", "shown", "weights"], signal, () => {
    look.set(lookIn(look.state.theme));
  });
  look.watch(["theme"], signal, () => {
    const { theme } = look.state;
    root.dataset.theme = theme.dark ? "dark" : "light";
    for (const name of ["paper", "ink", "muted", "guide", "accent", "neutral"] as const) {
      root.style.setProperty(`--sw-${name}`, css(theme[name]));
    }
  });
  return look;
}
