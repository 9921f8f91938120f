import { expect, test } from "vitest";
import { Camera } from "../../src/render/camera";
import { topNodes } from "../../src/render/label-placement";
import { projectPositions } from "../../src/render/projection";
import { Brush, type Pixel } from "../../src/views/brush";

const extent = { left: 0, right: 4, bottom: 0, top: 2 };
const points = { x: Float32Array.of(5, 15, 25, Number.NaN), y: Float32Array.of(5, 15, 5, 5) };

function brushed(shape: "lasso" | "box", [start, ...rest]: Pixel[]): boolean[] {
  const brush = new Brush(shape, points, start);
  for (const point of rest) brush.extend(point);
  return [0, 1, 2, 3].map(brush.inside());
}

test("a lasso closes itself, and may be concave", () => {
  const horseshoe: Pixel[] = [
    [0, 0],
    [30, 0],
    [30, 20],
    [20, 20],
    [20, 10],
    [10, 10],
    [10, 20],
    [0, 20],
  ];
  expect(brushed("lasso", horseshoe)).toEqual([true, false, true, false]);
});

test("a lasso drawn twice round still holds its nodes", () => {
  const square: Pixel[] = [
    [0, 0],
    [20, 0],
    [20, 20],
    [0, 20],
  ];
  expect(brushed("lasso", [...square, ...square])).toEqual([true, true, false, false]);
});

test("a box depends on its corners alone", () => {
  expect(
    brushed("box", [
      [30, 20],
      [0, 0],
      [10, 0],
    ]),
  ).toEqual([false, true, true, false]);
});

test("zooming keeps the point under the pointer in place", () => {
  const before = new Camera(extent, [1.5, 0.1, -0.2], 400, 300);
  const after = new Camera(extent, before.moved(2, [before.x(3), before.y(0.5)]), 400, 300);
  expect(after.scale).toBeCloseTo(2 * before.scale);
  expect(after.x(3)).toBeCloseTo(before.x(3));
  expect(after.y(0.5)).toBeCloseTo(before.y(0.5));
});

test("nodes with no position are lined up inside the picture", () => {
  const axes = [Float32Array.of(0, 1, Number.NaN), Float32Array.of(0, 1, Number.NaN)];
  const placed = projectPositions({ kind: "plane", axes, land: [], columns: [] }, 0, 0);
  expect(placed.unplaced?.count).toBe(1);
  expect(placed.points.y[2]).toBeLessThan(0);
  expect(placed.points.y[2]).toBeGreaterThan(placed.extent.bottom);
});

test("in space the far nodes are drawn first", () => {
  const axes = [
    [0, 0, 0],
    [0, 1, -1],
    [0, 0, 0.1],
  ].map((axis) => Float32Array.from(axis));
  const order = (yaw: number) =>
    projectPositions({ kind: "space", axes, land: [], columns: [] }, yaw, 0).depthOrder;
  expect(order(0)).toEqual(Int32Array.of(1, 0, 2));
  expect(order(180)).toEqual(Int32Array.of(2, 0, 1));
});

test("the highest scores are found among many", () => {
  const scores = Float32Array.from({ length: 1000 }, (_, node) => (node * 7) % 1000);
  expect(topNodes(scores, 3)).toEqual([857, 714, 571]);
});
