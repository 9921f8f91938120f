import { BASIS_KEYS, focusOf } from "../state/bases";
import { formatCount } from "../state/names";
import type { Context } from "../views/context";
import { concentrationMap } from "./concentration-map";
import { button, h, icon, iconButton, onResize } from "./dom";
import { explained, term } from "./explain";
import { TERMS } from "./terms";

const PLAY_STEP_MS = 110;
const TICK_PIXELS = 44;
const TICK_GAPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((unit) => [unit, 2 * unit, 5 * unit]);

/** Sweeps the knob up, one bandwidth after each painted frame, until the user takes over. */
function playButton({ session, signal }: Context, auto: HTMLElement): HTMLElement {
  let timer = 0;
  let reached = 0;
  const setPlaying = (playing: boolean) => {
    clearInterval(timer);
    const pace = PLAY_STEP_MS * Math.max(1, 60 / session.bandwidths.length);
    timer = playing ? window.setInterval(advance, Math.min(pace, 500)) : 0;
    element.ariaLabel = playing ? "Pause" : "Play";
    element.replaceChildren(icon(playing ? "pause" : "play"));
  };
  const moveTo = (bandwidth: number) => {
    reached = bandwidth;
    session.setBandwidth(bandwidth);
  };
  function advance(): void {
    const { bandwidth, shown } = session.state;
    const next = session.bandwidths.find((end) => end > bandwidth);
    if (!next || bandwidth !== reached) setPlaying(false);
    else if (shown?.frame.bandwidth === bandwidth) moveTo(next);
  }
  const toggle = () => {
    const ends = session.bandwidths;
    const { bandwidth } = session.state;
    if (!timer) moveTo(bandwidth === ends.at(-1) ? (ends.find((end) => end >= 3) ?? 1) : bandwidth);
    setPlaying(!timer);
  };
  const element = iconButton("play", "Play", toggle, "Sweep the bandwidth");
  // The next step could otherwise overtake the bandwidth that is being picked.
  auto.addEventListener("click", () => setPlaying(false));
  signal.addEventListener("abort", () => clearInterval(timer));
  return element;
}

/** The bandwidth: a slider over the concentration map, a number, Auto and Play. */
export function knob(context: Context): { controls: HTMLElement[]; track: HTMLElement } {
  const { session, scheduler, signal } = context;
  const slider = h("input", { type: "range", min: 1, step: 1, "aria-label": "Bandwidth" });
  const number = h("input", { type: "number", min: 1, step: 1, "aria-label": "W" });
  const thumb = h("div", "sw-thumb");
  const ticks = h("div", { class: "sw-ticks", "aria-hidden": "true" });
  const widest = () => session.bandwidths.at(-1) ?? session.state.bandwidth;
  const auto = button("Auto", () => scheduler.pickBandwidth());
  auto.title = "Pick a bandwidth that suits the selection";
  const extend = () => {
    // The button goes once the basis is complete, and would take the focus with it.
    slider.focus();
    session.kernel?.flush();
    session.kernel?.ask("more", {}).catch((error) => session.fail(error));
  };
  const more = button("More", extend, "sw-link");
  more.title = "Have Python extend the knob to higher bandwidths";

  const standing = () => {
    const { bandwidth: set, shown, repick, exact } = session.state;
    // Until the bandwidth has been picked, the knob stands where the picture is.
    const standsIn = !exact && !focusOf(session.state);
    return shown && (repick || standsIn) ? shown.bandwidth : set;
  };
  const show = () => {
    const bandwidth = standing();
    if (slider.valueAsNumber !== bandwidth) slider.value = String(bandwidth);
    thumb.style.translate = `${(100 * (Math.min(bandwidth, widest()) - 0.5)) / widest()}%`;
    return bandwidth;
  };
  const showAll = () => {
    number.value = String(show());
  };

  /** A step down goes to the end of the previous tie, or it would be rounded up again. */
  const step = (by: number) => {
    const { bandwidths, state } = session;
    // The cuts of a focused basis lie far apart, so there a step counts cuts.
    const cut = state.exact ? -1 : bandwidths.indexOf(state.bandwidth);
    const further = bandwidths[Math.min(Math.max(cut + by, 0), bandwidths.length - 1)];
    const wanted = cut < 0 ? Math.max(1, standing() + by) : further;
    const below = bandwidths.findLast((end) => end <= wanted);
    session.setBandwidth(by < 0 ? (below ?? 1) : wanted);
  };
  const stepByKey = (event: KeyboardEvent) => {
    const sideways = event.target === slider ? { ArrowLeft: -1, ArrowRight: 1 } : {};
    const steps: Partial<Record<string, number>> = {
      ArrowDown: -1,
      ArrowUp: 1,
      PageDown: -10,
      PageUp: 10,
      ...sideways,
    };
    const by = steps[event.key];
    if (!by) return;
    event.preventDefault();
    step(event.shiftKey ? 10 * by : by);
  };
  slider.addEventListener("keydown", stepByKey);
  number.addEventListener("keydown", stepByKey);
  slider.addEventListener("input", () => {
    session.setBandwidth(slider.valueAsNumber);
    showAll();
  });
  number.addEventListener("input", (event) => {
    // The box's own arrows give an event with no type of input, or in Firefox with this one.
    const { inputType = "insertReplacementText" } = event as Partial<InputEvent>;
    if (inputType !== "insertReplacementText") return;
    if (number.valueAsNumber === session.state.bandwidth - 1) step(-1);
  });
  const takeNumber = () => {
    const typed = Math.round(number.valueAsNumber);
    if (typed >= 1) session.setBandwidth(typed);
    showAll();
  };
  number.addEventListener("change", takeNumber);
  // Shift+Enter runs a cell before the box would report its change.
  number.addEventListener("keydown", ({ key }) => key === "Enter" && takeNumber());

  const drawTicks = () => {
    const last = widest();
    const room = TICK_PIXELS * Math.max(1, formatCount(last).length / 4);
    const most = Math.min(10, Math.max(2, ticks.clientWidth / room));
    const gap = TICK_GAPS.find((size) => last / size <= most) ?? last;
    ticks.replaceChildren();
    for (let at = gap; at <= last; at += gap) {
      const text = formatCount(at);
      const tick = ticks.appendChild(h("span", {}, text));
      tick.style.left = `min(${(100 * (at - 0.5)) / last}%, 100% - ${0.35 * text.length}em)`;
    }
  };
  onResize(ticks, signal, drawTicks);

  session.watch([...BASIS_KEYS, "exact"], signal, () => {
    const last = widest();
    const { kernel, bandwidths, state } = session;
    more.hidden = !kernel || bandwidths.length === 0 || last >= state.weights.length;
    if (slider.max === String(last)) return;
    number.style.minWidth = `calc(${String(last).length}ch + 2.2em)`;
    slider.max = String(last);
    drawTicks();
    showAll();
  });
  session.watch(["bandwidth", "brushing", "repick", "focused"], signal, showAll);
  session.watch(["shown"], signal, () => slider.valueAsNumber !== standing() && showAll());

  const { canvas, ranks } = concentrationMap(context);
  explained(slider, TERMS.map);
  explained(number, TERMS.bandwidth);
  const title = term(h("span", "sw-title", "Bandwidth"), TERMS.bandwidth);
  // The box beside it says the same to the keyboard.
  title.tabIndex = -1;
  return {
    controls: [title, number, auto, playButton(context, auto), more],
    track: h("div", "sw-knob", ranks, h("div", "sw-track", canvas, slider, thumb), ticks),
  };
}
