import { shortened } from "../state/names";
import { same } from "../state/selection";
import type { Stop } from "../state/settings";
import type { Context } from "../views/context";
import { button, h, iconButton, setPressed, setText } from "./dom";

/** The named selections, in order, with the caption of the one on show. */
export function tour({ session, signal }: Context): HTMLElement {
  const chips = h("span", "sw-stops");
  const caption = h("span");
  const room = h("span", "sw-caption", caption);
  let current = -1;

  const visit = (at: number) => {
    current = at;
    session.recall(session.state.tour[at]);
    mark();
  };
  const step = (by: number) => () => {
    const { length } = session.state.tour;
    visit((Math.max(current, by < 0 ? 0 : -1) + by + length) % length);
  };
  const drop = () => session.change({ tour: session.state.tour.toSpliced(current, 1) });
  const forget = button("Forget", drop, "sw-link");
  forget.ariaLabel = forget.title = "Forget this named selection";
  forget.hidden = !session.kernel;

  function mark(): void {
    const { tour, weights, bandwidth, operator, criterion, brushing } = session.state;
    const held = (stop?: Stop) => stop !== undefined && !brushing && same(stop.weights, weights);
    const exact = (stop?: Stop) =>
      stop?.bandwidth === bandwidth &&
      stop.operator === operator &&
      stop.criterion === criterion &&
      held(stop);
    // The caption stays while a reader tries the knob on that selection.
    if (!exact(tour[current])) {
      const found = tour.findIndex(exact);
      current = found < 0 && held(tour[current]) ? current : found;
    }
    for (const [at, chip] of [...chips.children].entries()) setPressed(chip, at === current);
    setText(caption, tour[current]?.caption ?? "");
    forget.style.visibility = current < 0 ? "hidden" : "";
  }

  const element = h(
    "div",
    { class: "sw-tour", role: "group", "aria-label": "Named selections" },
    iconButton("left", "Previous named selection", step(-1)),
    iconButton("right", "Next named selection", step(1)),
    chips,
    room,
    forget,
  );
  session.watch(["tour"], signal, () => {
    const { tour } = session.state;
    element.hidden = tour.length === 0;
    room.dataset.longest = tour.reduce(
      (longest, { caption }) => (caption.length > longest.length ? caption : longest),
      "",
    );
    chips.replaceChildren(
      ...tour.map(({ name }, at) => button(shortened(name, 32), () => visit(at), "sw-chip")),
    );
  });
  const keys = ["tour", "weights", "bandwidth", "operator", "criterion", "brushing"] as const;
  session.watch([...keys], signal, mark);
  return element;
}
