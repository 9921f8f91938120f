/** Where each node goes, as in community/branches/places.py, which explains the numbers. */
import type { Branches } from "../solver/types";
import type { Band } from "./band";
import { firstBest, Rows, share, sum, ZERO_LENGTH } from "./rows";
import type { Groups, Selected } from "./selected";

const INNER_RADIUS = 0.2;
const WIDEST_TURN = 0.42;
const OUTER_RADIUS = 1.1;
const RAY_PULL = 0.5;
// Few enough to stay in the processor's cache.
const ROWS_AT_ONCE = 64;

export class Places implements Omit<Branches, "fitsPlane"> {
  readonly branch: Int8Array;
  readonly second: Int8Array;
  readonly lean: Float32Array;
  readonly reach: Float32Array;
  readonly x: Float32Array;
  readonly y: Float32Array;

  constructor(
    readonly count: number,
    nodes: number,
  ) {
    this.branch = new Int8Array(nodes).fill(-1);
    this.second = new Int8Array(nodes).fill(-1);
    this.lean = new Float32Array(nodes);
    this.reach = new Float32Array(nodes);
    this.x = new Float32Array(nodes);
    this.y = new Float32Array(nodes);
  }
}

export function place(
  selected: Selected,
  rows: Rows,
  directions: Rows,
  groups: Groups,
  band: Band,
  components: Int32Array,
): Places {
  const { count } = groups;
  const rays = selected.sums(groups, rows).unit();
  const along = new Float64Array(rows.count);
  const tips = new Float64Array(count);
  for (let i = 0; i < rows.count; i++) {
    const branch = groups.of[i];
    along[i] = rows.dot(i, rays, branch);
    if (along[i] > ZERO_LENGTH) tips[branch] = Math.max(tips[branch], along[i]);
  }

  // A branch pulls only the nodes of the components that it is in. Each has a bit here.
  const branchesIn = new Int32Array(components.length);
  for (let i = 0; i < rows.count; i++)
    branchesIn[components[selected.nodes[i]]] |= 1 << groups.of[i];
  const branchesNear = (node: number) => branchesIn[components[node]];

  const places = new Places(count, components.length);
  const pulls = new Float64Array(count);
  const [links, cosines] = [selected.links(groups).data, selected.cosines(groups, directions).data];
  for (let i = 0; i < rows.count; i++) {
    const scale = share(1, selected.degrees[i]);
    const near = branchesNear(selected.nodes[i]);
    for (let b = 0; b < count; b++) {
      const cosine = (near >> b) & 1 ? cosines[i * count + b] : -1;
      pulls[b] = scale * Math.max(links[i * count + b], 0) + RAY_PULL * pull(cosine);
    }
    const reach = Math.max(share(along[i], tips[groups.of[i]]), 0);
    const radius = INNER_RADIUS + (1 - INNER_RADIUS) * Math.sqrt(reach);
    put(places, selected.nodes[i], groups.of[i], pulls, reach, radius);
  }
  placeUnselected(places, band, rays, tips, branchesNear);
  return places;
}

function placeUnselected(
  places: Places,
  band: Band,
  rays: Rows,
  tips: Float64Array,
  branchesNear: (node: number) => number,
): void {
  const { count } = places;
  const [rows, products] = [new Rows(ROWS_AT_ONCE, rays.width), new Rows(ROWS_AT_ONCE, count)];
  const nodes = new Int32Array(ROWS_AT_ONCE);
  const pulls = new Float64Array(count);
  for (let row = 0; row < band.size; ) {
    let filled = 0;
    for (; filled < ROWS_AT_ONCE && row < band.size; row++) {
      nodes[filled] = band.nodes ? band.nodes[row] : row;
      if (places.branch[nodes[filled]] < 0) band.copy(row, rows, filled++);
    }
    const { data } = rows.times(rays, products);
    for (let i = 0; i < filled; i++) {
      const length = rows.length(i);
      if (length <= ZERO_LENGTH) continue;
      const near = branchesNear(nodes[i]);
      for (let b = 0; b < count; b++)
        pulls[b] = (near >> b) & 1 ? data[i * count + b] / length : -1;
      const branch = firstBest(pulls);
      const cosine = Math.max(pulls[branch], 0);
      for (let b = 0; b < count; b++) pulls[b] = pull(pulls[b]);
      const reach = share(cosine * length, tips[branch]);
      // A long row that points elsewhere has some reach by accident. The cosine draws it in.
      const radius = Math.min(Math.sqrt(reach), OUTER_RADIUS) * cosine;
      put(places, nodes[i], branch, pulls, reach, radius);
    }
  }
}

function pull(cosine: number): number {
  const squared = ((1 + cosine) * (1 + cosine)) / 4;
  return squared * squared;
}

/** The node turns by the strongest pull on one side against the strongest on the other. */
function put(
  places: Places,
  node: number,
  branch: number,
  pulls: Float64Array,
  reach: number,
  radius: number,
): void {
  const { count } = places;
  const own = pulls[branch];
  pulls[branch] = -1;
  let ahead = 0;
  let behind = 0;
  for (let b = 0; b < count; b++) {
    const twice = 2 * (b - branch);
    // Two opposite branches turn towards each other through the same half of the circle.
    if (twice > 0 ? twice <= count : twice < -count) ahead = Math.max(ahead, pulls[b]);
    else behind = Math.max(behind, pulls[b]);
  }
  const other = Math.max(ahead, behind);
  const total = other + Math.max(own, other);
  const turn = share(4 * (ahead - behind), total + 2 * Math.abs(ahead - behind));
  const angle = 2 * Math.PI * (branch / count + (WIDEST_TURN * turn) / Math.max(count, 3));
  places.x[node] = radius * Math.cos(angle);
  places.y[node] = radius * Math.sin(angle);
  // An unselected node reaches in if it lies at least as far out as the selected ones start.
  if (radius < INNER_RADIUS) return;
  places.branch[node] = branch;
  places.second[node] = count > 1 ? firstBest(pulls) : -1;
  places.lean[node] = share(other, total);
  places.reach[node] = reach;
}

/** The groups, numbered anew. The closest pair of chains is joined end to end, until one is left. */
export function roundTheCircle(selected: Selected, groups: Groups): Groups {
  const { count } = groups;
  const links = selected.links(groups);
  for (let at = 0; at < links.data.length; at++) links.data[at] = Math.max(links.data[at], 0);
  const between = selected.sums(groups, links).data;
  const chains = Array.from({ length: count }, (_, group) => [group]);
  const volumes = chains.map(([a]) => sum(between.subarray(a * count, (a + 1) * count)));
  const closeness = between.map((tie, at) => {
    const [a, b] = [Math.floor(at / count), at % count];
    return share(tie + between[b * count + a], Math.sqrt(volumes[a] * volumes[b]));
  });
  while (chains.length > 1) {
    const ends = chains.flatMap((chain) => [chain[0], chain[chain.length - 1]]);
    const scores = new Float64Array(ends.length ** 2).fill(-1);
    for (let i = 0; i < ends.length; i++) {
      for (let j = (i | 1) + 1; j < ends.length; j++)
        scores[i * ends.length + j] = closeness[ends[i] * count + ends[j]];
    }
    const best = firstBest(scores);
    const [one, other] = [Math.floor(best / ends.length), best % ends.length];
    const [tail] = chains.splice(other >> 1, 1);
    const head = chains[one >> 1];
    chains[one >> 1] = [
      ...(one % 2 ? head : head.reverse()),
      ...(other % 2 ? tail.reverse() : tail),
    ];
  }
  const [chain] = chains;
  const order = [...chain.splice(chain.indexOf(groups.of[0])), ...chain];
  return { of: groups.of.map((group) => order.indexOf(group)), count };
}
