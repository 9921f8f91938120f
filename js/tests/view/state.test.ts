import { describe, expect, test } from "vitest";
import { escapeFormula } from "../../src/export/table";
import { alignedTurn, turned } from "../../src/state/alignment";
import { search } from "../../src/state/search";
import { grow, neighbours } from "../../src/state/selection";
import type { Turn } from "../../src/state/settings";
import type { Column, GraphPart } from "../../src/wire/parts";

function frameOf(x: number[], y: number[]) {
  return { x: Float32Array.from(x), y: Float32Array.from(y) };
}

describe("alignment", () => {
  const frame = frameOf([1, 0, -0.5, 0.2], [0, 2, 0.3, -1]);

  test.each<Turn>([
    [0, false],
    [90, false],
    [-135, true],
    [33.3, true],
  ])("finds a turn of %d°, mirrored: %s", (...turn) =>
    expect(alignedTurn(frame, turned(frame, turn), [7, false])).toEqual(turn),
  );

  test("undoes swapped and flipped axes", () => {
    const swapped = frameOf([0, -2, -0.3, 1], [1, 0, -0.5, 0.2]);
    const before = turned(frame, [0, false]);
    const after = turned(swapped, alignedTurn(swapped, before, [0, false]));
    for (const [i, x] of before.x.entries()) {
      expect(Math.hypot(after.x[i] - x, after.y[i] - before.y[i])).toBeLessThan(1e-6);
    }
  });

  test("leaves the turn alone where the pictures share nothing", () => {
    const last = turned(frameOf([1, 0, 0, 0], [0, 1, 0, 0]), [0, false]);
    expect(alignedTurn(frameOf([0, 0, 1, 0], [0, 0, 0, 1]), last, [12, true])).toEqual([12, true]);
  });
});

describe("on the path 0–1–2–3", () => {
  const edges = {
    starts: Int32Array.of(0, 1, 2, 3, 3),
    targets: Int32Array.of(1, 2, 3),
    strengths: Int8Array.of(1, 1, 1),
  };

  test("neighbours lie on both sides", () => expect(neighbours(edges, 2).sort()).toEqual([1, 3]));

  test("growing takes one step and keeps weights", () => {
    expect([...grow(Float64Array.of(0.5, 0, 0, 0), edges)]).toEqual([0.5, 0.5, 0, 0]);
  });
});

describe("search", () => {
  const graph = { labels: ["SAW", "IST", "ist", "ZRH"], degrees: Float64Array.of(5, 9, 1, 7) };
  const city = { categories: ["İstanbul", "Zürich"], codes: Int32Array.of(0, 0, -1, 1) } as Column;
  const found = (typed: string) =>
    search(graph as GraphPart, [city], typed).map(({ node }) => node);

  test("ignores case and accents, and puts the best connected first", () => {
    expect(found("istanbul")).toEqual([1, 0]);
    expect(found(" ZURICH ")).toEqual([3]);
  });

  test("puts the label as typed first", () => expect(found("ist")).toEqual([2, 1, 0]));
});

test("formulas stay text in a spreadsheet, and numbers stay numbers", () => {
  expect(["=1+1", " @x", "-a", "a=b", -3].map(escapeFormula)).toEqual([
    "'=1+1",
    "' @x",
    "'-a",
    "a=b",
    "-3",
  ]);
});
