/** The selected nodes and the edges among them, as `Selected` in community/branches/groups.py. */
import { axpy } from "../solver/dense";
import type { Edges } from "../solver/types";
import { Rows, share, sum } from "./rows";

/** Rounds of averaging over neighbours, and of moving nodes. A third changes few nodes. */
export const ROUNDS = 2;
// A node's own row counts this much beside its neighbours' mean. Without it two sides could swap.
const OWN_ROW = 0.5;

/** Each node's group, from 0 to `count` − 1. */
export interface Groups {
  of: Int32Array;
  count: number;
}

/** What does not depend on the bandwidth, so that one serves every step of the knob. */
export class Selected {
  readonly nodes: Int32Array;
  /** The largest is 1. */
  readonly weights: Float64Array;
  /** The sum of the sizes of each node's ties. */
  readonly degrees: Float64Array;
  /** The degrees in the positive ties and, if any repel, in the negative ones. */
  readonly bySign: { sign: number; degrees: Float64Array; volume: number }[];
  /** The edges in compressed rows, both ways. A tie is a strength times its ends' weights. */
  private readonly starts: Int32Array;
  private readonly targets: Int32Array;
  private readonly ties: Float64Array;

  constructor(weights: Float64Array, edges: Edges) {
    const nodes: number[] = [];
    const places = new Int32Array(weights.length).fill(-1);
    let largest = 0;
    for (let node = 0; node < weights.length; node++) {
      if (weights[node] > 0) places[node] = nodes.push(node) - 1;
      largest = Math.max(largest, weights[node]);
    }
    this.nodes = Int32Array.from(nodes);
    this.weights = Float64Array.from(nodes, (node) => weights[node] / largest);
    const eachEdge = (take: (i: number, j: number, strength: number) => void) => {
      for (let i = 0; i < nodes.length; i++) {
        for (let at = edges.starts[nodes[i]]; at < edges.starts[nodes[i] + 1]; at++) {
          const j = places[edges.targets[at]];
          if (j < 0) continue;
          take(i, j, edges.strengths[at]);
          take(j, i, edges.strengths[at]);
        }
      }
    };
    this.starts = new Int32Array(nodes.length + 1);
    eachEdge((i) => this.starts[i + 1]++);
    for (let i = 0; i < nodes.length; i++) this.starts[i + 1] += this.starts[i];
    const next = this.starts.slice();
    this.targets = new Int32Array(next[nodes.length]);
    this.ties = new Float64Array(next[nodes.length]);
    this.degrees = new Float64Array(nodes.length);
    const signs = edges.repels ? [1, -1] : [1];
    const degrees = signs.map(() => new Float64Array(nodes.length));
    eachEdge((i, j, strength) => {
      const tie =
        (edges.repels ? strength : Math.abs(strength)) * this.weights[i] * this.weights[j];
      this.targets[next[i]] = j;
      this.ties[next[i]++] = tie;
      this.degrees[i] += Math.abs(tie);
      degrees[tie < 0 ? 1 : 0][i] += Math.abs(tie);
    });
    this.bySign = signs.map((sign, at) => ({
      sign,
      degrees: degrees[at],
      volume: sum(degrees[at]),
    }));
  }

  /** The rows scaled to length 1 or 0, and averaged over neighbours. */
  directions(rows: Rows): Rows {
    const { count, width } = rows;
    const { degrees } = this;
    let [now, next] = [rows.unit(), new Rows(count, width)];
    for (let round = 0; round < ROUNDS; round++) {
      const [from, to] = [now.data, next.data];
      this.addNeighbours(now, next);
      // What all the nodes share tells no group from another, so it is taken out.
      for (const { sign, degrees: part, volume } of this.bySign) {
        const shared = new Float64Array(width);
        for (let i = 0; i < count; i++)
          axpy(share(part[i], volume), from, i * width, shared, 0, width);
        for (let i = 0; i < count; i++)
          axpy(-sign * share(part[i], degrees[i]), shared, 0, to, i * width, width);
      }
      [now, next] = [next.unit(next), now];
    }
    return now;
  }

  /** Sets each row of `out` to `OWN_ROW` of the node's own, plus its neighbours' mean. */
  // biome-ignore format: the sums read best as a table.
  private addNeighbours({ data, count, width }: Rows, { data: out }: Rows): void {
    const { starts, targets, ties, degrees } = this;
    const last = width - 1;
    for (let i = 0; i < count; i++) {
      const row = i * width, scale = share(1, degrees[i]), start = starts[i], end = starts[i + 1];
      // Sums in registers save the writes, which took most of the time. The last column repeats.
      for (let k0 = 0; k0 < width; k0 += 4) {
        const k1 = Math.min(k0 + 1, last), k2 = Math.min(k0 + 2, last), k3 = Math.min(k0 + 3, last);
        let s0 = 0, s1 = 0, s2 = 0, s3 = 0;
        for (let at = start; at < end; at++) {
          const tie = ties[at], other = Math.imul(targets[at], width);
          s0 += tie * data[(other + k0) | 0]; s1 += tie * data[(other + k1) | 0];
          s2 += tie * data[(other + k2) | 0]; s3 += tie * data[(other + k3) | 0];
        }
        out[row + k0] = OWN_ROW * data[row + k0] + scale * s0;
        out[row + k1] = OWN_ROW * data[row + k1] + scale * s1;
        out[row + k2] = OWN_ROW * data[row + k2] + scale * s2;
        out[row + k3] = OWN_ROW * data[row + k3] + scale * s3;
      }
    }
  }

  /** The weighted sum of each group's `rows`. */
  sums(groups: Groups, { data, count, width }: Rows): Rows {
    const sums = new Rows(groups.count, width);
    for (let i = 0; i < count; i++)
      axpy(this.weights[i], data, i * width, sums.data, groups.of[i] * width, width);
    return sums;
  }

  /** Of each node with each group's ray, which is the group's mean direction. */
  cosines(groups: Groups, directions: Rows): Rows {
    return directions.times(this.sums(groups, directions).unit());
  }

  /** How many edges that attract join each two groups. Those inside a group count twice. */
  edgeCounts({ of, count }: Groups): Rows {
    const { starts, targets, ties } = this;
    const edges = new Rows(count, count);
    for (let i = 0; i < of.length; i++) {
      for (let at = starts[i]; at < starts[i + 1]; at++)
        if (ties[at] > 0) edges.data[of[i] * count + of[targets[at]]]++;
    }
    return edges;
  }

  /** The sum of each node's ties into each group: as they are, by size, or squared. */
  links({ of, count }: Groups, form: "net" | "size" | "square" = "net"): Rows {
    const { starts, targets, ties } = this;
    const links = new Rows(of.length, count);
    const { data } = links;
    const [isNet, isSize] = [form === "net", form === "size"];
    for (let i = 0; i < of.length; i++) {
      for (let at = starts[i]; at < starts[i + 1]; at++) {
        const tie = ties[at];
        data[i * count + of[targets[at]]] += isNet ? tie : isSize ? Math.abs(tie) : tie * tie;
      }
    }
    return links;
  }
}
