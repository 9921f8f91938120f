/** The worker's side of the messages in protocol.ts. */
import { roundUp } from "./bandwidth";
import { BranchFrames } from "./branch-frames";
import { type AnyEngine, engineFor } from "./focused";
import type { Result, Task, WorkerReply, WorkerRequest } from "./protocol";
import { Background, finish, type Steps } from "./steps";

type Post = (answer: WorkerReply, transfer: ArrayBufferLike[]) => void;

/** Returns the function that takes each request. */
export function serve(post: Post): (message: WorkerRequest) => void {
  const background = new Background();
  let engine: AnyEngine;
  let frames: BranchFrames;
  let latestWeights: Float64Array;

  /** The cut of this basis for a W, which for a layer is the sum's. */
  function own(bandwidth: number): number {
    const { focus, tieEnds, widening = 0 } = frames.basis;
    return roundUp(focus?.bandwidths ?? tieEnds, bandwidth + widening);
  }

  function* answer(id: number, task: Task, weights: Float64Array): Steps<void> {
    const reply = (result: Result) => post({ id, result }, largeBuffers(result));
    try {
      if ("request" in task) {
        const { bandwidth } = task.request;
        const request = { ...task.request, weights, bandwidth: bandwidth && own(bandwidth) };
        reply(task.kind === "frame" ? frames.frame(request) : engine.table(request));
      } else if (task.kind === "similar") reply(engine.similar(weights, own(task.bandwidth)));
      else if (task.kind === "chance") reply(yield* engine.chance(weights, own(task.bandwidth)));
      else {
        const cuts = task.bandwidths.map(own);
        yield* engine.sweep(weights, [...new Set(cuts)], (cut, mu) => {
          for (const bandwidth of task.bandwidths.filter((_, at) => cuts[at] === cut))
            post({ id, result: { bandwidth, mu } }, []);
        });
      }
    } catch (error) {
      post({ id, error: error instanceof Error ? error.message : String(error) }, []);
    }
  }

  return (message) => {
    if (message.kind === "start") {
      engine = engineFor(message.basis);
      frames = new BranchFrames(message.basis, engine);
      return;
    }
    if (message.kind === "stop") return background.stop(message.job);
    latestWeights = message.weights ?? latestWeights;
    const steps = answer(message.id, message, latestWeights);
    const isSlow = message.kind === "sweep" || message.kind === "chance";
    return isSlow ? background.start(message.kind, steps) : finish(steps);
  };
}

/** Arrays with a value for each node are transferred, which saves copying them. */
function largeBuffers(result: Result): ArrayBufferLike[] {
  if (result instanceof Float64Array) return [result.buffer];
  if (Array.isArray(result)) return result.map((vector) => vector.buffer);
  if (!("x" in result)) return [];
  const vectors = [result.x, result.y, result.colorVector].map((vector) => vector?.values);
  const arrays = [...vectors, ...Object.values(result.branches ?? {})];
  return arrays.filter(ArrayBuffer.isView).map((array) => (array as Float32Array).buffer);
}
