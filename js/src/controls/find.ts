import { displayName, formatCount, shortened } from "../state/names";
import { type Match, search } from "../state/search";
import { combine, type Mode, modeOf, neighbours } from "../state/selection";
import type { Context } from "../views/context";
import { h, icon } from "./dom";

const LISTED = 7;

/** "Find nodes": Enter selects the best match, and the list offers the others, or all. */
export function finder({ session }: Context): HTMLElement {
  const name = "Find nodes";
  const input = h("input", {
    type: "text",
    "aria-label": name,
    placeholder: name,
    autocomplete: "off",
    spellcheck: "false",
  });
  const list = h("div", {
    class: "sw-sheet",
    role: "listbox",
    "aria-label": "Matches",
    hidden: "",
  });
  let matches: Match[] = [];
  let rows: HTMLElement[] = [];
  let active = 0;

  const close = () => {
    list.hidden = true;
    session.set({ hover: null });
  };

  const choose = (row: number, mode: Mode) => {
    const all = row === Math.min(LISTED, matches.length);
    const nodes = new Set((all ? matches : [matches[row]]).map((match) => match.node));
    session.select(combine(session.state.weights, mode, (node) => nodes.has(node)));
    input.select();
    close();
  };

  const activate = (row: number) => {
    active = row;
    for (const [at, element] of rows.entries()) element.ariaSelected = String(at === row);
    Object.assign(input, { ariaActiveDescendantElement: rows[row] ?? null });
    const node = row < LISTED ? matches[row]?.node : undefined;
    const { edgeList } = session.state;
    const hover = node !== undefined &&
      edgeList && { node, neighbours: neighbours(edgeList, node) };
    session.set({ hover: hover || null });
  };

  const showMatches = () => {
    const { state } = session;
    matches = state.graph ? search(state.graph, state.columns.values(), input.value) : [];
    const lines = matches.slice(0, LISTED).map(({ node, text }) => {
      const title = displayName(state, node);
      const detail = text !== null && text !== title && h("small", {}, shortened(text, 60));
      return [h("span", {}, shortened(title, 40)), detail] as const;
    });
    const all = matches.length > 1 ? [[`Select all ${formatCount(matches.length)} matches`]] : [];
    rows = [...lines, ...all].map((parts, row) => {
      const element = h("div", { class: "sw-item", role: "option" }, ...parts);
      element.addEventListener("click", (event) => choose(row, modeOf(event)));
      element.addEventListener("pointermove", () => row !== active && activate(row));
      return element;
    });
    list.replaceChildren(...(rows.length ? rows : [h("p", {}, "No node matches.")]));
    list.hidden = input.value.trim() === "";
    activate(0);
  };

  input.addEventListener("input", showMatches);
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (event.key === "Escape") return close();
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (list.hidden) showMatches();
    if (rows.length === 0) return;
    if (step) activate((active + step + rows.length) % rows.length);
    else choose(active, modeOf(event));
  });
  // The box keeps the focus, so that the list is still there for the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  return h("div", "sw-find", icon("search"), input, list);
}
