// Making and watching elements. The view uses no framework.
import { ICONS, type IconName } from "./icons";

type Attributes = Record<string, string | number>;
type Child = Node | string | null | false;

function filled<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

/** An element, with its attributes or only its class. Text is never read as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  return filled(document.createElement(tag), all, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function icon(name: IconName): SVGElement {
  const path = svg("path", { d: ICONS[name] });
  return svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, path);
}

export function button(text: string, run: (event: MouseEvent) => void, kind = "sw-button") {
  const element = h("button", { type: "button", class: kind }, text);
  element.addEventListener("click", run);
  return element;
}

export function link(text: string, run: () => void, hint?: string) {
  return Object.assign(button(text, run, "sw-link"), hint && { title: hint });
}

export function iconButton(name: IconName, label: string, run: () => void, hint = label) {
  const element = button("", run, "sw-icon");
  element.append(icon(name));
  return Object.assign(element, { ariaLabel: label, title: hint });
}

export function textBox(label: string, attributes: Attributes = {}): HTMLInputElement {
  return h("input", { type: "text", "aria-label": label, placeholder: label, ...attributes });
}

/** Writing the same text again would cause a needless layout. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setPressed(element: Element, pressed: boolean): void {
  element.setAttribute("aria-pressed", String(pressed));
}

export type Choice = [value: string, text: string];

export function picker(label: string, pick: (value: string) => void): HTMLSelectElement {
  const select = h("select", { "aria-label": label });
  select.addEventListener("change", () => pick(select.value));
  return select;
}

/** Fill a picker. Choices under the heading "" stand on their own. */
export function setChoices(select: HTMLSelectElement, groups: Record<string, Choice[]>): void {
  select.replaceChildren(
    ...Object.entries(groups).flatMap(([label, choices]): HTMLElement[] => {
      const options = choices.map(([value, text]) => new Option(text, value));
      return label && options.length ? [h("optgroup", { label }, ...options)] : options;
    }),
  );
}

export function field(text: string, control: HTMLElement): HTMLElement {
  return h("label", "sw-field", h("span", {}, text), control);
}

export function checkbox(text: string, toggle: (on: boolean) => void) {
  const input = h("input", { type: "checkbox" });
  input.addEventListener("change", () => toggle(input.checked));
  return { input, element: h("label", "sw-check", input, text) };
}

/** Call back with the element's size whenever it, or the screen's density, changes. */
export function onResize(
  element: HTMLElement,
  signal: AbortSignal,
  resized: (width: number, height: number) => void,
): void {
  const report = () => resized(element.clientWidth, element.clientHeight);
  const observer = new ResizeObserver(report);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
  const watchDensity = () => {
    const changed = () => {
      report();
      watchDensity();
    };
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", changed, { once: true, signal });
  };
  watchDensity();
}

/** A function that schedules `run` once before the next paint, however often it is called. */
export function beforePaint(signal: AbortSignal, run: (now: number) => void): () => void {
  let pending = false;
  return () => {
    if (pending) return;
    pending = true;
    requestAnimationFrame((now) => {
      pending = false;
      if (!signal.aborted) run(now);
    });
  };
}
