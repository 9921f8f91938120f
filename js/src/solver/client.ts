/** The page's side of the messages in protocol.ts. */
import { LookAhead } from "./look-ahead";
import type { Result, SweepColumn, Task, WorkerReply, WorkerRequest } from "./protocol";
import type { Basis, ChanceBand, Frame, FrameRequest, Solver, TakeColumn } from "./types";

interface Waiting<Value> {
  resolve(value: Value): void;
  reject(error: Error): void;
}

interface Pending extends Waiting<Result | null> {
  kind: Task["kind"];
}

/** Solves in a worker, so the page stays live. `basis.vectors` is transferred to it. */
export class WorkerSolver implements Solver {
  private readonly url: string;
  private readonly worker: Worker;
  private readonly lookAhead: LookAhead;
  private readonly pending = new Map<number, Pending>();
  /** The latest frame that was asked for while another was being solved. */
  private queued: (Waiting<Frame | null> & { request: FrameRequest }) | null = null;
  private sentWeights: Float64Array | null = null;
  private lastId = 0;
  private failure: Error | null = null;
  private closed = false;

  constructor(basis: Basis, workerSource: string) {
    // A classic script from a Blob also starts on file://, where a module worker does not.
    this.url = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
    this.worker = new Worker(this.url);
    this.worker.onmessage = (event: MessageEvent<WorkerReply>) => this.receive(event.data);
    this.worker.onerror = (event) => this.fail(event.message || "it could not be started");
    this.worker.onmessageerror = () => this.fail("its answer could not be read");
    const cuts = basis.focus?.bandwidths ?? basis.tieEnds;
    this.lookAhead = new LookAhead(cuts, (request) => this.enqueue(request));
    const { vectors } = basis;
    const own = vectors.byteLength === vectors.buffer.byteLength ? vectors : vectors.slice();
    // Posting a typed array clones its whole buffer, so these views are copied first.
    const { values, degrees, components, edges } = basis;
    const small = {
      values: values.slice(),
      degrees: degrees.slice(),
      components: components.slice(),
      edges: {
        ...edges,
        starts: edges.starts.slice(),
        targets: edges.targets.slice(),
        strengths: edges.strengths.slice(),
      },
      focus: basis.focus && { ...basis.focus, rows: basis.focus.rows.slice() },
    };
    this.post({ kind: "start", basis: { ...basis, ...small, vectors: own } }, [own.buffer]);
  }

  frame(request: FrameRequest): Promise<Frame | null> {
    return this.closed || this.failure ? this.enqueue(request) : this.lookAhead.frame(request);
  }

  async table({ weights, ...request }: FrameRequest): Promise<Float64Array[]> {
    const table = await this.ask<Float64Array[]>({ kind: "table", request }, weights);
    if (!table) throw new Error("The view was closed.");
    return table;
  }

  sweep(weights: Float64Array, bandwidths: number[], take: TakeColumn): () => void {
    this.cancel(this.idOf("sweep"));
    const id = this.send<SweepColumn>({ kind: "sweep", bandwidths }, weights, {
      resolve: (column) => column && take(column.bandwidth, column.mu),
      // Ignored: the frame for this selection fails in the same way, and reports the cause.
      reject: () => {},
    });
    return () => this.cancel(id);
  }

  chance(weights: Float64Array, bandwidth: number, stop?: AbortSignal): Promise<ChanceBand | null> {
    this.cancel(this.idOf("chance"));
    return this.ask({ kind: "chance", bandwidth }, weights, stop);
  }

  similar(weights: Float64Array, bandwidth: number): Promise<Float64Array | null> {
    return this.ask({ kind: "similar", bandwidth }, weights);
  }

  /** Requests that are still awaited give null. */
  close(): void {
    this.closed = true;
    this.release((pending) => pending.resolve(null));
  }

  private fail(reason: string): void {
    const failure = new Error(`The solver's worker stopped: ${reason}.`);
    this.failure = failure;
    this.release((pending) => pending.reject(failure));
  }

  private release(finish: (pending: Pending) => void): void {
    this.worker.terminate();
    URL.revokeObjectURL(this.url);
    this.pending.forEach(finish);
    this.pending.clear();
    this.sendQueued();
  }

  /** The id of the pending task of this kind, or 0 if there is none. */
  private idOf(kind: Task["kind"]): number {
    return [...this.pending].find(([, pending]) => pending.kind === kind)?.[0] ?? 0;
  }

  private cancel(id: number): void {
    const pending = this.pending.get(id);
    if (!pending) return;
    this.pending.delete(id);
    this.post({ kind: "stop", job: pending.kind });
    pending.resolve(null);
  }

  private ask<Value extends Result>(task: Task, weights: Float64Array, stop?: AbortSignal) {
    return new Promise<Value | null>((resolve, reject) => {
      const id = this.send<Value>(task, weights, { resolve, reject });
      stop?.addEventListener("abort", () => this.cancel(id));
    });
  }

  /** A frame that is being solved is still delivered, or nothing would be painted during a drag. */
  private enqueue(request: FrameRequest): Promise<Frame | null> {
    return new Promise((resolve, reject) => {
      this.queued?.resolve(null);
      this.queued = { request, resolve, reject };
      this.sendQueued();
    });
  }

  private sendQueued(): void {
    const { queued } = this;
    if (!queued || this.idOf("frame")) return;
    this.queued = null;
    const { weights, ...request } = queued.request;
    this.send<Frame>({ kind: "frame", request }, weights, queued);
  }

  private send<Value extends Result>(
    task: Task,
    weights: Float64Array,
    { resolve, reject }: Waiting<Value | null>,
  ): number {
    const id = ++this.lastId;
    if (this.closed) resolve(null);
    else if (this.failure) reject(this.failure);
    else {
      this.pending.set(id, { kind: task.kind, resolve, reject });
      const newWeights = weights === this.sentWeights ? null : weights.slice();
      this.sentWeights = weights;
      this.post({ ...task, id, weights: newWeights }, newWeights ? [newWeights.buffer] : []);
    }
    return id;
  }

  private post(message: WorkerRequest, transfer: Transferable[] = []): void {
    this.worker.postMessage(message, transfer);
  }

  private receive(answer: WorkerReply): void {
    const pending = this.pending.get(answer.id);
    if (!pending) return;
    if (pending.kind !== "sweep") this.pending.delete(answer.id);
    // The worker starts on the next frame while this one is painted.
    this.sendQueued();
    if ("error" in answer) pending.reject(new Error(answer.error));
    else pending.resolve(answer.result);
  }
}
