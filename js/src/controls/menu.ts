// A toolbar button with a drop-down panel, which closes when the focus leaves it.
import { button, h, icon, iconButton } from "./dom";
import type { IconName } from "./icons";

/** Move a drop-down panel to the left, as far as it sticks out of the explorer. */
export function keepInside(dropDown: HTMLElement): void {
  dropDown.style.left = "0";
  const root = (dropDown.closest(".slepwidget") as HTMLElement).getBoundingClientRect();
  dropDown.style.left = `${Math.min(0, root.right - 7 - dropDown.getBoundingClientRect().right)}px`;
}

export function menu(label: string, symbol?: IconName) {
  const body = h("div", { class: "sw-drop-down", role: "group", tabindex: -1, hidden: "" });
  const show = (open: boolean) => {
    body.hidden = !open;
    opener.setAttribute("aria-expanded", String(open));
    if (!open) return;
    // Safari does not focus a clicked button, and closing depends on the focus.
    opener.focus();
    keepInside(body);
  };
  const toggle = () => show(Boolean(body.hidden));
  const opener = symbol ? iconButton(symbol, label, toggle) : button(label, toggle, "sw-opener");
  if (!symbol) opener.append(icon("down"));
  const element = h("div", "sw-menu", opener, body);
  const close = () => {
    opener.focus();
    show(false);
  };
  show(false);
  element.addEventListener("focusout", ({ relatedTarget }) => {
    if (!element.contains(relatedTarget as Node | null)) show(false);
  });
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || body.hidden) return;
    event.stopPropagation();
    close();
  });
  const item = (text: string, run: () => void) => {
    const act = () => {
      close();
      run();
    };
    return button(text, act, "sw-item");
  };
  return { element, body, opener, open: () => show(true), close, item };
}
