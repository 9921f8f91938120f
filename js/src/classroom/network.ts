// The lab's network. Under fuzzy c-means, each node is a pie of its memberships.
import { h, svg } from "../controls/dom";
import { type Drawing, type Grouping, sharesOf } from "./model";

export class Network {
  readonly element: HTMLElement;
  readonly nodes: HTMLElement[];

  constructor(private readonly drawing: Drawing) {
    const { names, places, named, tags, fontSize, diameter, aspect } = drawing;
    const at = (x: number, y: number) => `left: ${100 * x}%; top: ${100 * y}%`;
    this.nodes = places.map(([x, y], node) =>
      h("div", { class: "lab-node", style: at(x, y) }, named && names[node]),
    );
    const beside = tags.map(([text, x, y]) =>
      h("div", { class: "lab-tag", style: at(x, y) }, text),
    );
    const attributes = {
      class: "lab-drawing",
      style: `--lab-aspect: ${aspect}; --lab-diameter: ${diameter}; --lab-font: ${fontSize}`,
      role: "application",
      "aria-label": "Network. The arrow keys go from node to node, and Enter clicks one.",
      tabindex: 0,
      "data-lm-suppress-shortcuts": "true",
    };
    this.element = h("div", attributes, edgesOf(drawing), ...this.nodes, ...beside);
  }

  paint(grouping: Grouping): void {
    const { groups, fills, inks, memberships, opacities, ringed } = grouping;
    this.element.classList.toggle("lab-fuzzy", memberships !== null);
    this.nodes.forEach(({ style, classList }, node) => {
      const shares = sharesOf(grouping, node);
      let sliceEnd = 0;
      const slices = shares.map(([group, share]) => {
        sliceEnd += share;
        // No membership is 0, so those below half of the largest are drawn pale.
        return `${faded(fills[group], share < shares[0][1] / 2 ? 0.45 : 1)} 0 ${sliceEnd}turn`;
      });
      const plain = faded(fills[groups[node]], opacities[node]);
      style.background = memberships ? `conic-gradient(${slices})` : plain;
      style.color = inks[node];
      classList.toggle("lab-ringed", ringed.includes(node));
    });
  }

  /** The node under or very near a point of the window. */
  nodeAt(x: number, y: number): number | null {
    const { places, diameter } = this.drawing;
    const box = this.element.getBoundingClientRect();
    const distances = places.map(([across, down]) => {
      return Math.hypot(box.left + across * box.width - x, box.top + down * box.height - y);
    });
    const least = Math.min(...distances);
    return least <= (diameter * box.width) / 2 + 5 ? distances.indexOf(least) : null;
  }
}

function faded(color: string, strength: number): string {
  return `color-mix(in srgb, ${color} ${100 * strength}%, var(--lab-paper))`;
}

function edgesOf({ edges, places }: Drawing): SVGElement {
  const paths = edges.map(({ ends, width, opacity }) => {
    const d = ends.map(([a, b]) => `M${places[a]}L${places[b]}`).join("");
    return svg("path", { d, "stroke-width": width, opacity });
  });
  return svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, ...paths);
}
