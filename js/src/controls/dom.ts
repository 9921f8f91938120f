import { ICONS, type IconName } from "./icons";

type Child = Node | string | null | false;

/** An element. Text goes in as text nodes, so that users' labels are never read as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number> | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all)) element.setAttribute(name, String(value));
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

export function icon(name: IconName): SVGElement {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg
    .appendChild(document.createElementNS(svg.namespaceURI, "path"))
    .setAttribute("d", ICONS[name]);
  return svg;
}

export function button(text: string, run: (event: MouseEvent) => void, kind = "sw-button") {
  const element = h("button", { type: "button", class: kind }, text);
  element.addEventListener("click", run);
  return element;
}

export function iconButton(name: IconName, label: string, run: () => void, hint = label) {
  const element = button("", run, "sw-icon");
  element.setAttribute("aria-label", label);
  element.title = hint;
  element.append(icon(name));
  return element;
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
