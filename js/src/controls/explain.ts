// Explanations that appear on hover and on keyboard focus. A `title` would show on hover alone.
import { h } from "./dom";

const HOVER_DELAY_MS = 350;
const GAP = 6;

/** Give a control an explanation, which screen readers get too. */
export function explained<Control extends HTMLElement>(control: Control, text: string): Control {
  control.setAttribute("aria-description", text);
  return control;
}

/** Make a word underlined and reachable by Tab, with its explanation. */
export function term(element: HTMLElement, text: string): HTMLElement {
  element.classList.add("sw-term");
  element.tabIndex = 0;
  return explained(element, text);
}

/** The one box that shows the explanations of everything in `root`. */
export function explanationBox(root: HTMLElement): HTMLElement {
  const box = h("div", { class: "sw-tooltip sw-explanation", role: "tooltip", hidden: "" });
  let timer = 0;
  const hide = () => {
    clearTimeout(timer);
    box.hidden = true;
  };
  const show = (control: Element) => {
    box.textContent = control.getAttribute("aria-description");
    box.hidden = false;
    const [outer, at] = [root, control].map((element) => element.getBoundingClientRect());
    const left = Math.min(at.left - outer.left, outer.width - box.offsetWidth - GAP);
    const fitsBelow = at.bottom + GAP + box.offsetHeight < Math.min(outer.bottom, innerHeight);
    const top = fitsBelow ? at.bottom + GAP : at.top - GAP - box.offsetHeight;
    box.style.translate = `${Math.round(left)}px ${Math.round(top - outer.top)}px`;
  };
  const controlOf = ({ target }: Event) => (target as Element).closest("[aria-description]");

  root.addEventListener("pointerover", (event) => {
    const control = controlOf(event);
    if (!control || event.buttons) return;
    hide();
    timer = window.setTimeout(() => show(control), HOVER_DELAY_MS);
  });
  root.addEventListener("pointerout", (event) => {
    if (controlOf(event) && event.pointerType !== "touch") hide();
  });
  // A click on a control is meant to use it, but a tap on a word asks what it means.
  let pressing = false;
  root.addEventListener("pointerdown", () => {
    pressing = true;
    hide();
  });
  root.addEventListener("click", () => {
    pressing = false;
  });
  root.addEventListener("focusin", (event) => {
    const control = controlOf(event);
    const explainable = pressing ? ".sw-term" : ".sw-term, :focus-visible";
    if (control && (event.target as Element).matches(explainable)) show(control);
    pressing = false;
  });
  root.addEventListener("focusout", hide);
  const onKey = (event: KeyboardEvent) => {
    // This Esc closes the box, and leaves the selection alone.
    if (event.key === "Escape" && !box.hidden && controlOf(event)) event.stopPropagation();
    hide();
  };
  root.addEventListener("keydown", onKey, { capture: true });
  return box;
}
