// "Find nodes": a match is pointed out in both views, and Enter selects it.
import { displayName, formatCount, shortened } from "../state/names";
import { type Match, search } from "../state/search";
import { combine, type Mode, modeOf, neighbours } from "../state/selection";
import type { Context } from "../views/context";
import { h, icon, link, textBox } from "./dom";
import { keepInside } from "./menu";

const MOST_LISTED = 7;

export function finder({ session }: Context): HTMLElement {
  const input = textBox("Find nodes", { autocomplete: "off", spellcheck: "false" });
  const list = h("div", { class: "sw-drop-down", role: "listbox", "aria-label": "Matches" });
  list.hidden = true;
  let matches: Match[] = [];
  let rows: HTMLElement[] = [];
  let active = 0;

  const isSelectAll = (row: number) => row === Math.min(MOST_LISTED, matches.length);

  const showList = (shown: boolean) => {
    list.hidden = !shown;
    if (shown) keepInside(list);
  };

  const pointOut = (node: number | undefined, reveal = false) => {
    const { edgeList } = session.state;
    const near = node !== undefined && edgeList ? neighbours(edgeList, node) : [];
    session.set({ found: node === undefined ? null : { node, neighbours: near, reveal } });
  };

  const choose = (row: number, mode: Mode) => {
    const nodes = new Set((isSelectAll(row) ? matches : [matches[row]]).map((match) => match.node));
    session.select(combine(session.state.weights, mode, (node) => nodes.has(node)));
    input.select();
    showList(false);
  };

  /** A plain click on a match shows where it is, and leaves the selection alone. */
  const click = (row: number, event: MouseEvent) => {
    const mode = modeOf(event);
    if (isSelectAll(row) || mode !== "replace" || (event.target as Element).closest("button")) {
      return choose(row, mode);
    }
    active = row;
    pointOut(matches[row].node, true);
    showList(false);
  };

  const activate = (row: number) => {
    active = row;
    for (const [at, element] of rows.entries()) element.ariaSelected = String(at === row);
    Object.assign(input, { ariaActiveDescendantElement: rows[row] ?? null });
    pointOut(row < MOST_LISTED ? matches[row]?.node : undefined);
  };

  const showMatches = (row: number) => {
    const { state } = session;
    matches = state.graph ? search(state.graph, state.columns.values(), input.value) : [];
    const lines = matches.slice(0, MOST_LISTED).map(({ node, text }) => {
      const title = displayName(state, node);
      const detail = text !== null && text !== title && h("small", {}, shortened(text, 60));
      const select = link("Select", () => {});
      // The row handles the click. The focus stays in the box, where Enter does the same.
      Object.assign(select, { tabIndex: -1, ariaHidden: "true" });
      return [h("span", {}, shortened(title, 40)), detail, select] as const;
    });
    const all = matches.length > 1 ? [[`Select all ${formatCount(matches.length)} matches`]] : [];
    rows = [...lines, ...all].map((parts, row) => {
      const element = h("div", { class: "sw-item", role: "option" }, ...parts);
      element.addEventListener("click", (event) => click(row, event));
      element.addEventListener("pointermove", () => row !== active && activate(row));
      return element;
    });
    list.replaceChildren(...(rows.length ? rows : [h("p", {}, "No node matches.")]));
    showList(input.value.trim() !== "");
    activate(row);
  };

  input.addEventListener("input", () => showMatches(0));
  input.addEventListener("blur", () => {
    if (!list.hidden) pointOut(undefined);
    showList(false);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (event.key === "Escape") {
      pointOut(undefined);
      return showList(false);
    }
    // With a modifier and no list, Enter runs a cell of the notebook.
    const runsCell = event.ctrlKey || event.metaKey || (list.hidden && modeOf(event) !== "replace");
    if (!step && (event.key !== "Enter" || runsCell)) return;
    event.preventDefault();
    if (list.hidden) showMatches(active);
    if (rows.length === 0) return;
    if (step) activate((active + step + rows.length) % rows.length);
    else choose(active, modeOf(event));
  });
  // Keep the focus in the text box, or its blur would hide the list before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  return h("div", "sw-find", icon("search"), input, list);
}
