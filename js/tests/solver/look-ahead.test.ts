import { afterEach, expect, test, vi } from "vitest";
import { BranchFrames } from "../../src/solver/branch-frames";
import { Engine } from "../../src/solver/engine";
import { LookAhead } from "../../src/solver/look-ahead";
import { arc, request, ring } from "./fixtures";

afterEach(() => void vi.useRealTimers());

test("the next step is solved in a pause, and serves only the request that it was solved for", () => {
  vi.useFakeTimers();
  const basis = ring(60, 21);
  const [weights, other] = [arc(60, 0, 20), arc(60, 0, 30)];
  const frames = new BranchFrames(basis, new Engine(basis));
  const solved = vi.spyOn(frames, "frame");
  const ahead = new LookAhead(frames);
  const solvesFor = (asked: ReturnType<typeof request>) => {
    solved.mockClear();
    const [frame, fresh] = [ahead.frame(asked), new Engine(basis).frame(asked)];
    expect([frame.bandwidth, frame.x.name]).toEqual([fresh.bandwidth, fresh.x.name]);
    expect(frame.concentrations[2]).toBeCloseTo(fresh.concentrations[2], 12);
    const { length } = solved.mock.calls;
    vi.runAllTimers();
    return length;
  };
  expect([3, 5, 7, 9, 7, 5].map((w) => solvesFor(request(weights, w)))).toEqual([1, 1, 0, 0, 1, 0]);
  expect([3, 5].map((w) => solvesFor(request(other, w)))).toEqual([1, 1]);
  expect(solvesFor({ ...request(other, 7), axes: ["s3", "s1"] })).toBe(1);
});
