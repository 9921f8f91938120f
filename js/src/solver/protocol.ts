/** The messages between the page (client.ts) and the worker (service.ts). */
import type { Basis, ChanceBand, Frame, FrameRequest } from "./types";

export type Task =
  | { kind: "frame"; request: Omit<FrameRequest, "weights"> }
  | { kind: "table"; request: Omit<FrameRequest, "weights"> } // Every Slepian vector.
  | { kind: "similar"; bandwidth: number }
  | { kind: "chance"; bandwidth: number }
  | { kind: "sweep"; bandwidths: number[] };

/** To the worker. A task with null weights uses the last that were sent. */
export type WorkerRequest =
  | { kind: "start"; basis: Basis }
  | { kind: "stop"; job: Task["kind"] }
  | (Task & { id: number; weights: Float64Array | null });

export interface SweepColumn {
  bandwidth: number;
  mu: Float64Array;
}

export type Result = Frame | Float64Array | Float64Array[] | ChanceBand | SweepColumn;

/** From the worker. A sweep answers once for each bandwidth, and any other task once. */
export type WorkerReply = { id: number; result: Result } | { id: number; error: string };
