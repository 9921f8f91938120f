/** A layer's frame, fitted to that of the sum, as in slepwidget/scene/layer_frame.py. */
import { CONCENTRATED } from "./criteria";
import { combine, dot } from "./dense";
import { decompose } from "./eigen";
import type { AnyEngine } from "./focused";
import type { Basis, Frame, FrameRequest, NamedVector } from "./types";
import { basisColumn } from "./vectors";

// A direction with less than this share of the best one's overlap is taken to have none.
const NO_OVERLAP = 1e-6;

/** The orthonormal combinations of `vectors` that lie nearest to the targets (Procrustes). */
function rotatedOnto(vectors: Float64Array[], targets: Float64Array[]): Float64Array[] {
  const inner = (a: Float64Array, b: Float64Array) => dot(a, 0, b, 0, a.length);
  const overlaps = targets.map((target) => Float64Array.from(vectors, (v) => inner(v, target)));
  const gram = overlaps.flatMap((a) => overlaps.map((b) => inner(a, b)));
  const { values, vectors: axesOf } = decompose(Float64Array.from(gram), targets.length);
  const rank = values.filter((value) => value > NO_OVERLAP ** 2 * Math.max(values[0], 1)).length;
  if (!rank) return targets.map((target) => new Float64Array(target.length));
  const axes = axesOf(0, rank);
  const mixtures = axes.map((axis) => combine(overlaps, axis));
  return targets.map((_, k) => {
    const amounts = Float64Array.from(axes, (axis, at) => axis[k] / Math.sqrt(values[at]));
    return combine(vectors, combine(mixtures, amounts));
  });
}

/** The layer's two axes in the plane of `whole`. `own` is its frame, solved for `request`. */
export function alignedAxes(
  whole: Frame,
  own: Frame,
  request: FrameRequest,
  { basis, engine }: { basis: Basis; engine: AnyEngine },
): { x: NamedVector; y: NamedVector } {
  const { weights } = request;
  const { degrees, absentVectors } = basis;
  const isUniform = weights.every((weight) => weight === weights[0]);
  const spare = (all: boolean) =>
    absentVectors ? degrees.filter((d, node) => !d && (all || weights[node] > 0)).length : 0;
  const fitted = new Map<string, Float64Array>();
  for (const letter of "su") {
    const named = [whole.x, whole.y].filter(({ name }) => name[0] === letter);
    const targets = new Map(named.map(({ name, values }) => [name, Float64Array.from(values)]));
    if (!targets.size || (letter === "u" && basis.focus)) continue;
    const highest = Math.max(...named.map(({ name }) => Number(name.slice(1))));
    const concentrated = own.concentrations.filter((mu) => mu > CONCENTRATED).length;
    const count = Math.max(highest + spare(isUniform), isUniform ? 0 : concentrated);
    const columns = Math.min(highest + spare(true), basis.values.length);
    const vectors =
      letter === "s"
        ? engine.table(request, count)
        : Array.from({ length: columns }, (_, k) => basisColumn(basis, k));
    const rotated = rotatedOnto(vectors, [...targets.values()]);
    for (const [k, name] of [...targets.keys()].entries()) fitted.set(name, rotated[k]);
  }
  const [x, y] = [whole.x, whole.y].map(({ name }) => {
    const values = new Float32Array(weights.length);
    const found = fitted.get(name);
    let concentration = 0;
    for (let node = 0; found && node < values.length; node++) {
      if (degrees[node]) values[node] = found[node];
      concentration += weights[node] * values[node] ** 2;
    }
    return { name, values, concentration };
  });
  return { x, y };
}

/** The frame of a layer with no edges: every node is absent, and lies at the centre. */
export function emptyFrame(whole: Frame): Frame {
  const zeros = new Float32Array(whole.x.values.length);
  const none = new Int8Array(zeros.length).fill(-1);
  const places = { branch: none, second: none, lean: zeros, reach: zeros, x: zeros, y: zeros };
  const [x, y] = [whole.x, whole.y].map(({ name }) => ({ name, values: zeros, concentration: 0 }));
  const concentrations = whole.concentrations.map(() => 0);
  const branches = whole.branches && { ...whole.branches, ...places };
  return { ...whole, concentrations, x, y, branches, unstableAxes: false };
}
