import type { Points } from "../state/steady";
import { FONT_FAMILY, FONT_SIZE, type Text } from "./picture";

export type Box = [left: number, top: number, right: number, bottom: number];

export const FONT = `${FONT_SIZE}px ${FONT_FAMILY}`;

const LEADING = 12;
/** Long names would bury the picture, so all labels together cover about a fifteenth of it. */
const WIDTH_PER_AREA = 0.006;
const HALF_HEIGHT = FONT_SIZE / 2 + 1;
const widths = new Map<string, number>();
let ruler: CanvasRenderingContext2D | undefined;

export function textWidth(text: string): number {
  let width = widths.get(text);
  if (width === undefined) {
    if (!ruler) {
      ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
      ruler.font = FONT;
    }
    if (widths.size > 5000) widths.clear();
    width = ruler.measureText(text).width;
    widths.set(text, width);
  }
  return width;
}

export function boxOf({ x, y, width }: Text): Box {
  return [x - 2, y - HALF_HEIGHT, x + width + 2, y + HALF_HEIGHT];
}

function overlap(a: Box, b: Box): boolean {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

/** Added to a score, it lets a node that scores nothing be found. */
export const ABOVE_ZERO = 1e-30;

/** The nodes with the `count` highest scores above zero, highest first. */
export function highest(scores: Float32Array, count: number): number[] {
  const best: number[] = [];
  let least = 0;
  const trim = () => best.sort((a, b) => scores[b] - scores[a]).splice(count);
  for (let node = 0; node < scores.length; node++) {
    if (!(scores[node] > least) || best.push(node) < 3 * count) continue;
    trim();
    least = scores[best[count - 1]];
  }
  trim();
  return best;
}

export interface LabelPlan {
  /** Most deserving first. */
  candidates: number[];
  most: number;
  /** Labelled nodes lie at least this far apart, so that a label's owner is plain to see. */
  spacing: number;
  /** Labels prefer the side that faces away from this pixel. */
  away: [number, number];
  frame: Box;
  taken: Box[];
  screen: Points;
  radius: (node: number) => number;
  name: (node: number) => string;
  strong: (node: number) => boolean;
}

const SIDES = [0, 4, 2, 6, 1, 3, 5, 7].map((eighth) => [
  Math.cos((eighth * Math.PI) / 4),
  Math.sin((eighth * Math.PI) / 4),
]);

/** Label as many candidates as fit, clear of each other and of the other candidates' dots. */
export function placeLabels(plan: LabelPlan): Text[] {
  const { screen, frame, away } = plan;
  const dots = plan.candidates.map((node): Box => {
    const reach = 0.8 * plan.radius(node);
    const [x, y] = [screen.x[node], screen.y[node]];
    return [x - reach, y - reach, x + reach, y + reach];
  });
  const taken = [...plan.taken];
  const owners: [number, number][] = [];
  const texts: Text[] = [];
  let room = WIDTH_PER_AREA * (frame[2] - frame[0]) * (frame[3] - frame[1]);
  for (const [rank, node] of plan.candidates.entries()) {
    if (texts.length >= plan.most || room < 0) break;
    const [x, y] = [screen.x[node], screen.y[node]];
    // The leading few are named even when they lie side by side.
    const spacing = rank < LEADING ? Math.min(plan.spacing, 8) : plan.spacing;
    if (owners.some(([ox, oy]) => Math.hypot(ox - x, oy - y) < spacing)) continue;
    const text = plan.name(node);
    const width = textWidth(text);
    const gap = plan.radius(node) + 3;
    const outward = ([dx, dy]: number[]) => dx * (x - away[0]) + dy * (y - away[1]);
    const options = SIDES.toSorted((a, b) => outward(b) - outward(a))
      .map(([dx, dy]) => ({
        text,
        width,
        x: x + dx * gap + ((Math.round(dx) - 1) * width) / 2,
        y: y + dy * gap + Math.round(dy) * (HALF_HEIGHT - 2),
        strong: plan.strong(node),
      }))
      .filter((option) => {
        const box = boxOf(option);
        const inside =
          box[0] > frame[0] && box[1] > frame[1] && box[2] < frame[2] && box[3] < frame[3];
        return inside && !taken.some((other) => overlap(box, other));
      });
    const clear = options.find((option) => {
      const box = boxOf(option);
      return !dots.some((dot, other) => other !== rank && overlap(box, dot));
    });
    // The very first few are worth covering a dot for.
    const chosen = clear ?? (texts.length < 5 ? options[0] : undefined);
    if (!chosen) continue;
    texts.push(chosen);
    room -= width;
    taken.push(boxOf(chosen));
    owners.push([x, y]);
  }
  return texts;
}
