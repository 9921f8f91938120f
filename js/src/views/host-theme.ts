// Whether the host's theme is light or dark.
import { h } from "../controls/dom";

type ThemeName = "light" | "dark";

// The probe inherits the host's text colour. Its transition tells when that changes, and its
// animation when it is shown again: JupyterLab hides the page while it changes the theme.
const PROBE_STYLE = `
.sw-theme-probe { position: absolute; transition: color 1ms; animation: sw-shown 1ms }
@keyframes sw-shown { from { opacity: 0 } }`;
// VS Code puts white behind every widget, which would frame a dark one. Other widgets need it.
const NO_BACKDROP = `
.cell-output-ipywidget-background:has(> .sw-lab, > * > slepwidget-view) {
  background: none !important }`;

/** Every host gives its outputs a text colour, and light text means a dark theme. */
function themeAt(probe: HTMLElement): ThemeName {
  // Without this option, the canvas would be made on the GPU, which takes far longer.
  const options = { willReadFrequently: true };
  const pixel = h("canvas").getContext("2d", options) as CanvasRenderingContext2D;
  // A canvas converts a colour in any CSS notation to RGB.
  pixel.fillStyle = getComputedStyle(probe).color;
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pixel.getImageData(0, 0, 1, 1).data;
  const brightness = 0.3 * red + 0.59 * green + 0.11 * blue;
  return brightness > 140 ? "dark" : "light";
}

/** Call back now, and at each change of theme. `parent` must have the host's text colour. */
export function watchHostTheme(parent: HTMLElement, take: (theme: ThemeName) => void): void {
  const probe = h("span", "sw-theme-probe");
  parent.prepend(h("style", {}, PROBE_STYLE, NO_BACKDROP), probe);
  const report = () => take(themeAt(probe));
  probe.addEventListener("transitionend", report);
  probe.addEventListener("animationend", report);
  report();
}
