// Which keys the explorer takes for itself, and which it leaves to the notebook around it.
import type { Context } from "./context";

const TEXT_FIELDS = "input:is([type=text], [type=number]), textarea";
// The explorer also takes every single character: in JupyterLab, a stray x would cut its cell.
const CONTROL_KEYS = /^(Arrow.*|Page.*|Home|End|Escape|.)$/;
// The keys that it takes with Ctrl or Cmd, outside a text field and inside one.
const COMMANDS = /^(Arrow.*|[zy])$/i;
const EDITING_COMMANDS = /^(Arrow.*|Home|End|Backspace|Delete|[zyacvx])$/i;

function explorerHandlesKey(event: KeyboardEvent): boolean {
  const { key } = event;
  const target = event.target as Element;
  const command = event.ctrlKey || event.metaKey;
  if (key === "Enter") {
    // With a modifier it runs a cell, except in the list of matches, where it adds or subtracts.
    const inMatches = target.matches("input:has(+ [role=listbox]:not([hidden]))");
    return !command && (inMatches || !(event.shiftKey || event.altKey));
  }
  if (command) return (target.matches(TEXT_FIELDS) ? EDITING_COMMANDS : COMMANDS).test(key);
  return target.matches(`${TEXT_FIELDS}, select`) ? !/^F\d/.test(key) : CONTROL_KEYS.test(key);
}

/** Undo, Redo and Esc, anywhere in the explorer. */
export function listenToShortcuts(root: HTMLElement, { session, signal }: Context): void {
  // Some versions of JupyterLab see a key before its target does, and skip it if this is set.
  const claim = (event: KeyboardEvent) => {
    if (!root.contains(event.target as Node)) return;
    root.toggleAttribute("data-lm-suppress-shortcuts", explorerHandlesKey(event));
  };
  window.addEventListener("keydown", claim, { capture: true, signal });

  root.addEventListener("keydown", (event) => {
    if (!explorerHandlesKey(event)) return;
    event.stopPropagation();
    const target = event.target as Element;
    if (target.matches(TEXT_FIELDS)) return;
    const key = event.key.toLowerCase();
    const command = event.ctrlKey || event.metaKey;
    if (command && (key === "y" || (key === "z" && event.shiftKey))) session.redo();
    else if (command && key === "z") session.undo();
    else if (key !== "escape" || target.closest("select")) return;
    else if (session.state.found) session.set({ found: null });
    else session.select(new Float64Array(session.state.weights.length));
    event.preventDefault();
  });
  // In a notebook, Shift and a click would select cells.
  root.addEventListener("mousedown", (event) => event.stopPropagation());
}
