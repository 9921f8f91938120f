import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { WorkerSolver } from "../../src/solver/client";
import type { WorkerRequest } from "../../src/solver/protocol";
import { serve } from "../../src/solver/service";
import { arc, request, ring } from "./fixtures";

/** The real service behind real structured cloning, without the thread. */
class InlineWorker {
  static latest: InlineWorker;
  readonly orders: WorkerRequest[] = [];
  terminated = false;
  onmessage = (_: { data: unknown }) => {};
  onerror = (_: { message: string }) => {};
  private readonly take = serve((answer, transfer) => {
    const data = structuredClone(answer, { transfer });
    setTimeout(() => this.terminated || this.onmessage({ data }));
  });

  constructor(readonly url: string) {
    InlineWorker.latest = this;
  }

  postMessage(order: WorkerRequest, transfer: Transferable[]): void {
    const copy = structuredClone(order, { transfer });
    this.orders.push(copy);
    setTimeout(() => this.terminated || this.take(copy));
  }

  terminate(): void {
    this.terminated = true;
  }
}

const weights = arc(60, 0, 20);
let solver: WorkerSolver;

beforeEach(() => {
  vi.stubGlobal("Worker", InlineWorker);
  solver = new WorkerSolver(ring(60, 21), "");
});
afterEach(() => solver.close());

test("the frame in flight and the latest are delivered, and those between give null", async () => {
  const frames = await Promise.all([3, 5, 7, 9].map((w) => solver.frame(request(weights, w))));
  expect(frames.map((frame) => frame?.bandwidth ?? null)).toEqual([3, null, null, 9]);
});

test("weights are sent only when they are another array, and stay usable", async () => {
  const other = arc(60, 0, 30);
  const totals = [];
  for (const [at, sent] of [weights, weights, other, weights].entries()) {
    totals.push((await solver.frame(request(sent, at === 1 ? 9 : 3)))?.shannonNumber);
  }
  const sent = InlineWorker.latest.orders.flatMap((o) => ("weights" in o ? [!!o.weights] : []));
  expect(sent).toEqual([true, false, true, true]);
  expect(totals).toEqual([1, 3, 1.5, 1]);
});

test("vectors are handed over, unless they share their buffer", async () => {
  const own = ring(60, 5);
  new WorkerSolver(own, "").close();
  expect(own.vectors.length).toBe(0);
  const basis = ring(60, 5);
  const message = Float64Array.from([7, ...basis.vectors]);
  solver = new WorkerSolver({ ...basis, vectors: message.subarray(1) }, "");
  expect((await solver.table(request(weights, 1)))[0][0]).toBeCloseTo(Math.sqrt(1 / 60), 14);
  expect(message[0]).toBe(7);
});

test("one vector can be on show twice", async () => {
  const frame = await solver.frame({
    ...request(weights, 5),
    axes: ["s1", "s1"],
    colorVector: "s1",
  });
  expect(frame?.x.values).toHaveLength(60);
  expect(frame?.colorVector?.values).toEqual(frame?.x.values);
});

test("a bad request is rejected, and the next one is served", async () => {
  const bad = solver.frame({ ...request(weights, 5), axes: ["s1", "degree"] });
  const good = solver.frame(request(weights, 5));
  await expect(bad).rejects.toThrow('"degree" names no vector');
  expect((await good)?.bandwidth).toBe(5);
});

const ENDS = Array.from({ length: 11 }, (_, k) => 2 * k + 1);

test("a new sweep replaces the last, whose stop function then does nothing", async () => {
  const [first, second] = [vi.fn(), vi.fn()];
  const stop = solver.sweep(weights, ENDS, first);
  solver.sweep(weights, ENDS, second);
  stop();
  await vi.waitFor(() => expect(second).toHaveBeenCalledTimes(11));
  expect(first).not.toHaveBeenCalled();
});

test("a stopped sweep is silent", async () => {
  let stop = () => {};
  const take = vi.fn(() => stop());
  stop = solver.sweep(weights, ENDS, take);
  await solver.chance(weights, 21);
  expect(take).toHaveBeenCalledTimes(1);
});

test("a frame goes ahead of a band, and a band that is overtaken gives null", async () => {
  const overtaken = solver.chance(weights, 5);
  const band = solver.chance(weights, 21);
  const frame = solver.frame(request(weights, 5));
  expect(await Promise.race([band, frame])).toBe(await frame);
  expect(await overtaken).toBeNull();
  expect((await band)?.high).toHaveLength(21);
});

test("a worker's error rejects what is pending and what comes later", async () => {
  const asked = request(weights, 5);
  const pending = [solver.frame(asked), solver.frame(asked), solver.chance(weights, 5)];
  InlineWorker.latest.onerror({ message: "out of memory" });
  const all = [...pending, solver.table(asked)];
  await Promise.all(all.map((promise) => expect(promise).rejects.toThrow("out of memory")));
});

test("closing releases the worker and its script", async () => {
  const revoke = vi.spyOn(URL, "revokeObjectURL");
  const frames = [5, 7].map((bandwidth) => solver.frame(request(weights, bandwidth)));
  solver.close();
  expect(await Promise.all(frames)).toEqual([null, null]);
  expect(InlineWorker.latest.terminated).toBe(true);
  expect(revoke).toHaveBeenCalledWith(InlineWorker.latest.url);
});
