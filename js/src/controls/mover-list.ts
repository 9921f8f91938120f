// Who changed branch between two choices of layers: the nodes of `sw.analysis.movers(...).changed`.
import { branchDescriptions } from "../render/branch-view";
import { layerNames, nodeName } from "../render/picture-text";
import { moversOf } from "../state/layers";
import { formatCount } from "../state/names";
import { neighbours } from "../state/selection";
import type { ViewContext } from "../views/context";
import { beforePaint, button, h, link, setText } from "./dom";

const CAVEAT = "One pair of networks cannot tell a move from noise.";
/** More names would slow each step of the knob. "Select them" takes all. */
const MOST_NAMED = 100;

export function moverList({ session, signal }: ViewContext): HTMLElement {
  const title = h("span", "sw-title");
  const rows = h("div", "sw-mover-rows");
  const selectThem = link("Select them", () => {
    const { shown } = session.state;
    if (!shown) return;
    const weights = new Float64Array(shown.weights.length);
    for (const node of moversOf(shown.frame, shown.weights)) weights[node] = 1;
    session.select(weights);
  });
  const caveat = h("span", "sw-caveat", CAVEAT);
  const element = h(
    "section",
    { class: "sw-movers", "aria-label": "Who moved", hidden: "" },
    h("div", {}, title, selectThem, caveat),
    rows,
  );

  const nameButton = (node: number) => {
    const point = () => {
      const { edgeList } = session.state;
      const near = edgeList ? neighbours(edgeList, node) : [];
      session.set({ found: { node, neighbours: near, reveal: false } });
    };
    const name = button(nodeName(session.state, node), point, "");
    for (const type of ["pointerenter", "focus"]) name.addEventListener(type, point);
    for (const type of ["pointerleave", "blur"])
      name.addEventListener(type, () => session.set({ found: null }));
    return name;
  };

  const fill = () => {
    const { state } = session;
    const { shown } = state;
    element.hidden = !shown?.against;
    if (!shown?.against) return;
    const { frame, weights, against } = shown;
    const [before, now] = [frame.before?.branches?.branch, frame.branches?.branch];
    const movers = moversOf(frame, weights);
    const count = movers.length ? formatCount(movers.length) : "None";
    const found = `${count} changed branch from ${layerNames(against)}`;
    setText(title, now ? found : "Select some nodes to see who changes branch");
    selectThem.hidden = movers.length === 0;
    caveat.hidden = !now;
    const names = branchDescriptions(state).map(({ name }) => name);
    const byWay = new Map<number, number[]>();
    for (const node of movers) {
      const way = (before?.[node] ?? 0) * names.length + (now?.[node] ?? 0);
      if (!byWay.get(way)?.push(node)) byWay.set(way, [node]);
    }
    const ways = [...byWay].sort(([a, some], [b, others]) => others.length - some.length || a - b);
    let room = MOST_NAMED;
    rows.replaceChildren(
      ...ways.map(([way, nodes]) => {
        const named = nodes.slice(0, room);
        room -= named.length;
        const rest = formatCount(nodes.length - named.length);
        const text = `${names[Math.floor(way / names.length)]} → ${names[way % names.length]}`;
        const more = named.length < nodes.length && (named.length ? `and ${rest} more` : rest);
        return h("span", {}, h("i", {}, text), ...named.map(nameButton), more);
      }),
    );
  };
  session.watch(["shown", "columns", "label"], signal, beforePaint(signal, fill));
  return element;
}
