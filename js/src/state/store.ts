interface Watcher<State> {
  keys: (keyof State)[];
  run: () => void;
}

/** State that views subscribe to by key, so that they know nothing of each other. */
export class Store<State extends object> {
  private readonly watchers = new Set<Watcher<State>>();

  constructor(public state: Readonly<State>) {}

  set(patch: Partial<State>): void {
    const keys = Object.keys(patch) as (keyof State)[];
    const changed = keys.filter((key) => patch[key] !== this.state[key]);
    if (changed.length === 0) return;
    this.state = { ...this.state, ...patch };
    for (const watcher of [...this.watchers]) {
      if (watcher.keys.some((key) => changed.includes(key))) watcher.run();
    }
  }

  /** Run now, and whenever one of the keys changes, until the signal aborts. */
  watch(keys: (keyof State)[], signal: AbortSignal, run: () => void): void {
    const watcher = { keys, run };
    this.watchers.add(watcher);
    signal.addEventListener("abort", () => this.watchers.delete(watcher));
    run();
  }
}

export function pick<T, Key extends keyof T>(source: T, keys: readonly Key[]): Pick<T, Key> {
  return Object.fromEntries(keys.map((key) => [key, source[key]])) as Pick<T, Key>;
}

/** The function with its last result cached. Arguments are compared by identity. */
export function memoized<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  let last: { args: Args; result: Result } | undefined;
  return (...args) => {
    if (!last || args.some((arg, i) => arg !== last?.args[i])) {
      last = { args, result: compute(...args) };
    }
    return last.result;
  };
}

/** The function with its result cached for each object, for as long as that object lives. */
export function memoizedPerObject<Key extends object, Result>(
  compute: (key: Key) => Result,
): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}
