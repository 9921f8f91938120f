import { Engine } from "./engine";
import type { Answer, Order } from "./protocol";
import { Background, type Steps } from "./steps";

type Post = (answer: Answer, transfer: ArrayBufferLike[]) => void;

/** The worker's side of the protocol: returns the function that takes each order. */
export function serve(post: Post): (order: Order) => void {
  const background = new Background();
  let engine: Engine;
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

  return (order) => {
    if (order.kind === "start") {
      engine = new Engine(order.basis);
      return background.start("prepare", engine.prepare());
    }
    if (order.kind === "stop sweep") return background.stop("sweep");
    const { id } = order;
    weights = order.weights ?? weights;
    if (order.kind === "sweep") return background.start("sweep", sweep(id, weights));
    if (order.kind === "chance") {
      return background.start("chance", chance(id, weights, order.bandwidth));
    }
    try {
      if (order.kind === "frame") {
        const frame = engine.frame({ ...order.request, weights });
        const shown = [frame.x, frame.y, frame.shade];
        post(
          { id, result: frame },
          shown.flatMap((vector) => vector?.values.buffer ?? []),
        );
      } else {
        const table = engine.table({ ...order.request, weights });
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
