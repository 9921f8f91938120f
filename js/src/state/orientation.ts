import { alignedTurn, movedPoints, type Points } from "./alignment";
import type { Lens } from "./lens";
import { fingerprint } from "./selection";
import type { Shown } from "./session";
import type { Turn } from "./settings";

type Solved = Lens & Pick<Shown, "frame" | "unturned">;

interface Seen {
  turn: Turn;
  /** Null for the oldest pictures of a large graph, to save memory. */
  points: Points | null;
}

/** The memory for the points of earlier pictures. */
const POINT_BYTES = 64e6;
/** A turn that is set within this many degrees of the remembered one agrees with it. */
const AGREEING_DEGREES = 5;

/** The pictures that differ only in their bandwidth have the same key. */
function keyOf({ weights, operator, criterion, frame }: Solved): string {
  const axes = frame.branches ? [] : [frame.x.name, frame.y.name];
  return [fingerprint(weights), operator, criterion, ...axes].join(" ");
}

function agree([a, aMirrored]: Turn, [b, bMirrored]: Turn): boolean {
  const toRadians = Math.PI / 180;
  const close = Math.cos((a - b) * toRadians) > Math.cos(AGREEING_DEGREES * toRadians);
  return close && aMirrored === bMirrored;
}

function between(a: Points, b: Points, share: number): Points {
  return movedPoints(a.rows === b.rows ? a : { x: a.x, y: a.y }, (i, { x, y }) => {
    x[i] = a.x[i] + share * (b.x[i] - a.x[i]);
    y[i] = a.y[i] + share * (b.y[i] - a.y[i]);
  });
}

/** The turn of each picture that has been shown, so that going back to a lens looks the same. */
export class Orientations {
  private readonly seen = new Map<string, Map<number, Seen>>();
  private readonly withPoints: Seen[] = [];

  /**
   * The turn that this picture had before. A new one is aligned with the bandwidths seen on
   * either side, so that the knob reaches both without a jump. Null if none was seen.
   */
  recall(solved: Solved, fallback: Turn): Turn | null {
    const { bandwidth, unturned } = solved;
    const byBandwidth = this.seen.get(keyOf(solved));
    const known = byBandwidth?.get(bandwidth);
    if (known) return known.turn;
    const drawn = [...(byBandwidth ?? [])]
      .flatMap(([at, { points }]) => (points ? [{ at, points }] : []))
      .sort((a, b) => a.at - b.at);
    const below = drawn.findLast(({ at }) => at < bandwidth);
    const above = drawn.find(({ at }) => at > bandwidth);
    const target =
      below && above
        ? between(below.points, above.points, (bandwidth - below.at) / (above.at - below.at))
        : (below ?? above)?.points;
    return target ? alignedTurn(unturned, target, fallback) : null;
  }

  remember(shown: Solved & Pick<Shown, "turn" | "points">): void {
    const { bandwidth, turn, points } = shown;
    const key = keyOf(shown);
    const byBandwidth = this.seen.get(key) ?? new Map<number, Seen>();
    this.seen.set(key, byBandwidth);
    if (byBandwidth.get(bandwidth)?.turn === turn) return;
    const seen = { turn, points };
    byBandwidth.set(bandwidth, seen);
    this.withPoints.push(seen);
    const most = Math.max(2, Math.floor(POINT_BYTES / (2 * points.x.byteLength)));
    for (const old of this.withPoints.splice(0, this.withPoints.length - most)) old.points = null;
  }

  /** If `turn` is not the remembered one, forget the turns at every W, so they align anew. */
  forgetIfContradicted(solved: Solved, turn: Turn): void {
    const before = this.recall(solved, turn);
    if (before && !agree(before, turn)) this.seen.delete(keyOf(solved));
  }
}
