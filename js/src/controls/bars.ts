import { sharpContext } from "../raster/painter";
import { slotCount } from "../render/bars";
import { css } from "../render/colors";
import { FONT } from "../render/picture-text";
import { BARS } from "../shared";
import { CONCENTRATED } from "../solver/criteria";
import { showsChance } from "../state/chance";
import { subscripted } from "../state/names";
import { tally } from "../state/selection";
import type { Context } from "../views/context";
import { rowCount, strokeShannonLine } from "./concentration-map";
import { beforePaint, h, onResize, setPressed } from "./dom";
import { term } from "./explain";
import { TERMS } from "./terms";

/** The current concentrations, with the Shannon number. A click on one colours by its vector. */
export function bars(context: Context): HTMLElement {
  const { session, style, signal } = context;
  const canvas = h("canvas", { "aria-hidden": "true" });
  // The canvas draws the bars. These lie over them, for clicks, keys and screen readers.
  const buttons = h("div", { class: "sw-bars", role: "group", "aria-label": "Concentrations" });
  const caption = term(h("span", {}, "Shannon number"), TERMS.shannon);
  let [width, height] = [0, 0];

  const addButton = () => {
    const k = buttons.children.length;
    const name = `s${k + 1}`;
    const label = `Colour by ${name}`;
    const element = h("button", { type: "button", "aria-label": label, tabindex: k ? -1 : 0 });
    element.addEventListener("click", () => {
      session.change({ color: session.state.color === name ? null : name });
    });
    const describe = () => {
      const mu = session.state.shown?.frame.concentrations[k] ?? 0;
      element.title = `${subscripted(name)}: μ = ${mu.toFixed(3)}. Click to colour by it.`;
    };
    element.addEventListener("pointerenter", describe);
    element.addEventListener("focus", describe);
    setPressed(element, session.state.color === name);
    buttons.append(element);
  };
  buttons.addEventListener("keydown", (event) => {
    const side = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" } as const;
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.preventDefault();
    ((event.target as Element)[side[event.key]] as HTMLElement | null)?.focus();
  });

  const repaint = beforePaint(signal, () => {
    const { shown, band, color } = session.state;
    const { theme } = style.state;
    canvas.style.visibility = shown ? "" : "hidden";
    buttons.hidden = !shown;
    caption.hidden = !shown;
    if (!width || !shown) return;
    const { concentrations, shannonNumber } = shown.frame;
    const slots = slotCount(Math.min(rowCount(context), Math.floor(width / 5)));
    const count = Math.min(slots, concentrations.length);
    while (buttons.children.length < count) addButton();
    while (buttons.children.length > count) buttons.lastElementChild?.remove();
    buttons.style.width = `${(100 * count) / slots}%`;

    const pen = sharpContext(canvas, width, height);
    const slot = width / slots;
    const gap = Math.min(4, slot / 4);
    // The bars leave room for the band before it arrives, so that they keep their width.
    const banded = showsChance(session.state);
    const level = (mu: number) => height - (height - 2) * mu;
    pen.clearRect(0, 0, width, height);
    pen.fillStyle = css(theme.guide, 0.7);
    pen.fillRect(0, Math.round(level(0.5)), width, 1);
    for (let k = 0; band && k < count; k++) {
      pen.fillStyle = css(theme.chance, BARS.chance_opacity);
      pen.fillRect(k * slot, level(band.high[k]), slot, level(band.low[k]) - level(band.high[k]));
    }
    for (let k = 0; k < count; k++) {
      const mu = concentrations[k];
      const plain = mu > CONCENTRATED ? theme.concentration[255] : theme.neutral;
      const inset = banded ? Math.max(gap, slot / 2) : gap;
      const top = Math.min(level(mu), height - 1.5);
      pen.fillStyle = css(color === `s${k + 1}` ? theme.ink : plain);
      pen.fillRect(k * slot + inset / 2, top, slot - inset, height - top);
    }
    pen.font = FONT;
    pen.textAlign = "right";
    pen.fillStyle = css(theme.muted);
    pen.fillText("½", width - 2, level(0.5) - 4);
    const selecting = tally(shown.weights).count > 0;
    caption.hidden = !selecting;
    if (!selecting) return;
    caption.style.left = `clamp(4.5em, ${Math.round(shannonNumber * slot)}px, 100% - 4.5em)`;
    const x = Math.round(shannonNumber * slot) + 0.5;
    strokeShannonLine(pen, theme, [x, 0, x, height]);
  });

  onResize(canvas, signal, (...size) => {
    [width, height] = size;
    repaint();
  });
  session.watch(["shown", "band", "chance", "color", "sweep"], signal, repaint);
  session.watch(["color"], signal, () => {
    for (const [k, element] of [...buttons.children].entries()) {
      setPressed(element, session.state.color === `s${k + 1}`);
    }
  });
  style.watch(["theme"], signal, repaint);
  return h("div", {}, h("div", "sw-chart", canvas, buttons), h("div", "sw-ticks", caption));
}
