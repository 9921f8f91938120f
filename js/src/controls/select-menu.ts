import { grow, invert, tally } from "../state/selection";
import type { Context } from "../views/context";
import { h } from "./dom";
import { menu } from "./menu";

/** Clear, invert, grow, and keep the selection under a name. */
export function selectMenu({ session, signal }: Context): HTMLElement {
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
  const form = h("form", {}, h("p", {}, "Keep this selection and bandwidth"), name, caption, keep);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    session.keep(name.value.trim(), caption.value.trim());
    form.reset();
    close();
  });
  body.append(clear, item("Invert", apply(invert)), widen, h("hr"), form);
  session.watch(["weights"], signal, () => {
    for (const line of [clear, widen]) line.disabled = tally(session.state.weights).count === 0;
  });
  return element;
}
