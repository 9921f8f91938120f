/**
 * Answers the requests of tests/parity with the real solver. Each line of standard input is a job,
 * and gets a line of JSON on standard output: with no requests, the vectors as they were unpacked.
 * Arrays go both ways as base64.
 */
import { createInterface } from "node:readline";
import { engineFor } from "../../src/solver/focused";
import { finish } from "../../src/solver/steps";
import type { FrameRequest } from "../../src/solver/types";
import { unpack } from "../../src/wire/arrays";
import { decode, encode } from "../arrays";

type Request = Omit<FrameRequest, "weights"> & {
  kind: "frame" | "table" | "sweep" | "chance" | "similar";
};

function answer(
  engine: ReturnType<typeof engineFor>,
  ends: number[],
  weights: Float64Array,
  { kind, ...rest }: Request,
): unknown {
  if (kind === "chance") return finish(engine.chance(weights, rest.bandwidth ?? 1));
  if (kind === "similar") return engine.similar(weights, rest.bandwidth ?? 1);
  if (kind !== "sweep") return engine[kind]({ ...rest, weights });
  const columns: Record<number, Float64Array> = {};
  finish(
    engine.sweep(weights, ends, (bandwidth, mu) => Object.assign(columns, { [bandwidth]: mu })),
  );
  return columns;
}

createInterface(process.stdin).on("line", (line) => {
  const { basis, selections, requests } = JSON.parse(line, decode);
  if (!ArrayBuffer.isView(basis.vectors)) basis.vectors = unpack(JSON.parse(basis.vectors));
  if (!requests.length) return console.log(JSON.stringify(basis.vectors, encode));
  const engine = engineFor(basis);
  const answers = requests.map(({ selection, ...request }: Request & { selection: number }) =>
    answer(engine, basis.tieEnds, selections[selection], request),
  );
  console.log(JSON.stringify(answers, encode));
});
