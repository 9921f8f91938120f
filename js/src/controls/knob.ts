// The bandwidth: a slider over the concentration map, a number, Auto and Play.
import { formatCount } from "../state/names";
import { KNOB_KEYS, type Session } from "../state/session";
import type { Context } from "../views/context";
import { concentrationMap } from "./concentration-map";
import { button, h, icon, iconButton, link, onResize, setPressed } from "./dom";
import { explained, term } from "./explain";
import { widestBandwidth } from "./strip-chart";
import { TERMS } from "./terms";

const PLAY_STEP_MS = 110;
const TICK_PIXELS = 44;
const TICK_GAPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((unit) => [unit, 2 * unit, 5 * unit]);

/** Raises the knob, one bandwidth after each painted frame, until the user takes over. */
function playButton({ session, signal }: Context): HTMLElement {
  let timer = 0;
  let lastSet = 0;
  const setPlaying = (playing: boolean) => {
    clearInterval(timer);
    // With fewer than 60 bandwidths, the steps are slower.
    const pace = PLAY_STEP_MS * Math.max(1, 60 / session.bandwidths.length);
    timer = playing ? window.setInterval(advance, Math.min(pace, 500)) : 0;
    element.ariaLabel = playing ? "Pause" : "Play";
    element.replaceChildren(icon(playing ? "pause" : "play"));
  };
  const moveTo = (bandwidth: number) => {
    lastSet = bandwidth;
    session.setBandwidth(bandwidth);
  };
  function advance(): void {
    const next = session.bandwidths.find((end) => end > lastSet);
    if (!next || session.state.bandwidth !== lastSet) setPlaying(false);
    else if (session.isShown) moveTo(next);
  }
  const toggle = () => {
    const { bandwidths: ends, bandwidth } = session;
    if (!timer) moveTo(bandwidth === ends.at(-1) ? (ends.find((end) => end >= 3) ?? 1) : bandwidth);
    setPlaying(!timer);
  };
  const element = iconButton("play", "Play", toggle, "Sweep the bandwidth");
  signal.addEventListener("abort", () => clearInterval(timer));
  return element;
}

function stepKnob(session: Session, by: number): void {
  const { bandwidths, bandwidth, basis } = session;
  // The bandwidths of a focused basis lie far apart, so there a step goes along their list.
  const at = basis?.focus ? bandwidths.indexOf(bandwidth) : -1;
  const listed = bandwidths[Math.min(Math.max(at + by, 0), bandwidths.length - 1)];
  const wanted = at < 0 ? Math.max(1, bandwidth + by) : listed;
  // A step down goes to the end of the previous tie, or it would be rounded up again.
  session.setBandwidth(by < 0 ? (bandwidths.findLast((end) => end <= wanted) ?? 1) : wanted);
}

function drawTicks(ticks: HTMLElement, last: number): void {
  const room = TICK_PIXELS * Math.max(1, formatCount(last).length / 4);
  const most = Math.min(10, Math.max(2, ticks.clientWidth / room));
  const gap = TICK_GAPS.find((size) => last / size <= most) ?? last;
  ticks.replaceChildren();
  for (let at = gap; at <= last; at += gap) {
    const text = formatCount(at);
    const tick = ticks.appendChild(h("span", {}, text));
    tick.style.left = `min(${(100 * (at - 0.5)) / last}%, 100% - ${0.35 * text.length}em)`;
  }
}

export function knob(context: Context): { controls: HTMLElement[]; track: HTMLElement } {
  const { session, signal } = context;
  const slider = h("input", { type: "range", min: 1, step: 1, "aria-label": "Bandwidth" });
  const number = h("input", { type: "number", min: 1, step: 1, "aria-label": "W" });
  const thumb = h("div", "sw-thumb");
  const ticks = h("div", { class: "sw-ticks", "aria-hidden": "true" });
  const auto = button("Auto", () => session.pickBandwidth());
  auto.title = "Pick a bandwidth that suits each selection";
  const extend = () => {
    // The button goes once the basis is complete, and would take the focus with it.
    slider.focus();
    session.kernel?.flush();
    session.kernel
      ?.ask("more", { past: widestBandwidth(session) })
      .catch((error) => session.fail(error));
  };
  const more = link("More", extend, "Have Python extend the knob to higher bandwidths");

  let written: string | null = null;
  const show = () => {
    const [bandwidth, widest] = [session.bandwidth, widestBandwidth(session)];
    if (slider.valueAsNumber !== bandwidth) slider.value = String(bandwidth);
    // The box is left alone while its number stays, so that a picture never interrupts typing.
    const text = session.isPicking ? "" : String(bandwidth);
    if (text !== written) number.value = written = text;
    setPressed(auto, session.state.bandwidth === null);
    thumb.style.translate = `${(100 * (Math.min(bandwidth, widest) - 0.5)) / widest}%`;
  };

  const stepByKey = (event: KeyboardEvent) => {
    const sideways = event.target === slider && { ArrowLeft: -1, ArrowRight: 1 };
    const by = { ArrowDown: -1, ArrowUp: 1, PageDown: -10, PageUp: 10, ...sideways }[event.key];
    if (!by) return;
    event.preventDefault();
    stepKnob(session, event.shiftKey ? 10 * by : by);
  };
  slider.addEventListener("keydown", stepByKey);
  number.addEventListener("keydown", stepByKey);
  slider.addEventListener("input", () => {
    session.setBandwidth(slider.valueAsNumber);
    show();
  });
  number.addEventListener("input", (event) => {
    // Catch a click on the box's down arrow. It has no inputType, or in Firefox this one.
    const { inputType = "insertReplacementText" } = event as Partial<InputEvent>;
    if (inputType !== "insertReplacementText") return;
    if (number.valueAsNumber === session.bandwidth - 1) stepKnob(session, -1);
  });
  const takeNumber = () => {
    const typed = Math.round(number.valueAsNumber);
    if (typed >= 1) session.setBandwidth(typed);
    written = null;
    show();
  };
  number.addEventListener("change", takeNumber);
  // Shift+Enter runs a cell before the box would report its change.
  number.addEventListener("keydown", ({ key }) => key === "Enter" && takeNumber());

  onResize(ticks, signal, () => drawTicks(ticks, widestBandwidth(session)));

  session.watch([...KNOB_KEYS], signal, () => {
    const last = widestBandwidth(session);
    const { kernel, bandwidths, state } = session;
    more.hidden = !kernel || bandwidths.length === 0 || last >= state.weights.length;
    if (slider.max === String(last)) return;
    number.style.minWidth = `calc(${String(last).length}ch + 2.2em)`;
    slider.max = String(last);
    drawTicks(ticks, last);
    show();
  });
  session.watch(["bandwidth", "brushing", "shown"], signal, show);

  const { canvas, ranks } = concentrationMap(context);
  explained(slider, TERMS.map);
  explained(number, TERMS.bandwidth);
  const title = term(h("span", "sw-title", "Bandwidth"), TERMS.bandwidth);
  // The number box has the same explanation, so Tab can skip the title.
  title.tabIndex = -1;
  return {
    controls: [title, number, auto, playButton(context), more],
    track: h("div", "sw-knob", ranks, h("div", "sw-track", canvas, slider, thumb), ticks),
  };
}
