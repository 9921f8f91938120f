import { afterEach, expect, test, vi } from "vitest";
import { Engine } from "../../src/solver/engine";
import { LookAhead } from "../../src/solver/look-ahead";
import type { Frame, FrameRequest } from "../../src/solver/types";
import { arc, request, ring } from "./fixtures";

afterEach(() => void vi.useRealTimers());

const basis = ring(60, 21);
const [weights, other] = [arc(60, 0, 20), arc(60, 0, 30)];
const fresh = (asked: FrameRequest) => new Engine(basis).frame(asked);

test("a step to either side is solved in a pause, and serves only its own request", async () => {
  vi.useFakeTimers();
  const solve = vi.fn(async (asked: FrameRequest) => fresh(asked));
  const ahead = new LookAhead(basis.tieEnds, solve);
  const solvesFor = async (...requests: FrameRequest[]) => {
    const counts = [];
    for (const asked of requests) {
      solve.mockClear();
      expect(await ahead.frame(asked)).toEqual(fresh(asked));
      counts.push(solve.mock.calls.length);
      await vi.runAllTimersAsync();
    }
    return counts;
  };
  const steps = [3, 5, 7, 5, 3, 15, 13].map((w) => request(weights, w));
  expect(await solvesFor(...steps)).toEqual([1, 0, 0, 0, 0, 1, 0]);
  const turned: FrameRequest = { ...request(other, 15), axes: ["s3", "s1"] };
  expect(await solvesFor(request(other, 13), turned)).toEqual([1, 1]);
});

test("nothing is solved ahead while requests follow each other", async () => {
  vi.useFakeTimers();
  const solve = vi.fn(async (asked: FrameRequest) => fresh(asked));
  const ahead = new LookAhead(basis.tieEnds, solve);
  for (const bandwidth of [3, 7, 11, 15]) {
    await ahead.frame(request(weights, bandwidth));
    await vi.advanceTimersByTimeAsync(500);
  }
  expect(solve.mock.calls.map(([asked]) => asked.bandwidth)).toEqual([3, 7, 11, 15]);
});

test("a request that was replaced, or that failed, is solved again", async () => {
  const asked = request(weights, 5);
  const solve = vi
    .fn<(asked: FrameRequest) => Promise<Frame | null>>(async (each) => fresh(each))
    .mockResolvedValueOnce(null)
    .mockRejectedValueOnce(new Error("No memory."));
  const ahead = new LookAhead(basis.tieEnds, solve);
  expect(await ahead.frame(asked)).toBeNull();
  await expect(ahead.frame(asked)).rejects.toThrow("No memory.");
  expect(await ahead.frame(asked)).toEqual(fresh(asked));
});
