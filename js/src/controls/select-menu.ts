import { formatCount } from "../state/names";
import { grow, invert, tally } from "../state/selection";
import type { Context } from "../views/context";
import { h } from "./dom";
import { menu } from "./menu";

/** Clear, invert, grow, add similar nodes, and keep the selection under a name. */
export function selectMenu({ session, scheduler, signal }: Context): HTMLElement {
  const { element, body, item, close } = menu("Selection");
  const apply = (change: (weights: Float64Array) => Float64Array) => () => {
    session.select(change(session.state.weights));
  };
  const clear = item(
    "Clear",
    apply((weights) => new Float64Array(weights.length)),
  );
  const widen = item(
    "Grow by neighbours",
    apply((weights) => (session.state.edgeList ? grow(weights, session.state.edgeList) : weights)),
  );
  const similar = item("Select similar nodes", async () => {
    const before = session.state.weights;
    try {
      const grown = await scheduler.similar();
      if (session.state.weights !== before) return;
      const added = tally(grown).count - tally(before).count;
      session.select(grown);
      const found = `Added ${formatCount(added)} similar node${added > 1 ? "s" : ""}.`;
      const none = "No other node is similar enough. At a lower bandwidth, more nodes look alike.";
      session.set({ outcome: added ? found : none });
    } catch (error) {
      session.fail(error);
    }
  });
  similar.title =
    "Add the nodes that sit in the network as the selected ones do, at this bandwidth";
  const name = h("input", {
    type: "text",
    "aria-label": "Name",
    placeholder: "Name",
    required: "",
    pattern: ".*\\S.*",
  });
  const caption = h("input", {
    type: "text",
    "aria-label": "Caption",
    placeholder: "Caption (optional)",
  });
  const keep = h("button", { type: "submit", class: "sw-button" }, "Keep");
  const form = h(
    "form",
    {},
    h("p", {}, "Keep this selection and its picture"),
    name,
    caption,
    keep,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    session.keep(name.value.trim(), caption.value.trim());
    form.reset();
    close();
  });
  body.append(clear, item("Invert", apply(invert)), widen, similar, h("hr"), form);
  session.watch(["weights"], signal, () => {
    for (const line of [clear, widen, similar])
      line.disabled = tally(session.state.weights).count === 0;
  });
  return element;
}
