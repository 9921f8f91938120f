import type { AnyModel } from "@anywidget/types";
import type { Kernel } from "../state/session";
import type { Settings } from "../state/settings";
import { pack, unpack } from "./arrays";
import { encodeSettings } from "./decode";

/** A drag is told to Python this often. Its end is told at once. */
const REPORT_MS = 150;

export interface Reply {
  id: string;
  answer?: unknown;
  error?: string;
}

/** Python, reached through an anywidget model. */
export class ModelKernel implements Kernel {
  /** True while our own changes go into the model, which announces them like Python's. */
  reporting = false;
  private unsent: Partial<Settings> = {};
  private timer = 0;
  private readonly waiting = new Map<string, (reply: Reply, buffers: DataView[]) => void>();

  constructor(private readonly model: AnyModel) {}

  report(change: Partial<Settings>): void {
    Object.assign(this.unsent, change);
    this.timer ||= window.setTimeout(() => this.flush(), REPORT_MS);
  }

  /** Python has set this since, so what we were about to say is out of date. */
  forget(name: keyof Settings): void {
    delete this.unsent[name];
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = 0;
    const encoded = encodeSettings(this.unsent);
    // Python counts the turns that it sets, and drops one of ours that had not heard of the last.
    if (this.unsent.turn) encoded.turn = [...this.unsent.turn, this.model.get("turn")[2]];
    const changes = Object.entries(encoded);
    this.unsent = {};
    if (changes.length === 0) return;
    this.reporting = true;
    for (const [name, value] of changes) this.model.set(name, value);
    this.reporting = false;
    this.model.save_changes();
  }

  ask<Answer>(question: string, details: object): Promise<Answer> {
    // Every browser tab on this kernel hears each reply, so the ids must not collide.
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const buffers: ArrayBuffer[] = [];
    const message = { id, question, details: pack(details, buffers) };
    try {
      this.model.send(message, undefined, buffers);
    } catch (cause) {
      throw new Error("This view has lost its kernel. Run the cell again.", { cause });
    }
    return new Promise((resolve, reject) => {
      this.waiting.set(id, ({ answer, error }, received) => {
        if (error) reject(new Error(error));
        else resolve(unpack(answer, received));
      });
    });
  }

  settle(reply: Reply, buffers: DataView[]): void {
    this.waiting.get(reply.id)?.(reply, buffers);
    this.waiting.delete(reply.id);
  }
}
