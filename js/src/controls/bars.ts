// A bar for each concentration, with the Shannon number. A click on one colours by its vector.
import { slotCount } from "../render/bars";
import { css } from "../render/colors";
import { BARS } from "../shared";
import { CONCENTRATED } from "../solver/criteria";
import { showsChance } from "../state/chance";
import { subscripted } from "../state/names";
import { tally } from "../state/selection";
import type { Session, State } from "../state/session";
import type { Context } from "../views/context";
import { button, h, setPressed } from "./dom";
import { term } from "./explain";
import { chartCanvas, concentrationCount, type Surface, strokeShannonLine } from "./strip-chart";
import { TERMS } from "./terms";

/** Each bar stands in the middle of a slot that is `slot` pixels wide. */
function drawBars(surface: Surface, state: State, concentrations: Float64Array, slot: number) {
  const { pen, width, height, theme } = surface;
  const { chanceBand, color } = state;
  const level = (mu: number) => height - (height - 2) * mu;
  // The bars leave room for the chance band before it arrives, so that they keep their width.
  const gap = showsChance(state) ? slot / 2 : Math.min(4, slot / 4);
  pen.fillStyle = css(theme.guide, 0.7);
  pen.fillRect(0, Math.round(level(0.5)), width, 1);
  concentrations.forEach((mu, k) => {
    if (chanceBand) {
      pen.fillStyle = css(theme.chance, BARS.chance_opacity);
      const [high, low] = [level(chanceBand.high[k]), level(chanceBand.low[k])];
      pen.fillRect(k * slot, high, slot, low - high);
    }
    const plain = mu > CONCENTRATED ? theme.concentration[255] : theme.neutral;
    const top = Math.min(level(mu), height - 1.5);
    pen.fillStyle = css(color === `s${k + 1}` ? theme.ink : plain);
    pen.fillRect(k * slot + gap / 2, top, slot - gap, height - top);
  });
  pen.textAlign = "right";
  pen.fillStyle = css(theme.muted);
  pen.fillText("½", width - 2, level(0.5) - 4);
}

/** A transparent button over bar k, for clicks, keys and screen readers. */
function barButton(session: Session, k: number): HTMLElement {
  const name = `s${k + 1}`;
  const toggle = () => session.change({ color: session.state.color === name ? null : name });
  const element = button("", toggle, "");
  Object.assign(element, { ariaLabel: `Colour by ${name}`, tabIndex: k ? -1 : 0 });
  const describe = () => {
    const mu = session.state.shown?.frame.concentrations[k] ?? 0;
    element.title = `${subscripted(name)}: μ = ${mu.toFixed(3)}. Click to colour by it.`;
  };
  element.addEventListener("pointerenter", describe);
  element.addEventListener("focus", describe);
  element.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    (element.parentElement?.children[k + step] as HTMLElement | undefined)?.focus();
  });
  setPressed(element, session.state.color === name);
  return element;
}

export function bars(context: Context): HTMLElement {
  const { session, signal } = context;
  const buttons = h("div", { class: "sw-bars", role: "group", "aria-label": "Concentrations" });
  const caption = term(h("span", { hidden: "" }, "Shannon number"), TERMS.shannon);

  const { canvas, repaint } = chartCanvas(context, (surface) => {
    const { shown } = session.state;
    buttons.hidden = !shown;
    caption.hidden = !shown || tally(shown.weights).count === 0;
    if (!shown) return;
    const slots = slotCount(Math.min(concentrationCount(session), Math.floor(surface.width / 5)));
    const leading = shown.frame.concentrations.subarray(0, slots);
    const { children } = buttons;
    while (children.length < leading.length) buttons.append(barButton(session, children.length));
    while (children.length > leading.length) buttons.lastElementChild?.remove();
    buttons.style.width = `${(100 * leading.length) / slots}%`;
    drawBars(surface, session.state, leading, surface.width / slots);
    if (caption.hidden) return;
    const x = Math.round(shown.frame.shannonNumber * (surface.width / slots));
    caption.style.left = `clamp(4.5em, ${x}px, 100% - 4.5em)`;
    strokeShannonLine(surface, [x + 0.5, 0, x + 0.5, surface.height]);
  });

  session.watch(["shown", "chanceBand", "chance", "color", "sweep"], signal, repaint);
  session.watch(["color"], signal, () => {
    for (const [k, element] of [...buttons.children].entries()) {
      setPressed(element, session.state.color === `s${k + 1}`);
    }
  });
  return h(
    "div",
    "sw-bar-chart",
    h("div", "sw-chart", canvas, buttons),
    h("div", "sw-ticks", caption),
  );
}
