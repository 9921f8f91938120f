// Clear, invert, grow, add similar nodes, and keep the selection under a name.
import { formatCount } from "../state/names";
import { grow, invert, tally } from "../state/selection";
import type { Context } from "../views/context";
import { h, textBox } from "./dom";
import { menu } from "./menu";

export function selectMenu({ session, scheduler, signal }: Context): HTMLElement {
  const { element, body, item, close } = menu("Selection");
  const clear = item("Clear", () => session.select(new Float64Array(session.state.weights.length)));
  const inverse = item("Invert", () => session.select(invert(session.state.weights)));
  const widen = item("Grow by neighbours", () => {
    const { weights, edgeList } = session.state;
    session.select(edgeList ? grow(weights, edgeList) : weights);
  });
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
  const name = textBox("Name", { required: "", pattern: ".*\\S.*" });
  const caption = textBox("Caption", { placeholder: "Caption (optional)" });
  const keep = h("button", { type: "submit", class: "sw-button" }, "Keep");
  const heading = h("p", {}, "Keep this selection and its picture");
  const form = h("form", {}, heading, name, caption, keep);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    session.keep(name.value.trim(), caption.value.trim());
    form.reset();
    close();
  });
  body.append(clear, inverse, widen, similar, h("hr"), form);
  session.watch(["weights"], signal, () => {
    clear.disabled = widen.disabled = similar.disabled = tally(session.state.weights).count === 0;
  });
  return element;
}
