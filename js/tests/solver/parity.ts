/**
 * Answers the requests of tests/parity with the real solver: a job on standard input, a line of
 * JSON for each request on standard output. Arrays go both ways as base64.
 */
import { readFileSync } from "node:fs";
import { engineFor } from "../../src/solver/focused";
import { finish } from "../../src/solver/steps";
import type { FrameRequest } from "../../src/solver/types";

type Request = Omit<FrameRequest, "weights"> & {
  kind: "frame" | "table" | "sweep" | "chance" | "similar";
  selection: number;
};

const ARRAYS = { float64: Float64Array, float32: Float32Array, int32: Int32Array };

function decode(_: string, value: { dtype?: keyof typeof ARRAYS; data: string } | null) {
  if (!value?.dtype) return value;
  return new ARRAYS[value.dtype](new Uint8Array(Buffer.from(value.data, "base64")).buffer);
}

function encode(_: string, value: unknown) {
  if (!(value instanceof Float64Array || value instanceof Float32Array)) return value;
  const data = Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("base64");
  return { dtype: value instanceof Float64Array ? "float64" : "float32", data };
}

const job = JSON.parse(readFileSync(0, "utf8"), decode);
const engine = engineFor(job.basis);

function answer({ kind, selection, ...rest }: Request): unknown {
  const weights: Float64Array = job.selections[selection];
  if (kind === "chance") return finish(engine.chance(weights, rest.bandwidth ?? 1));
  if (kind === "similar") return engine.similar(weights, rest.bandwidth ?? 1);
  if (kind !== "sweep") return engine[kind]({ ...rest, weights });
  const columns: Record<number, Float64Array> = {};
  finish(engine.sweep(weights, (bandwidth, mu) => Object.assign(columns, { [bandwidth]: mu })));
  return columns;
}

for (const request of job.requests) console.log(JSON.stringify(answer(request), encode));
