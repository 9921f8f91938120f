import { expect, test } from "vitest";
import { roundUp } from "../../src/solver/bandwidth";
import { dot } from "../../src/solver/dense";
import { Engine } from "../../src/solver/engine";
import { finish } from "../../src/solver/steps";
import { arc, largestGap, request, ring } from "./fixtures";

const CLASSICAL = [0.99995413, 0.99798016, 0.96496833, 0.74603059];

test.each([Float64Array, Float32Array])("a ring has the classical concentrations", (Numbers) => {
  const basis = ring(1024, 81);
  const engine = new Engine({ ...basis, vectors: Numbers.from(basis.vectors) });
  const frame = engine.frame(request(arc(1024, 0, 64), 64));
  expect([frame.bandwidth, frame.shannonNumber]).toEqual([65, (65 * 64) / 1024]);
  expect(largestGap(frame.concentrations.subarray(0, 4), CLASSICAL)).toBeLessThan(1e-8);
  expect([frame.x.name, frame.y.name, frame.colorVector?.name]).toEqual(["s2", "s3", "s1"]);
});

test("one node gives the Dirichlet kernel", () => {
  const frame = new Engine(ring(50, 9)).frame(request(arc(50, 0, 1), 9));
  const kernel = frame.x.values.map((_, node) => {
    const half = (Math.PI * node) / 50;
    return (node ? Math.sin(9 * half) / Math.sin(half) : 9) / Math.sqrt(9 * 50);
  });
  expect(largestGap(frame.x.values, kernel)).toBeLessThan(1e-7);
  expect(frame.x.concentration).toBeCloseTo(9 / 50, 14);
});

test("with nothing selected a ring is drawn as a circle", () => {
  const { x, y, bandwidth } = new Engine(ring(50, 21)).frame(request(arc(50, 0, 0), null));
  const radii = x.values.map((value, node) => Math.hypot(value, y.values[node]));
  expect(largestGap(radii, new Array(50).fill(0.2))).toBeLessThan(1e-7);
  expect(bandwidth).toBe(13);
});

test("the table is orthonormal over the graph and orthogonal over the selection", () => {
  const engine = new Engine(ring(60, 31));
  const asked = request(arc(60, 0, 40), 31);
  const table = engine.table(asked);
  const mu = engine.frame(asked).concentrations;
  for (const [k, vector] of table.entries()) {
    const over = (nodes: number) => table.map((other) => dot(vector, 0, other, 0, nodes));
    const only = (value: number) => table.map((_, j) => (j === k ? value : 0));
    expect(largestGap(over(60), only(1))).toBeLessThan(1e-13);
    expect(largestGap(over(40), only(mu[k]))).toBeLessThan(1e-9);
  }
});

test("a frame does not depend on the frames before it", () => {
  const basis = ring(6000, 101);
  const engine = new Engine(basis);
  const path = [
    [500, 9],
    [520, 101],
    [1400, 31],
    [1400, 61],
    [3100, 61],
    [4000, 21],
    [0, 5],
    [9, 99],
  ];
  for (const [end, bandwidth] of path) {
    const asked = request(arc(6000, 0, end), bandwidth);
    const fresh = new Engine(basis).frame(asked);
    expect(largestGap(engine.frame(asked).concentrations, fresh.concentrations)).toBeLessThan(
      1e-13,
    );
  }
});

test("frames in between disturb neither a sweep nor the orthonormaliser", () => {
  const exact = ring(400, 41);
  const basis = { ...exact, vectors: Float32Array.from(exact.vectors), isRounded: true };
  // The tie at μ = 1 of a full selection starts the orthonormaliser.
  const corrected = () => {
    const engine = new Engine(basis);
    engine.frame(request(arc(400, 0, 400), 3));
    return engine;
  };
  const engine = corrected();
  const totals = new Map<number, number>();
  const sweep = engine.sweep(arc(400, 0, 100), basis.tieEnds, (bandwidth, mu) => {
    totals.set(
      bandwidth,
      mu.reduce((a, b) => a + b),
    );
  });
  for (let step = 0; !sweep.next().done; step++) {
    const asked = request(arc(400, 0, 150 + step), 1 + (step % 41));
    const fresh = corrected().frame(asked);
    expect(largestGap(engine.frame(asked).concentrations, fresh.concentrations)).toBeLessThan(
      1e-13,
    );
  }
  expect([...totals.keys()].slice(0, 3)).toEqual([9, 41, 25]);
  expect(totals.size).toBe(21);
  for (const [bandwidth, total] of totals) expect(total).toBeCloseTo(bandwidth / 4, 6);
});

test("an arc beats scattered nodes, whose μ lie around their share of the ring", () => {
  const engine = new Engine(ring(200, 9));
  const { low, high } = finish(engine.chance(arc(200, 0, 50), 8));
  expect(engine.frame(request(arc(200, 0, 50), 8)).concentrations[0]).toBeGreaterThan(high[0]);
  expect([low.length, low[0] > 0.25, high[8] < 0.25]).toEqual([9, true, true]);
});

test("roundUp ends on a tie, and at the end of the basis", () => {
  expect([1, 2, 9, 10, 99].map((w) => roundUp([1, 9, 37], w))).toEqual([1, 9, 9, 37, 37]);
});
