/**
 * Says what js/src/render would draw, for tests/parity. Each line of standard input is a scene as an
 * exported page holds it, and gets a line of JSON on standard output.
 */
import { createInterface } from "node:readline";
import { leadingCount } from "../../src/render/bars";
import { Camera } from "../../src/render/camera";
import { printedSwatches } from "../../src/render/coloring";
import { type Rgb, THEMES } from "../../src/render/colors";
import { drawnPoints } from "../../src/render/compression";
import { eachEdge, edgeStroke, isDense, withLinesOnly } from "../../src/render/edge-lines";
import { slepianGuides, unplacedGuide } from "../../src/render/guides";
import { hubs, outermost, placeLabels, type ViewKind } from "../../src/render/label-placement";
import { eachNode, nodeScale } from "../../src/render/node-discs";
import { memoizedStyle, type NodeStyle } from "../../src/render/node-style";
import type { Picture } from "../../src/render/picture";
import { statusLine } from "../../src/render/picture-text";
import { aroundBranches, aroundOrigin, projectPositions } from "../../src/render/projection";
import { isRadial } from "../../src/solver/frame";
import { shownOf } from "../../src/state/presenter";
import type { Shown, State } from "../../src/state/session";
import { decodePart, type PackedPart } from "../../src/wire/parts";

// Node has no canvas, so both languages take every character to be six pixels wide.
const measureText = (text: string) => ({ width: 6 * [...text].length });
Object.assign(globalThis, {
  document: { createElement: () => ({ getContext: () => ({ measureText }) }) },
});

interface Job {
  settings: Record<string, unknown>;
  weights: number[];
  parts: PackedPart[];
  theme: keyof typeof THEMES;
  size: [number, number];
}

function channels(color: Rgb): number[] {
  return [0, 8, 16].map((shift) => ((color >> shift) & 0xff) / 255);
}

function stateOf({ settings, weights, parts }: Job): State {
  const decoded = parts.map((part) => decodePart(part));
  const body = (kind: string) => decoded.find((part) => part.kind === kind)?.body;
  const columns = decoded.flatMap((part) => (part.kind === "column" ? [part.body] : []));
  const state = {
    ...settings,
    weights: Float64Array.from(weights),
    graph: body("graph"),
    whole: { graph: body("graph") },
    edgeList: body("edges"),
    positions: body("positions"),
    columns: new Map(columns.map((column) => [column.name, column])),
  } as unknown as State;
  const frame = body("frame") as Shown["frame"];
  return { ...state, shown: shownOf({ ...state, frame, request: state, isFinal: true }, state) };
}

function view(kind: ViewKind, state: State, style: NodeStyle, size: Job["size"]) {
  const { shown, positions, graph, weights } = state;
  if (!shown || !positions || !graph) throw new Error("The scene lacks a part.");
  const slepian = kind === "slepian";
  const drawn = drawnPoints(shown, state.compress);
  const projection = slepian
    ? (isRadial(shown.frame) ? aroundBranches : aroundOrigin)(drawn)
    : projectPositions(positions, ...state.rotation);
  const camera = new Camera(projection.extent, state[`${kind}_zoom`], ...size);
  const screen = camera.toPixels(projection.points);
  const land = slepian ? [] : positions.land;
  const { lines, captions } = slepian
    ? slepianGuides(state, drawn, camera)
    : unplacedGuide(projection, camera);
  const picture: Picture = {
    ...style,
    camera,
    screen,
    nodeScale: nodeScale(camera, weights.length, land.length > 0),
    depthOrder: projection.depthOrder,
    weights,
    edges: slepian && isDense(state.edgeList) ? null : state.edgeList,
    land,
    guides: lines,
    labels: [],
  };
  const candidates = slepian
    ? outermost(drawn, screen, camera)
    : hubs(graph.degrees, screen, camera, weights);
  const discs: number[][] = [];
  eachNode(picture, (node, radius, opacity, outline) => {
    const fill = [...channels(style.coloring.colors[node]), opacity];
    const rim = outline === null ? [-1, -1, -1] : channels(outline);
    discs.push([node, screen.x[node], screen.y[node], radius, ...fill, ...rim]);
  });
  const edges: number[][] = [];
  const stroked = withLinesOnly(picture);
  eachEdge(stroked, 1, (x0, y0, x1, y1, strength) => {
    const { width, color, opacity, dashes } = edgeStroke(stroked, strength);
    edges.push([x0, y0, x1, y1, width, ...channels(color), opacity, Number(dashes.length > 0)]);
  });
  const labels = placeLabels(picture, state, kind, captions, candidates, { width: 0, height: 0 });
  return { discs, edges, guides: lines, labels };
}

createInterface(process.stdin).on("line", (line) => {
  const job: Job = JSON.parse(line);
  const state = stateOf(job);
  const style = memoizedStyle()(state, THEMES[job.theme]);
  const { coloring, sizing, theme } = style;
  const swatches = printedSwatches(coloring, theme);
  const { frame } = state.shown as Shown;
  const answer = {
    network: view("network", state, style, job.size),
    slepian: view("slepian", state, style, job.size),
    legend: {
      titles: [coloring.title, sizing.title],
      swatches: swatches.map(({ text, color }) => [text, channels(color)]),
      gradient: Array.from(coloring.gradient?.colors ?? [], channels),
      ends: coloring.gradient?.ends ?? ["", ""],
      wheel: coloring.wheel ?? false,
    },
    status: statusLine(state.shown as Shown),
    bars: leadingCount(frame.concentrations, frame.shannonNumber),
  };
  console.log(JSON.stringify(answer));
});
