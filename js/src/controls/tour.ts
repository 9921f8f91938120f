// The named selections, in order, with the caption of the current one.
import { KEPT_SETTINGS } from "../shared";
import { isShowing, LENS_KEYS } from "../state/lens";
import { sameWeights } from "../state/selection";
import type { Context } from "../views/context";
import { button, h, iconButton, link, setPressed, setText } from "./dom";

export function tour({ session, signal }: Context): HTMLElement {
  const chips = h("span", "sw-chips");
  const caption = h("span");
  const captionBox = h("span", "sw-caption", caption);
  let current = -1;

  const visit = (at: number) => session.recall(session.state.tour[at]);
  const step = (by: number) => () => {
    const { length } = session.state.tour;
    visit((Math.max(current, by < 0 ? 0 : -1) + by + length) % length);
  };
  const drop = () => {
    const at = current;
    const undo = element.closest(".slepwidget")?.querySelector("[aria-label=Undo]");
    session.change({ tour: session.state.tour.toSpliced(at, 1), stop: null });
    // The button is now hidden, so the focus goes to the next name or, with none left, to Undo.
    ((chips.children[at] ?? chips.lastElementChild ?? undo) as HTMLElement).focus();
  };
  const forget = link("Forget", drop, "Forget this named selection");
  forget.ariaLabel = forget.title;

  // A page's reader can forget only what they kept themselves.
  const permanent = new Set(session.kernel ? [] : session.state.tour);

  function markCurrent(): void {
    const { state } = session;
    const { tour } = state;
    // The caption stays while a reader tries the knob, or other colours, on that selection.
    const byName = tour.findIndex(
      ({ name, lens }) => name === state.stop && sameWeights(lens.weights, state.weights),
    );
    const byPicture = () =>
      tour.findIndex((named) =>
        [state, session.lens].some((lens) => isShowing(named, lens, state)),
      );
    current = state.brushing ? -1 : byName < 0 ? byPicture() : byName;
    for (const [at, chip] of [...chips.children].entries()) setPressed(chip, at === current);
    setText(caption, tour[current]?.caption ?? "");
    forget.hidden = tour.every((named) => permanent.has(named));
    forget.style.visibility = current < 0 || permanent.has(tour[current]) ? "hidden" : "";
  }

  const element = h(
    "div",
    { class: "sw-tour", role: "group", "aria-label": "Named selections" },
    iconButton("left", "Previous named selection", step(-1)),
    iconButton("right", "Next named selection", step(1)),
    chips,
    captionBox,
    forget,
  );
  session.watch(["tour"], signal, () => {
    const { tour } = session.state;
    element.hidden = tour.length === 0;
    // The box is as tall as the longest caption, so that the views do not move between steps.
    const captions = tour.map((named) => named.caption);
    captionBox.dataset.longest = captions.sort((a, b) => b.length - a.length)[0] ?? "";
    chips.replaceChildren(...tour.map(({ name }, at) => button(name, () => visit(at), "sw-chip")));
  });
  session.watch(
    ["tour", "stop", ...LENS_KEYS, ...KEPT_SETTINGS, "brushing", "shown"],
    signal,
    markCurrent,
  );
  return element;
}
