import type { ChanceBand, Frame, FrameRequest, Operator, Solver } from "../solver/types";
import { toBitmap } from "../wire/weights";
import type { Kernel } from "./session";
import { remembered } from "./store";

/** Solves in the kernel, for bandwidths past the columns that the browser holds. */
export class KernelSolver implements Solver {
  private readonly bitmap = remembered(toBitmap);
  private readonly turns = new Map<string, { latest: object; queue: Promise<unknown> }>();

  constructor(
    private readonly kernel: Kernel,
    private readonly operator: Operator,
  ) {}

  frame({ weights, ...rest }: FrameRequest): Promise<Frame | null> {
    return this.ask("frame", weights, rest);
  }

  table(): Promise<Float64Array[]> {
    const way = "In Python, explorer.slepians.to_frame() gives it.";
    return Promise.reject(new Error(`This table is too large for the browser. ${way}`));
  }

  sweep(weights: Float64Array, take: (bandwidth: number, mu: Float64Array) => void): () => void {
    let stopped = false;
    this.ask<Float64Array[]>("sweep", weights, {}).then(
      (columns) => {
        if (!stopped) for (const mu of columns ?? []) take(mu.length, mu);
      },
      // The map only stays empty: the frame that is asked for with it reports the cause.
      () => {},
    );
    return () => {
      stopped = true;
    };
  }

  chance(weights: Float64Array, bandwidth: number): Promise<ChanceBand | null> {
    return this.ask("chance", weights, { bandwidth });
  }

  close(): void {
    for (const turn of this.turns.values()) turn.latest = {};
  }

  /** One question of a kind is in flight, and of those that wait only the latest is asked. */
  private ask<Answer>(kind: string, weights: Float64Array, rest: object): Promise<Answer | null> {
    const turn = this.turns.get(kind) ?? { latest: rest, queue: Promise.resolve() };
    this.turns.set(kind, turn);
    turn.latest = rest;
    const answer = turn.queue.then(() => {
      if (turn.latest !== rest) return null;
      const details = { ...rest, operator: this.operator, weights: this.bitmap(weights) };
      return this.kernel.ask<Answer>(kind, details);
    });
    turn.queue = answer.catch(() => {});
    return answer;
  }
}
