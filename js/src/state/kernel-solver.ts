import type { SweepColumn } from "../solver/protocol";
import type {
  ChanceBand,
  Frame,
  FrameRequest,
  Operator,
  Solver,
  TakeColumn,
} from "../solver/types";
import { encodeLens } from "../wire/settings";
import type { Choice } from "./layers";
import type { Lens } from "./lens";
import type { Kernel } from "./session";

/** Solves in the kernel, for bandwidths that need more eigenvectors than the browser has. */
export class KernelSolver implements Solver {
  /** For each kind of request: the newest one, and a promise that settles when all are done. */
  private readonly queues = new Map<string, { newest: object | null; done: Promise<unknown> }>();

  constructor(
    private readonly kernel: Kernel,
    private readonly settings: { operator: Operator; exact?: boolean; layers: Choice },
  ) {}

  frame({ axes, colorVector, compares, whole, ...lens }: FrameRequest): Promise<Frame | null> {
    return this.ask("frame", lens, { axes, colorVector, compares, follows: !!whole });
  }

  table(): Promise<Float64Array[]> {
    const way = "In Python, explorer.slepians.to_frame() gives it.";
    return Promise.reject(new Error(`This table is too large for the browser. ${way}`));
  }

  sweep(weights: Float64Array, bandwidths: number[], take: TakeColumn): () => void {
    let stopped = false;
    this.ask<SweepColumn[]>("sweep", { weights, bandwidth: bandwidths.at(-1) ?? 1 }).then(
      (columns) => {
        const wanted = columns?.filter(({ bandwidth }) => bandwidths.includes(bandwidth)) ?? [];
        if (!stopped) for (const { bandwidth, mu } of wanted) take(bandwidth, mu);
      },
      // The map stays empty. The frame for the same selection fails too, and reports the cause.
      () => {},
    );
    return () => {
      stopped = true;
    };
  }

  chance(weights: Float64Array, bandwidth: number): Promise<ChanceBand | null> {
    return this.ask("chance", { weights, bandwidth });
  }

  similar(weights: Float64Array, bandwidth: number): Promise<Float64Array | null> {
    return this.ask("similar", { weights, bandwidth });
  }

  close(): void {
    for (const queue of this.queues.values()) queue.newest = null;
  }

  /** Sends one request of a kind at a time. A waiting one that a newer one replaces gives null. */
  private ask<Answer>(
    question: string,
    choices: Pick<FrameRequest, "weights" | "bandwidth"> & Partial<Pick<Lens, "criterion">>,
    details = {},
  ): Promise<Answer | null> {
    const queue = this.queues.get(question) ?? { newest: null, done: Promise.resolve() };
    this.queues.set(question, queue);
    queue.newest = choices;
    const answer = queue.done.then(() => {
      if (queue.newest !== choices) return null;
      const fixed = { criterion: "concentration", against: null, ...this.settings };
      const lens = encodeLens({ ...fixed, ...choices });
      return this.kernel.ask<Answer>(question, { lens, ...details });
    });
    queue.done = answer.catch(() => {});
    return answer;
  }
}
