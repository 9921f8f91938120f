/** Work that pauses now and then, so that a frame can be solved in between. */
export type Steps<Result> = Generator<void, Result, void>;

const SLICE_MS = 4;

/** Do all of the work now. */
export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Runs named jobs in turn, a few milliseconds at a time, with the event loop free in between. */
export class Background {
  private readonly jobs = new Map<string, Steps<void>>();
  private pending = false;

  /** Replaces any job of that name. */
  start(name: string, steps: Steps<void>): void {
    this.jobs.set(name, steps);
    this.soon();
  }

  stop(name: string): void {
    this.jobs.delete(name);
  }

  /** Resumes on a message, because browsers delay each of a chain of timers by 4 ms. */
  private soon(): void {
    if (this.pending) return;
    this.pending = true;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      this.slice();
    };
    port2.postMessage(null);
  }

  private slice(): void {
    this.pending = false;
    const [next] = this.jobs;
    if (!next) return;
    const [name, steps] = next;
    this.jobs.delete(name);
    const deadline = performance.now() + SLICE_MS;
    let done = false;
    while (!done && performance.now() < deadline) done = steps.next().done === true;
    if (!done) this.jobs.set(name, steps);
    if (this.jobs.size) this.soon();
  }
}
