// The entry point of slepwidget/classroom/network_panel.py. It draws the lab's network, and answers
// the pointer and the focus anywhere in the lab, with no round trip to the kernel.
import { describeNode, nodeInCharts, outlines } from "./classroom/highlight";
import type { LabModel } from "./classroom/model";
import { Network } from "./classroom/network";
import { addTooltip, termAt } from "./classroom/tooltip";
import { h } from "./controls/dom";
import { liveWidget } from "./wire/live-widget";

const KEY_STEPS: Record<string, number> = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
};

export default liveWidget<LabModel>("lab's network", (model) => {
  return (el, signal) => {
    const drawing = model.get("drawing");
    const network = new Network(drawing);
    const layer = h("div", "lab-layer");
    let highlighted: { node: number; anchor: DOMRect } | null = null;

    const clear = () => {
      if (highlighted) network.nodes[highlighted.node].classList.remove("lab-lit");
      highlighted = null;
      layer.replaceChildren();
    };
    const highlight = (node: number, anchor = network.nodes[node].getBoundingClientRect()) => {
      const lab = el.closest(".sw-lab") ?? el;
      const grouping = model.get("grouping");
      clear();
      highlighted = { node, anchor };
      network.nodes[node].classList.add("lab-lit");
      layer.append(...outlines(lab, grouping, node));
      addTooltip(layer, anchor, describeNode(titleOf(drawing.names[node]), grouping, node));
    };
    const paint = () => {
      // After a slow load the groups come a moment later than the view.
      if (!model.get("grouping").groups) return;
      network.paint(model.get("grouping"));
      if (highlighted) highlight(highlighted.node, highlighted.anchor);
    };

    const onPointerOrFocus = (event: PointerEvent | FocusEvent) => {
      const target = event.target as Element;
      const lab = el.closest(".sw-lab");
      if (!lab?.contains(target)) return clear();
      if (layer.parentElement !== lab) lab.append(layer);
      if (event instanceof PointerEvent && target.closest(".lab-board")) {
        const { clientX: x, clientY: y } = event;
        const inNetwork = network.nodeAt(x, y);
        if (inNetwork !== null) return highlight(inNetwork);
        const node = nodeInCharts(lab, model.get("grouping"), x, y);
        if (node !== null) return highlight(node, new DOMRect(x, y, 0, 4));
      }
      if (event instanceof FocusEvent && !target.matches(":focus-visible")) return;
      clear();
      const term = termAt(target, model.get("terms"));
      // An explanation would cover the result of the control that is being dragged.
      const dragging = "buttons" in event && event.buttons && !target.closest(".lab-term");
      if (term && !dragging) addTooltip(layer, term.element.getBoundingClientRect(), [term.text]);
    };
    const onKey = (event: KeyboardEvent) => {
      if (event.target !== network.element) return clear();
      const count = drawing.names.length;
      const step = KEY_STEPS[event.key];
      if (step) highlight(highlighted ? (highlighted.node + step + count) % count : 0);
      else if (event.key === "Enter" && highlighted && !event.shiftKey)
        model.send({ clicked: highlighted.node });
      else return clear();
      event.preventDefault();
    };

    const options = { signal, capture: true };
    for (const type of ["pointermove", "pointerdown", "focusin"] as const) {
      document.addEventListener(type, onPointerOrFocus, options);
    }
    document.addEventListener("keydown", onKey, options);
    network.element.addEventListener("click", ({ clientX, clientY }) => {
      const node = network.nodeAt(clientX, clientY);
      if (node !== null) model.send({ clicked: node });
    });
    model.on("change:grouping", paint);
    el.append(h("div", "lab-node-view", network.element));
    paint();
    signal.addEventListener("abort", () => {
      model.off("change:grouping", paint);
      layer.remove();
    });
  };
});

/** A name such as "7" is shown as "Node 7". */
function titleOf(name: string): string {
  return /^\d+$/.test(name) ? `Node ${name}` : name;
}
