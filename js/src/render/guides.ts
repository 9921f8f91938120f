// Guides: the Slepian view's axes or branches, and the line above the nodes with no position.
import { BRANCHES, GUIDES, LABELS } from "../shared";
import { isRadial } from "../solver/frame";
import { axisDirections, type Points } from "../state/alignment";
import { formatCount, shortened } from "../state/names";
import type { Shown, State } from "../state/session";
import { branchDescriptions } from "./branch-view";
import type { Camera } from "./camera";
import { isCompressed } from "./compression";
import type { Line } from "./picture";
import { axisName, type Label, textWidth } from "./picture-text";
import type { Projection } from "./projection";

const NAME_SHIFTS = [0, -1, 1, -2, 2, -3, 3];

export interface Guides {
  lines: Line[];
  /** For each caption, the places where it can stand, the best first. */
  captions: Label[][];
}

export function unplacedGuide({ unplaced, extent }: Projection, camera: Camera): Guides {
  if (!unplaced) return { lines: [], captions: [] };
  const text = `${formatCount(unplaced.count)} with no position`;
  const [x, y, width] = [camera.x(unplaced.left), camera.y(unplaced.top), textWidth(text)];
  const inside =
    x >= 0 && x <= camera.width - width && y >= GUIDES.name_offset && y <= camera.height;
  const label = { text, x, y: y - GUIDES.caption_offset, width, emphasised: false };
  return { lines: [[x, y, camera.x(extent.right), y]], captions: inside ? [[label]] : [] };
}

/** The axes or a spoke for each branch, and the branches' names. `drawn` has the nodes' places. */
export function slepianGuides(state: State, drawn: Points, camera: Camera): Guides {
  const shown = state.shown as Shown;
  const described = branchDescriptions(state);
  const [[ax, ay], [bx, by]] = axisDirections(shown.turn);
  const places = shown.whole?.points ?? drawn;
  const ends = described.map(({ tips: [tip] }, branch) => {
    if (!isRadial(shown.frame)) return [places.x[tip], places.y[tip]];
    const angle = (2 * Math.PI * (shown.arrangement?.places[branch] ?? 0)) / described.length;
    return [
      ax * Math.cos(angle) + bx * Math.sin(angle),
      ay * Math.cos(angle) + by * Math.sin(angle),
    ];
  });
  const names =
    described.length < 2
      ? []
      : described.map(({ name }, b) => branchPlaces(name, b, ends[b], camera));
  const from = BRANCHES.spoke_from;
  const { lines, captions } = isRadial(shown.frame)
    ? {
        lines: ends.map(
          ([x, y]): Line => [camera.x(from * x), camera.y(from * y), camera.x(x), camera.y(y)],
        ),
        captions: [],
      }
    : axisGuides(shown, isCompressed(shown, state.compress), camera);
  return { lines, captions: [...captions, ...names.filter((places) => places.length > 0)] };
}

/** "Around" goes first, since it tells no branch from another. */
function cutAtAWord(name: string, length: number): string {
  if (shortened(name, length) === name) return name;
  const rest = name.replace(/^Around /, "");
  const cut = shortened(rest, length);
  return cut === rest ? rest : cut.replace(/( and)? [^ ]*$/, "…");
}

/** The places for a branch's name: just past its end, and a line or two up or down. */
function branchPlaces(name: string, branch: number, [x, y]: number[], camera: Camera): Label[] {
  const [endX, endY, length] = [camera.x(x), camera.y(y), Math.hypot(x, y) || 1];
  if (endX < 0 || endX > camera.width || endY < 0 || endY > camera.height) return [];
  // A level branch leaves little room beside it, and a long name would cover the others.
  const letters = BRANCHES.level_letters_per_pixel * camera.width * (1 + Math.abs(y / length));
  const text = cutAtAWord(name, Math.min(Math.round(letters), BRANCHES.name_letters));
  const width = BRANCHES.bold_width * textWidth(text);
  const middleX = endX + (x / length) * (BRANCHES.name_gap + width / 2);
  const middleY = endY - (y / length) * (BRANCHES.name_gap + LABELS.font_size / 2);
  const [left, top] = [width / 2 + GUIDES.inset_x, GUIDES.inset_y];
  return NAME_SHIFTS.slice(0, 5).map((shift) => ({
    text,
    width,
    x: Math.max(left, Math.min(camera.width - left, middleX)) - width / 2,
    y: Math.max(top, Math.min(camera.height - top, middleY + shift * GUIDES.name_offset)),
    emphasised: true,
    branch,
  }));
}

/** The two axes through the origin, each named at the end that it points to. */
function axisGuides(shown: Shown, compressed: boolean, camera: Camera): Guides {
  const [x, y] = [camera.x(0), camera.y(0)];
  const far = Math.hypot(x, y) + Math.hypot(camera.width, camera.height);
  const directions = axisDirections(shown.turn);
  return {
    lines: directions.map(([dx, up]) => [x - far * dx, y + far * up, x + far * dx, y - far * up]),
    captions: directions.map(([dx, up], axis) =>
      axisPlaces(axisName(shown, axis ? "y" : "x", compressed), dx, -up, camera),
    ),
  };
}

/** The places for an axis's name: where the axis leaves the view, and to either side. */
function axisPlaces(text: string, dx: number, dy: number, camera: Camera): Label[] {
  const [x, y, width] = [camera.x(0), camera.y(0), textWidth(text)];
  const [left, top] = [width / 2 + GUIDES.inset_x, GUIDES.inset_y];
  const [right, bottom] = [camera.width - left, camera.height - top];
  const reach = Math.min(
    Math.abs(((dx > 0 ? right : left) - x) / dx),
    Math.abs(((dy > 0 ? bottom : top) - y) / dy),
  );
  // The name is shifted across the axis. An axis at 45° counts as vertical despite rounding.
  const [stepX, stepY] = Math.abs(dx) > Math.abs(dy) + 1e-9 ? [0, GUIDES.name_offset] : [left, 0];
  // A horizontal axis would strike through its name, so the shift 0 is left out.
  const shifts = Math.abs(dy) < GUIDES.level_slope ? NAME_SHIFTS.slice(1) : NAME_SHIFTS;
  return shifts.map((shift) => ({
    text,
    width,
    x: Math.max(left, Math.min(right, x + reach * dx + shift * stepX)) - width / 2,
    y: Math.max(top, Math.min(bottom, y + reach * dy + shift * stepY)),
    emphasised: false,
  }));
}
