// Keeps the branches' order and colours as the lens changes, and as they were when it comes back.

import { arrangementOf, ownArrangement } from "../render/branch-view";
import type { ViewSettings } from "../shared";
import type { Branches } from "../solver/types";
import type { Lens } from "./lens";
import { fingerprint, selectedNodes } from "./selection";
import type { Shown } from "./session";
import type { Arrangement } from "./settings";

type Order = ViewSettings["branch_order"];

function keyOf({ weights, bandwidth, operator }: Lens): string {
  return [fingerprint(weights), bandwidth, operator].join(" ");
}

/** The setting that gives this arrangement. Each branch is named by the node at its tip. */
export function orderOf({ frame, weights, arrangement }: Shown): Order {
  const { branches } = frame;
  if (!branches || !arrangement) return [];
  const { places, colors } = arrangement;
  if (places.every((place, own) => place === own && colors[own] === own)) return [];
  const tips: number[] = [];
  for (const node of selectedNodes(weights)) {
    const own = branches.branch[node];
    if (!(branches.reach[tips[own]] >= branches.reach[node])) tips[own] = node;
  }
  return places.map((_, place) => places.indexOf(place)).map((own) => [tips[own], colors[own]]);
}

/**
 * Each branch takes the place and the colour of the last picture's branch with which it shares most
 * nodes. One that has split off goes beside its parent, in a new colour.
 */
export function following(last: Shown, branches: Branches, weights: Float64Array): Arrangement {
  const [before, old] = [last.frame.branches, last.arrangement];
  const { count } = branches;
  if (!before || !old) return ownArrangement(branches);
  const shared = new Int32Array(count * before.count);
  const all = selectedNodes(weights);
  const nodes = last.weights === weights ? all : all.filter((node) => last.weights[node] > 0);
  for (const node of nodes) shared[branches.branch[node] * before.count + before.branch[node]]++;
  if (2 * nodes.length < all.length) return ownArrangement(branches);

  const parents = new Array<number>(count).fill(-1);
  const heirs = new Array<number>(before.count).fill(-1);
  const pairs = [...shared.keys()].filter((pair) => shared[pair] > 0);
  for (const pair of pairs.sort((a, b) => shared[b] - shared[a])) {
    const [own, parent] = [Math.floor(pair / before.count), pair % before.count];
    if (parents[own] < 0) parents[own] = parent;
    if (heirs[parent] < 0 && parents[own] === parent) heirs[parent] = own;
  }
  const positions = parents.map((parent, own) => {
    if (parent < 0) return before.count + own;
    // It lies on the side of the heir on which it does in the branches' own order.
    const offset = ((own - heirs[parent] + 1.5 * count) % count) - count / 2;
    return old.places[parent] + offset / (count + 1);
  });
  const colors = parents.map((parent, own) => (heirs[parent] === own ? old.colors[parent] : -1));
  for (let own = 0, free = 0; own < count; own++) {
    while (colors.includes(free)) free++;
    if (colors[own] < 0) colors[own] = free;
  }
  const sorted = positions.toSorted((a, b) => a - b);
  return { places: positions.map((position) => sorted.indexOf(position)), colors };
}

/** The arrangement of each picture that has been shown. */
export class BranchOrders {
  private readonly seen = new Map<string, Order>();

  remember(shown: Shown): void {
    if (shown.arrangement) this.seen.set(keyOf(shown), orderOf(shown));
  }

  /** `wanted` is an order that was set for this picture, if any. */
  arrange(lens: Lens, branches: Branches, last: Shown | null, wanted: Order | null): Arrangement {
    const order = wanted ?? this.seen.get(keyOf(lens));
    if (order || !last) return arrangementOf(branches, order ?? []) ?? ownArrangement(branches);
    return following(last, branches, lens.weights);
  }
}
