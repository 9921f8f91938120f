import { shortened } from "../state/names";
import { same } from "../state/selection";
import type { Stop } from "../state/settings";
import type { Context } from "../views/context";
import { button, h, iconButton, setPressed, setText } from "./dom";

/** The named selections, in order, with the caption of the one on show. */
export function tour({ session, signal }: Context): HTMLElement {
  const chips = h("span", "sw-stops");
  const caption = h("span", "sw-caption");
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
  const forget = iconButton("close", "Forget this named selection", () => {
    session.change({ tour: session.state.tour.toSpliced(current, 1) });
  });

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
    forget.hidden = current < 0 || !session.kernel;
  }

  const element = h(
    "div",
    { class: "sw-tour", role: "group", "aria-label": "Named selections" },
    iconButton("left", "Previous named selection", step(-1)),
    iconButton("right", "Next named selection", step(1)),
    chips,
    caption,
    forget,
  );
  session.watch(["tour"], signal, () => {
    const { tour } = session.state;
    element.hidden = tour.length === 0;
    chips.replaceChildren(
      ...tour.map(({ name }, at) => button(shortened(name, 32), () => visit(at), "sw-chip")),
    );
  });
  const keys = ["tour", "weights", "bandwidth", "operator", "criterion", "brushing"] as const;
  session.watch([...keys], signal, mark);
  return element;
}
