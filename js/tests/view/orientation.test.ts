import { expect, test } from "vitest";
import type { Frame } from "../../src/solver/types";
import { turned } from "../../src/state/alignment";
import { Orientations } from "../../src/state/orientation";
import type { Turn } from "../../src/state/settings";

/** The same picture at every bandwidth, so a turn is all that can differ. */
function solvedAt(bandwidth: number) {
  const axis = (name: string, ...values: number[]) => ({ name, values: Float32Array.from(values) });
  const frame = { x: axis("s1", 1, 0), y: axis("s2", 0, 1) } as Frame;
  const weights = Float64Array.of(1, 0);
  return {
    weights,
    bandwidth,
    operator: "modularity",
    criterion: "local",
    exact: true,
    frame,
    unturned: { x: frame.x.values, y: frame.y.values },
  } as const;
}

function show(orientations: Orientations, bandwidth: number, given?: Turn): Turn {
  const solved = solvedAt(bandwidth);
  const turn = given ?? (orientations.recall(solved, [0, false]) as Turn);
  orientations.remember({ ...solved, turn, points: turned(solved.unturned, turn) });
  return turn;
}

test("the knob goes from one remembered turn to another in small steps", () => {
  const orientations = new Orientations();
  show(orientations, 10, [0, false]);
  show(orientations, 30, [90, false]);
  const degrees = Array.from({ length: 21 }, (_, k) => show(orientations, 10 + k)[0]);
  expect([degrees[0], degrees[20]]).toEqual([0, 90]);
  expect(Math.max(...degrees.slice(1).map((at, k) => Math.abs(at - degrees[k])))).toBeLessThan(6);
});

test("the other bandwidths follow a turn that was set", () => {
  const orientations = new Orientations();
  show(orientations, 10, [0, false]);
  show(orientations, 11);
  orientations.forgetIfContradicted(solvedAt(11), [40, true]);
  show(orientations, 11, [40, true]);
  expect(show(orientations, 10)).toEqual([40, true]);
});
