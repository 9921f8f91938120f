import { expect, test } from "vitest";
import { dot } from "../../src/solver/dense";
import { decompose, eigenvalues } from "../../src/solver/eigen";
import { finish } from "../../src/solver/steps";
import { largestGap } from "./fixtures";

type Entry = (i: number, j: number) => number;

function square(n: number, entry: Entry): Float64Array {
  return new Float64Array(n * n).map((_, at) => entry(Math.floor(at / n), at % n));
}

test.each([1, 2, 3, 8, 51])("min(i, j) of size %i has its known eigenvalues", (n) => {
  const expected = Array.from(
    { length: n },
    (_, k) => 1 / (4 * Math.sin(((2 * k + 1) * Math.PI) / (4 * n + 2)) ** 2),
  );
  const matrix = square(n, (i, j) => Math.min(i, j) + 1);
  expect(largestGap(finish(eigenvalues(matrix.slice(), n)), expected)).toBeLessThan(1e-11);
  expect(largestGap(decompose(matrix, n).values, expected)).toBeLessThan(1e-11);
});

const HARD: Record<string, Entry> = {
  zero: () => 0,
  identity: (i, j) => Number(i === j),
  "rank one": (i, j) => Math.sin(i) * Math.sin(j),
  Hilbert: (i, j) => 1 / (i + j + 1),
  Wilkinson: (i, j) => (i === j ? Math.abs(i - 20) : Number(Math.abs(i - j) === 1)),
  "repeated blocks": (i, j) => Number(i % 5 === j % 5),
  graded: (i, j) => Math.cos(i * j) * 0.1 ** (i + j),
  tiny: (i, j) => 1e-200 * Math.cos(i * j),
  huge: (i, j) => 1e200 * Math.cos(i * j),
};

test.each(Object.keys(HARD))("the eigenvectors of a hard matrix: %s", (name) => {
  const n = 41;
  const matrix = square(n, HARD[name]);
  const eigen = decompose(matrix.slice(), n);
  const vectors = eigen.vectors(0, n);
  const norm = Math.max(...matrix.map(Math.abs)) * n;
  const products = square(n, (i, j) => dot(vectors[i], 0, vectors[j], 0, n));
  const images = square(n, (k, i) => dot(matrix, i * n, vectors[k], 0, n));
  const multiples = square(n, (k, i) => eigen.values[k] * vectors[k][i]);
  expect(largestGap(products, square(n, HARD.identity))).toBeLessThan(1e-13);
  expect(largestGap(images, multiples)).toBeLessThanOrEqual(1e-14 * norm);
  expect(eigen.vectors(7, 8)).toEqual([vectors[7]]);
});

test("a matrix with NaN is an error, not a hang", () => {
  expect(() => decompose(new Float64Array(9).fill(Number.NaN), 3)).toThrow("did not converge");
});
