import { type AnyEngine, engineFor } from "./focused";
import type { WorkerReply, WorkerRequest } from "./protocol";
import { Background, type Steps } from "./steps";

type Post = (answer: WorkerReply, transfer: ArrayBufferLike[]) => void;

/** The worker's side of the protocol: returns the function that takes each request. */
export function serve(post: Post): (message: WorkerRequest) => void {
  const background = new Background();
  let engine: AnyEngine;
  let weights: Float64Array;

  function fail(id: number, error: unknown): void {
    post({ id, error: error instanceof Error ? error.message : String(error) }, []);
  }

  function* sweep(id: number, selection: Float64Array): Steps<void> {
    try {
      yield* engine.sweep(selection, (bandwidth, mu) =>
        post({ id, result: { bandwidth, mu } }, []),
      );
    } catch (error) {
      fail(id, error);
    }
  }

  function* chance(id: number, selection: Float64Array, bandwidth: number): Steps<void> {
    try {
      post({ id, result: yield* engine.chance(selection, bandwidth) }, []);
    } catch (error) {
      fail(id, error);
    }
  }

  return (message) => {
    if (message.kind === "start") {
      engine = engineFor(message.basis);
      return background.start("prepare", engine.prepare());
    }
    if (message.kind === "stop") return background.stop(message.job);
    const { id } = message;
    weights = message.weights ?? weights;
    if (message.kind === "sweep") return background.start("sweep", sweep(id, weights));
    if (message.kind === "chance") {
      return background.start("chance", chance(id, weights, message.bandwidth));
    }
    try {
      if (!("request" in message)) {
        const grown = engine.similar(weights, message.bandwidth);
        post({ id, result: grown }, [grown.buffer]);
      } else if (message.kind === "frame") {
        const frame = engine.frame({ ...message.request, weights });
        const shown = [frame.x, frame.y, frame.colorVector];
        post(
          { id, result: frame },
          shown.flatMap((vector) => vector?.values.buffer ?? []),
        );
      } else {
        const table = engine.table({ ...message.request, weights });
        post(
          { id, result: table },
          table.map((vector) => vector.buffer),
        );
      }
    } catch (error) {
      fail(id, error);
    }
  };
}
