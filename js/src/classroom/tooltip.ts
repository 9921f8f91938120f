// The lab's one tooltip, and the terms that it explains.
import { h } from "../controls/dom";

const GAP = 12;
const MARGIN = 4;
const CONTROL = ".widget-hslider, .widget-dropdown";

/** The explanation of the marked word, button, slider or chart label that holds `target`. */
export function termAt(target: Element, terms: Record<string, string>) {
  // The explorer explains its own terms.
  if (target.closest(".slepwidget")) return null;
  const element = target.closest(`.lab-term, button, text, ${CONTROL}`);
  if (!element) return null;
  const label = element.matches(CONTROL) ? element.querySelector(".widget-label") : element;
  const term = label?.textContent?.trim().toLowerCase() ?? "";
  return Object.hasOwn(terms, term) ? { element, text: terms[term] } : null;
}

/** Add a tooltip to `layer`, which covers the lab: below `anchor` if it fits, and else above. */
export function addTooltip(layer: HTMLElement, anchor: DOMRect, content: (Node | string)[]): void {
  const tip = layer.appendChild(h("div", { class: "lab-tip", role: "tooltip" }, ...content));
  const room = layer.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = tip;
  const left = Math.min(anchor.left + GAP - room.left, room.width - width - MARGIN);
  const fitsBelow = anchor.bottom + GAP + height < Math.min(room.bottom, innerHeight);
  const top = fitsBelow ? anchor.bottom + GAP : anchor.top - GAP - height;
  tip.style.left = `${Math.max(left, MARGIN)}px`;
  tip.style.top = `${Math.max(top - room.top, 0)}px`;
}
