// The layers, which are selected as nodes are: one, several or a range. Ordered ones can be played.
import { layerNames } from "../render/picture-text";
import { type Choice, type Chosen, keyOf, LAYER_KEYS, partsOf, sameLayers } from "../state/layers";
import type { Context } from "../views/context";
import { button, field, h, icon, iconButton, picker, setChoices, setPressed } from "./dom";
import { explained, term } from "./explain";
import { TERMS } from "./terms";

/** Long enough to see where the nodes went. */
const PLAY_STEP_MS = 900;
const NOT_HELD = "This page does not hold the sum of those layers. To add them up takes Python.";

function span(from: number, to: number): number[] {
  return Array.from({ length: Math.abs(to - from) + 1 }, (_, at) => Math.min(from, to) + at);
}

export function layerBar({ session, signal }: Context): HTMLElement {
  const names = () => session.state.layerList?.names ?? [];
  const positions = (choice: Choice) => (choice ?? []).map((name) => names().indexOf(name));
  const choiceAt = (at: number[]): Choice => {
    const chosen = names().filter((_, position) => at.includes(position));
    const isAll = chosen.length === names().length && !!session.state.layerList?.isWhole;
    return chosen.length === 0 || (isAll && chosen.length > 1) ? null : chosen;
  };

  /** One gesture is one step of Undo, so a change that `continues` it makes none. */
  function show(wanted: Partial<Chosen>, continues = false): boolean {
    const { state, kernel } = session;
    const next = { ...state, ...wanted };
    if (!kernel && LAYER_KEYS.some((key) => !partsOf(state, next[key]))) session.fail(NOT_HELD);
    else if (sameLayers(state, next)) session.set({ notice: null });
    else session.change(wanted, continues ? {} : undefined);
    return session.state.layers !== state.layers;
  }

  /** The choice moved along. The layers that it is held against go too, if they come just before. */
  function stepped(by: number): Partial<Chosen> | null {
    const [now, before] = LAYER_KEYS.map((key) => positions(session.state[key]));
    const follows = before.length > 0 && before.at(-1) === now[0] - 1;
    const moved = (at: number[]) => at.map((position) => position + by);
    if (moved(now).some((at) => at < 0 || at >= names().length)) return null;
    const goesToo = follows && before[0] + by >= 0;
    return { layers: choiceAt(moved(now)), ...(goesToo && { against: choiceAt(moved(before)) }) };
  }

  let timer = 0;
  let played: Choice = null;
  const setPlaying = (playing: boolean) => {
    clearInterval(timer);
    timer = playing ? window.setInterval(advance, PLAY_STEP_MS) : 0;
    played = session.state.layers;
    play.ariaLabel = playing ? "Pause the layers" : "Play the layers";
    play.replaceChildren(icon(playing ? "pause" : "play"));
  };
  function advance(): void {
    const next = keyOf(played) === keyOf(session.state.layers) && stepped(1);
    if (next && !session.isShown) return;
    setPlaying(!!next && show(next, true) && !!stepped(1));
  }
  const play = iconButton("play", "Play the layers", () => {
    const [now, before] = LAYER_KEYS.map((key) => positions(session.state[key]));
    const first = before.at(-1) === now[0] - 1 ? before[0] : now[0];
    if (timer) return setPlaying(false);
    if (now.length === 0) show({ layers: choiceAt([0]) });
    else if (!stepped(1)) show(stepped(-first) ?? {});
    else show(stepped(1) ?? {});
    setPlaying(true);
  });
  signal.addEventListener("abort", () => clearInterval(timer));

  const all = button("All", () => show({ layers: null }), "sw-all-layers");
  all.title = "Show the sum of all layers";
  const list = h("div", {
    class: "sw-layer-list",
    role: "listbox",
    "aria-label": "Layers",
    "aria-multiselectable": "true",
    "aria-orientation": "horizontal",
  });
  const options = () => [...list.children] as HTMLElement[];
  const positionOf = (target: EventTarget | null) => options().indexOf(target as HTMLElement);

  /** Where a range starts, and what is selected beside it. */
  let anchor = { at: 0, others: [] as number[], subtracts: false };
  let drag: { hasChanged: boolean } | null = null;
  const reach = (to: number, continues = false) => {
    const { at, others, subtracts } = anchor;
    const range = span(at, to);
    const chosen = subtracts
      ? others.filter((each) => !range.includes(each))
      : others.concat(range);
    return show({ layers: choiceAt(chosen) }, continues);
  };
  const begin = (at: number, adds: boolean, subtracts: boolean) => {
    const { layers } = session.state;
    const now = layers || !subtracts ? positions(layers) : [...names().keys()];
    anchor = { at, others: adds || subtracts ? now : [], subtracts };
    return reach(at);
  };
  const isSelected = (at: number) => positions(session.state.layers).includes(at);

  list.addEventListener("pointerdown", (event) => {
    const at = positionOf(event.target);
    // A finger scrolls the list, so only its tap selects.
    if (at < 0 || event.button !== 0 || event.pointerType === "touch") return;
    const toggles = event.ctrlKey || event.metaKey;
    const subtracts = event.altKey || (toggles && isSelected(at));
    drag = { hasChanged: begin(at, event.shiftKey || toggles, subtracts) };
  });
  list.addEventListener("pointerup", ({ target, pointerType }) => {
    if (pointerType === "touch" && positionOf(target) >= 0) begin(positionOf(target), false, false);
  });
  list.addEventListener("pointerover", ({ target, buttons }) => {
    if (!drag || !buttons || positionOf(target) < 0) return;
    drag.hasChanged = reach(positionOf(target), drag.hasChanged) || drag.hasChanged;
  });
  const endDrag = () => {
    drag = null;
  };
  window.addEventListener("pointerup", endDrag, { signal });

  list.addEventListener("keydown", (event) => {
    const [at, last] = [positionOf(event.target), names().length - 1];
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -at, End: last - at }[event.key];
    if (event.key === " ") begin(at, true, isSelected(at));
    else if (event.key === "Enter") begin(at, false, false);
    else if (by === undefined) return;
    else {
      const to = Math.max(0, Math.min(last, at + by));
      const onlyMovesFocus = event.ctrlKey || event.metaKey;
      const next = isSelected(at) && stepped(to - at);
      if (event.shiftKey) {
        if (!isSelected(anchor.at)) anchor = { at, others: [], subtracts: false };
        reach(to);
      } else if (!onlyMovesFocus) {
        show(next || { layers: choiceAt([to]) });
        anchor = { at: to, others: positions(session.state.layers), subtracts: false };
      }
      options()[to].focus();
    }
    event.preventDefault();
  });

  const against = picker("Against", (value) => show({ against: JSON.parse(value) }));
  const title = term(h("span", "sw-title", "Layers"), TERMS.layers);
  const versus = field("Against", explained(against, TERMS.against));
  const element = h("div", "sw-layer-bar", title, play, all, list, versus);

  let listed = "";
  session.watch(["layerList", ...LAYER_KEYS], signal, () => {
    const { layerList, layers, against: other } = session.state;
    element.hidden = names().length === 0;
    play.hidden = !layerList?.ordered || names().length < 2;
    if (listed !== keyOf(names())) {
      listed = keyOf(names());
      list.replaceChildren(
        ...names().map((name) => h("span", { role: "option", title: name }, name)),
      );
    }
    setPressed(all, !layers);
    const [now, before] = [positions(layers), positions(other)];
    for (const [at, option] of options().entries()) {
      option.ariaSelected = String(now.includes(at));
      option.classList.toggle("sw-against", before.includes(at));
      option.tabIndex = at === (now[0] ?? 0) ? 0 : -1;
    }
    const first = options()[now[0]];
    if (first && !drag && list.scrollWidth > list.clientWidth)
      list.scrollLeft = first.offsetLeft + (first.offsetWidth - list.clientWidth) / 2;
    // Several layers can be held against others by selecting them first.
    const offered = [...names().map((name) => [name]), other ?? [], layers ?? []];
    const texts = new Map(offered.map((each) => [keyOf(each), layerNames(each)]));
    texts.delete(keyOf([]));
    setChoices(against, { "": [[keyOf(null), "None"], ...texts] });
    against.value = keyOf(other);
  });
  return element;
}
