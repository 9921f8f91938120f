// The browser's end of slepwidget/widget/scene_widget.py. docs/architecture.md has the protocol.
import type { AnyModel } from "@anywidget/types";
import { LAYER_KEYS } from "../state/layers";
import { type Kernel, Session, type State } from "../state/session";
import type { Settings } from "../state/settings";
import { pick } from "../state/store";
import { unpack } from "./arrays";
import { Changes } from "./changes";
import { type PieceHeader, Receiver } from "./channel";
import { sendInOrder } from "./host";
import { decodePart, type PackedPart } from "./parts";
import { IDLE_MS, RUN_AGAIN } from "./presence";
import { type Reply, Requests } from "./requests";
import { decodeSettings } from "./settings";

type UpdatePart = { key: string; version: number } & (
  | PackedPart
  | { kind: "settings"; body: object }
);

type Message =
  | { type: "update"; parts: UpdatePart[]; turnsSet: number }
  | ({ type: "reply" } & Reply)
  | { type: "work"; work: State["work"] };

/** A check is a `versions` request. With no reply it is repeated, after a wait that doubles. */
const RETRY_MS = 2000;

/** Connects a session to Python, and repairs it when messages are missed. */
export class Connection implements Kernel {
  readonly session = new Session(this);
  private readonly receiver = new Receiver<Message>();
  private readonly requests: Requests;
  private readonly changes: Changes;
  private readonly versions = new Map<string, number>();
  private displayed = false;
  private timer = 0;
  /** The check whose reply is awaited. */
  private openCheck: Promise<unknown> | null = null;
  /** How many checks in a row have had no reply, and how many have left a request waiting. */
  private retries = 0;
  private repairs = 0;

  constructor(private readonly model: AnyModel) {
    this.requests = new Requests((piece) => sendInOrder(model, piece));
    this.changes = new Changes(this.session, (details) => this.request("change", details));
    model.on("msg:custom", (header: PieceHeader & { type: string }, [piece]) => {
      // Every tab gets every reply. If replies started checks, two tabs would never stop checking.
      if (header.type !== "reply") this.checkWhenIdle();
      try {
        const received = this.receiver.take(header, piece);
        if (received) this.handle(received.message, received.data);
      } catch (error) {
        console.error(error);
        this.session.fail(error);
      }
    });
  }

  report(change: Partial<Settings>): void {
    this.changes.report(change);
  }

  flush(): void {
    this.changes.flush();
  }

  ask<Answer>(question: string, details: object): Promise<Answer> {
    return this.request(question, details);
  }

  /** Checks are made only while a view is displayed. */
  setDisplayed(displayed: boolean): void {
    this.displayed = displayed;
    this.openCheck = null;
    clearTimeout(this.timer);
    this.checkWhenIdle();
  }

  /** Once messages pause, ask Python what should have arrived. */
  checkWhenIdle(): void {
    if (!this.openCheck) this.checkAfter(IDLE_MS * 2 ** this.repairs);
  }

  /** Go on without Python. If the lens needs Python, go back to the lens that is on screen. */
  disconnect(): void {
    const { session } = this;
    session.kernel = null;
    this.requests.close(new Error(RUN_AGAIN));
    const { shown } = session.state;
    if (shown && !session.isShown)
      session.receiveSettings({ ...shown.request, ...pick(shown, LAYER_KEYS) });
    session.set({ work: null });
  }

  private request<Answer>(question: string, details: object): Promise<Answer> {
    this.checkWhenIdle();
    return this.requests.ask(question, details);
  }

  private handle(message: Message, data: Uint8Array): void {
    if (message.type === "reply") this.requests.settle(message, data);
    else if (message.type === "work") this.session.set({ work: message.work });
    else {
      const settings = {};
      const parts = [];
      for (const part of message.parts) {
        this.versions.set(part.key, part.version);
        if (part.kind === "settings") Object.assign(settings, unpack(part.body, data));
        else parts.push(decodePart(part, data));
      }
      this.changes.receive(decodeSettings(settings), message.turnsSet);
      this.session.receive(parts);
    }
  }

  private checkAfter(delay: number): void {
    clearTimeout(this.timer);
    if (this.displayed) this.timer = window.setTimeout(() => this.check(), delay);
  }

  /** Messages arrive in order, so what is missing when the reply comes has been lost. */
  private async check(): Promise<void> {
    if (!this.session.kernel) return;
    const check = this.requests.ask<Record<string, number>>("versions", {});
    this.openCheck = check;
    this.checkAfter(RETRY_MS * 2 ** this.retries++);
    const versions = await check.catch((error) => this.session.kernel && this.session.fail(error));
    if (!versions || check !== this.openCheck) return;
    const keys = Object.keys(versions).filter((key) => versions[key] !== this.versions.get(key));
    if (keys.length) {
      this.requests.ask("parts", { keys }).catch((error) => this.session.fail(error));
    }
    clearTimeout(this.timer);
    this.openCheck = null;
    this.retries = 0;
    this.repairs = this.requests.anyWaiting ? this.repairs + 1 : 0;
    if (this.repairs) return this.checkWhenIdle();
    this.session.set({ work: null });
    // marimo reruns the cells that use a widget only when a synced trait changes.
    this.model.set("_last_change", this.changes.count);
    this.model.save_changes();
  }
}
