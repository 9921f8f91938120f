// How to read the view, the keys, and what the graph is.
import type { Context } from "../views/context";
import { h } from "./dom";
import { menu } from "./menu";

const READING = [
  "This is a magnifying glass on a network. The selection aims it, and the bandwidth W focuses it.",
  "In the Slepian view, nodes that belong together lie in the same direction, and the core of a community lies farthest out. Nodes that have little to do with the selection gather at the centre.",
  "A small W shows where the selection sits among the large communities; a large W opens up its own. Each μ is the share of a vector’s energy inside the selection.",
];

const KEYS = [
  ["Drag, click", "Select; Shift adds, Alt subtracts"],
  ["Esc", "Clear the selection"],
  ["Ctrl+Z, Ctrl+Y", "Undo, redo"],
  ["Ctrl+scroll, pinch, + −", "Zoom; 0 resets"],
  ["Right-drag, Ctrl+arrows", "Pan, or turn in 3-D"],
  ["Arrows, Space", "Walk over the nodes, select one; Shift adds"],
];

export function helpMenu({ session, signal }: Context): HTMLElement {
  const { element, body } = menu("Help and about this graph", "help");
  const about = h("div");
  body.classList.add("sw-help");
  body.append(
    h("strong", {}, "How to read it"),
    ...READING.map((text) => h("p", {}, text)),
    h("dl", {}, ...KEYS.flatMap(([keys, effect]) => [h("dt", {}, keys), h("dd", {}, effect)])),
    h("strong", {}, "This graph"),
    about,
  );
  session.watch(["graph"], signal, () => {
    about.replaceChildren(...(session.state.graph?.summary ?? []).map((line) => h("p", {}, line)));
  });
  return element;
}
