/** Dividing the selected nodes, as in community/branches/groups.py, which explains the numbers. */
import { axpy } from "../solver/dense";
import { EQUAL, firstBest, Rows, share, sum, ZERO_LENGTH } from "./rows";
import { type Groups, ROUNDS, type Selected } from "./selected";

const SPARE_RAYS = 7;
const RAYS_PER_VECTOR = 2.5;
const MOST_RAYS = 24;
const RAY_PULL = 0.15;
const CHANCE = 0.8;
const CLEAR = 1.1;
const EXTRA_EDGE = 0.25;
const SPARE_CYCLES = 3;

/** How many rays to start from. Σμ / μ₁ counts the vectors, even if none is concentrated. */
export function rayCount(mu: Float64Array, nodes: number): number {
  const vectors = mu[0] > ZERO_LENGTH ** 2 ? sum(mu) / mu[0] : 0;
  const wanted = Math.min(vectors + SPARE_RAYS, vectors * RAYS_PER_VECTOR, nodes / 2, MOST_RAYS);
  return Math.max(Math.floor(wanted + EQUAL), 1);
}

export function divide(selected: Selected, rows: Rows, directions: Rows, rays: number): Groups {
  let groups = nearestSeeds(selected, rows, directions, rays);
  for (let round = 0; round < ROUNDS; round++)
    groups = joined(selected, directions, moved(selected, directions, groups));
  return groups;
}

/** Each group keeps its nodes in one connected component. All the others make one more group. */
export function withStraysApart(groups: Groups, components: Int32Array): Groups {
  const { of, count } = groups;
  if (count === 1 || components.every((component) => component === components[0])) return groups;
  const width = components.reduce((a, b) => Math.max(a, b)) + 1;
  const sizes = Array.from({ length: count }, () => new Float64Array(width));
  for (let i = 0; i < of.length; i++) sizes[of[i]][components[i]]++;
  const homes = sizes.map((each) => firstBest(each));
  const rest = Math.min(count, MOST_RAYS - 1);
  const apart = of.map((group, i) => (components[i] === homes[group] ? group : rest));
  return { of: apart, count: apart.includes(rest) ? rest + 1 : count };
}

/** Each seed is the long row that points farthest from the earlier seeds. */
function nearestSeeds(selected: Selected, rows: Rows, directions: Rows, count: number): Groups {
  const size = rows.count;
  const lengths = selected.weights.map((weight, i) => weight * rows.length(i));
  const longest = lengths.reduce((a, b) => Math.max(a, b), ZERO_LENGTH);
  const of = new Int32Array(size);
  const nearest = new Float64Array(size).fill(-1);
  const scores = lengths.map((length) => (2 * length) / longest);
  for (let group = 0; group < count; group++) {
    const seed = firstBest(scores);
    for (let i = 0; i < size; i++) {
      // Above any cosine, so that the seed stays in its group and is not taken again.
      const cosine = i === seed ? 2 : directions.dot(i, directions, seed);
      if (cosine <= nearest[i] + EQUAL) continue;
      of[i] = group;
      nearest[i] = cosine;
      scores[i] = i === seed ? -1 : ((1 - cosine) * lengths[i]) / longest;
    }
  }
  return { of, count };
}

/**
 * Every node goes to the group that has most of its edges beyond chance, and its direction.
 * Another group must beat the one that it starts in by `stay`, a share of its edges.
 */
export function moved(selected: Selected, directions: Rows, start: Groups, stay = 0): Groups {
  let { of, count } = start;
  const { degrees, bySign } = selected;
  const cosines = selected.cosines({ of, count }, directions).data;
  for (let round = 0; round < ROUNDS; round++) {
    const scores = selected.links({ of, count }).data;
    for (const { sign, degrees: part, volume } of bySign) {
      const shares = new Float64Array(count);
      for (let i = 0; i < of.length; i++) shares[of[i]] += share(part[i], volume);
      for (let i = 0; i < of.length; i++) {
        axpy(-sign * part[i], shares, 0, scores, i * count, count);
        scores[i * count + of[i]] += sign * part[i] * share(part[i], volume);
      }
    }
    const next = new Int32Array(of.length);
    const firmest = new Float64Array(count).fill(-Infinity);
    for (let i = 0; i < of.length; i++) {
      const row = i * count;
      const scale = share(1, degrees[i]);
      for (let b = 0; b < count; b++)
        scores[row + b] = RAY_PULL * cosines[row + b] + scale * scores[row + b];
      scores[row + start.of[i]] += stay;
      next[i] = firstBest(scores, row, count);
      firmest[of[i]] = Math.max(firmest[of[i]], scores[row + of[i]]);
    }
    // Each group keeps its firmest node, so that none is left empty.
    for (let i = 0; i < of.length; i++) {
      if (scores[i * count + of[i]] < firmest[of[i]] - EQUAL) continue;
      next[i] = of[i];
      firmest[of[i]] = Infinity;
    }
    of = next;
  }
  return { of, count };
}

/** Joins the most alike pair of groups that is not clearly apart, until there is none. */
function joined(selected: Selected, directions: Rows, groups: Groups): Groups {
  const { of, count } = groups;
  const [links, squares] = [selected.links(groups), selected.links(groups, "square")];
  const sizes = selected.bySign.length > 1 ? selected.links(groups, "size") : links;
  const [sums, between] = [selected.sums(groups, directions), new Rows(count, count)];
  const members: number[][] = Array.from({ length: count }, () => []);
  const [volumes, nets] = [new Float64Array(count), new Float64Array(count)];
  for (let i = 0; i < of.length; i++) {
    members[of[i]].push(i);
    volumes[of[i]] += selected.degrees[i];
    axpy(1, links.data, i * count, between.data, of[i] * count, count);
    for (const { sign, degrees } of selected.bySign) nets[of[i]] += sign * degrees[i];
  }
  const edges = selected.edgeCounts(groups);
  const cycles = (group: number) => edges.data[group * count + group] / 2 - members[group].length;
  const whole: Total = [sum(volumes), sum(nets)];
  // The likeness of each pair a < b, or -Infinity once the pair is found apart or is gone.
  const untested = new Float64Array(count * count).fill(-Infinity);
  const rays = sums.unit();
  const compare = (a: number, b: number) => {
    const tied = share(between.data[a * count + b], Math.min(volumes[a], volumes[b]));
    untested[a * count + b] =
      members[a].length && members[b].length ? rays.dot(a, rays, b) + tied : -Infinity;
  };
  for (let a = 0; a < count; a++) for (let b = a + 1; b < count; b++) compare(a, b);

  for (let best = firstBest(untested); untested[best] > -Infinity; best = firstBest(untested)) {
    const [a, b] = [Math.floor(best / count), best % count];
    const expected = chance([volumes[a], nets[a]], [volumes[b], nets[b]], whole);
    const raisesQ = between.data[best] > expected + EQUAL * Math.abs(expected);
    const isBottleneck = Math.min(cycles(a), cycles(b)) >= edges.data[best] + SPARE_CYCLES;
    if (
      isBottleneck ||
      separation(members, [links, sizes, squares], a, b) > (raisesQ ? CLEAR : CHANCE)
    ) {
      untested[best] = -Infinity;
      continue;
    }
    [members[a], members[b]] = [members[a].concat(members[b]), []];
    volumes[a] += volumes[b];
    nets[a] += nets[b];
    for (const { data } of new Set([links, sizes, squares, between, edges]))
      for (let row = 0; row < data.length; row += count) data[row + a] += data[row + b];
    for (const { data, width } of [between, edges, sums])
      axpy(1, data, b * width, data, a * width, width);
    sums.unit(rays);
    for (const changed of [a, b]) {
      for (let other = 0; other < count; other++)
        if (other !== changed) compare(Math.min(changed, other), Math.max(changed, other));
    }
  }
  const left = members.filter((nodes) => nodes.length);
  const numbers = new Int32Array(of.length);
  for (const [group, nodes] of left.entries()) for (const i of nodes) numbers[i] = group;
  return { of: numbers, count: left.length };
}

/** The ties of some nodes, summed by size and with their signs. */
type Total = [size: number, net: number];

/** The net strength that chance puts between two sets of nodes within a whole. */
function chance(first: Total, second: Total, whole: Total): number {
  const ofSign = (sign: number) => {
    const [a, b, all] = [first, second, whole].map(([size, net]) => (size + sign * net) / 2);
    return share(a * b, all);
  };
  return ofSign(1) - ofSign(-1);
}

/** In the subgraph of two groups, the modularity of their split over that of mere noise. */
function separation(members: number[][], tables: Rows[], a: number, b: number): number {
  const [links, sizes, squares] = tables.map(({ data }) => data);
  const { width } = tables[0];
  let squaredDegrees = 0;
  let cut = 0;
  const totalOf = (group: number): Total => {
    let [volume, net] = [0, 0];
    for (const i of members[group]) {
      const degree = sizes[i * width + a] + sizes[i * width + b];
      volume += degree;
      net += links[i * width + a] + links[i * width + b];
      squaredDegrees += degree * degree;
      if (group === a) cut += links[i * width + b];
    }
    return [volume, net];
  };
  const [first, second] = [totalOf(a), totalOf(b)];
  if (!first[0] || !second[0]) return 0;
  const both: Total = [first[0] + second[0], first[1] + second[1]];
  const loops = squaredDegrees / both[0] ** 2;
  const excess = chance(first, second, both) / (1 - loops) - cut;
  const noiseOf = (group: number) => {
    let noise = 0;
    for (const i of members[group]) {
      const net = links[i * width + a] + links[i * width + b];
      const squared = squares[i * width + a] + squares[i * width + b];
      const expected = (net * net * loops) / (1 - loops);
      const edge = share(squared, sizes[i * width + a] + sizes[i * width + b]);
      noise += Math.sqrt(Math.max(squared - expected, 0) + EXTRA_EDGE * edge * edge);
    }
    return noise;
  };
  const size = members[a].length + members[b].length;
  const [one, other] = [noiseOf(a), noiseOf(b)];
  return one && other ? (excess / 2) * (1 / one + 1 / other) - 1 / size : 0;
}
