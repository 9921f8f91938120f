/** Work that pauses now and then, so that a frame can go ahead of it. */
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
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** Replaces any job of that name. */
  start(name: string, steps: Steps<void>): void {
    this.jobs.set(name, steps);
    this.timer ??= setTimeout(() => this.slice());
  }

  stop(name: string): void {
    this.jobs.delete(name);
  }

  private slice(): void {
    this.timer = undefined;
    const [next] = this.jobs;
    if (!next) return;
    const [name, steps] = next;
    this.jobs.delete(name);
    const deadline = performance.now() + SLICE_MS;
    let done = false;
    while (!done && performance.now() < deadline) done = steps.next().done === true;
    if (!done) this.jobs.set(name, steps);
    if (this.jobs.size) this.timer ??= setTimeout(() => this.slice());
  }
}
