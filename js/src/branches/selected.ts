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
    const { starts, targets, ties, degrees } = this;
    let [now, next] = [rows.unit(), new Rows(count, width)];
    for (let round = 0; round < ROUNDS; round++) {
      const [from, to] = [now.data, next.data];
      for (let at = 0; at < to.length; at++) to[at] = OWN_ROW * from[at];
      // What all the nodes share tells no group from another, so it is taken out.
      for (const { sign, degrees: part, volume } of this.bySign) {
        const shared = new Float64Array(width);
        for (let i = 0; i < count; i++)
          axpy(share(part[i], volume), from, i * width, shared, 0, width);
        for (let i = 0; i < count; i++)
          axpy(-sign * share(part[i], degrees[i]), shared, 0, to, i * width, width);
      }
      for (let i = 0; i < count; i++) {
        const row = i * width;
        // Two neighbours at a time halve the writes, which take most of the time.
        for (let at = starts[i]; at < starts[i + 1]; at += 2) {
          const pair = Math.min(at + 1, starts[i + 1] - 1);
          const one = targets[at] * width;
          const other = targets[pair] * width;
          const a = share(ties[at], degrees[i]);
          const b = pair > at ? share(ties[pair], degrees[i]) : 0;
          for (let k = 0; k < width; k++)
            to[(row + k) | 0] += a * from[(one + k) | 0] + b * from[(other + k) | 0];
        }
      }
      [now, next] = [next.unit(next), now];
    }
    return now;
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
