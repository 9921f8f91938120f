import type { Session } from "../state/session";
import type { Settings } from "../state/settings";
import { encodeSettings } from "./settings";

type Name = keyof Settings;

/** During a gesture, changes are sent at most this often, and only after the last one's reply. */
const REPORT_MS = 150;
/** A gesture with no event for its end, such as a scroll, has ended after this pause. */
const PAUSE_MS = 400;

function sameValue(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  if (a instanceof Float64Array && b instanceof Float64Array) {
    return a.length === b.length && a.every((value, i) => value === b[i]);
  }
  const others = new Map(Object.entries(b));
  const entries = Object.entries(a);
  return entries.length === others.size && entries.every(([k, v]) => sameValue(v, others.get(k)));
}

/**
 * Keeps the session's settings and Python's in agreement. A setting shows the user's value until
 * Python has replied to that change, and Python's value at all other times.
 */
export class Changes {
  private readonly inPython = new Map<Name, unknown>();
  private readonly onScreen = new Map<Name, unknown>();
  /** For each setting that awaits a reply, the number of the change that holds its value. */
  private readonly unanswered = new Map<Name, number>();
  private sent = 0;
  /** How many changes have no reply yet. */
  private awaited = 0;
  private turnsSet = 0;
  private timer = 0;
  private reportedAt = 0;

  constructor(
    private readonly session: Session,
    private readonly send: (details: object) => Promise<unknown>,
  ) {}

  /** How many changes have been sent. */
  get count(): number {
    return this.sent;
  }

  report(change: Partial<Settings>): void {
    for (const [name, value] of Object.entries(change) as [Name, unknown][]) {
      this.onScreen.set(name, value);
      this.unanswered.set(name, this.sent + 1);
    }
    this.reportedAt = performance.now();
    this.timer ||= window.setTimeout(() => this.flushWhenDue(), REPORT_MS);
  }

  /** Put the user's changes in the kernel's queue, ahead of any cell that is run from now on. */
  flush(): void {
    clearTimeout(this.timer);
    this.timer = 0;
    if (![...this.unanswered.values()].includes(this.sent + 1)) return;
    const number = ++this.sent;
    const values = [...this.unanswered.keys()].map((name) => [name, this.onScreen.get(name)]);
    const settings = encodeSettings(Object.fromEntries(values));
    const numbers = Object.fromEntries(this.unanswered);
    this.awaited++;
    let wasRefused = false;
    this.send({ number, settings, numbers, turnsSet: this.turnsSet })
      .catch((error) => {
        wasRefused = true;
        this.session.fail(error);
      })
      .then(() => {
        this.awaited--;
        for (const [name, at] of this.unanswered) if (at <= number) this.unanswered.delete(name);
        this.showPythonsValues(wasRefused);
      });
  }

  /** Take Python's settings. `turnsSet` counts the turns that a cell has set. */
  receive(settings: Partial<Settings>, turnsSet: number): void {
    for (const [name, value] of Object.entries(settings)) this.inPython.set(name as Name, value);
    if (turnsSet !== this.turnsSet) {
      // A cell has set the turn. Python ignores any that the browser sent before this, so drop it.
      this.turnsSet = turnsSet;
      this.unanswered.delete("turn");
      this.onScreen.delete("turn");
    }
    this.showPythonsValues();
  }

  private flushWhenDue(): void {
    if (this.awaited === 0 || performance.now() - this.reportedAt > PAUSE_MS) this.flush();
    else this.timer = window.setTimeout(() => this.flushWhenDue(), REPORT_MS);
  }

  private showPythonsValues(wasRefused = false): void {
    const differing = [...this.inPython].filter(([name, value]) => {
      return !this.unanswered.has(name) && !sameValue(value, this.onScreen.get(name));
    });
    for (const [name, value] of differing) this.onScreen.set(name, value);
    if (!differing.length || !this.session.kernel) return;
    if (wasRefused) this.session.revert(Object.fromEntries(differing));
    else this.session.receiveSettings(Object.fromEntries(differing));
  }
}
