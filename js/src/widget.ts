// The entry point in a notebook: connects an anywidget model to a session and its views.
import type { AnyModel, AnyWidget } from "@anywidget/types";
import { h } from "./controls/dom";
import { Scheduler } from "./state/scheduler";
import { mount } from "./views/app";
import { Connection } from "./wire/connection";
import { followPictureUpdates, kernelGone } from "./wire/host";
import { GONE, notice, pictureHider, pictureSelector, whenAborted } from "./wire/presence";

const WAITING = "Waiting for Python. If the kernel is not running, run the cell.";
const WAITING_MS = 1500;
const KEEP_VIEW =
  "To keep this view, use Copy as Python in the Export menu. Then run the cell again.";
/** Each of these can end a gesture, run a cell, or take the focus to where cells are run. */
const FLUSH_EVENTS = ["keydown", "keyup", "pointerdown", "pointerup", "click", "change", "blur"];
/** A key's change is sent after its picture is painted, so that Python does not slow the solve. */
const KEY_FLUSH_MS = 50;

/** One explorer and all its views. The worker lives for as long as any view does. */
class Explorer {
  private readonly connection: Connection;
  private readonly gone: AbortSignal;
  private views = 0;
  private running: { scheduler: Scheduler; stop: AbortController } | null = null;

  constructor(
    private readonly model: AnyModel,
    closed: AbortSignal,
  ) {
    this.connection = new Connection(model, closed);
    followPictureUpdates(model, closed);
    this.gone = kernelGone(model, closed);
    whenAborted(this.gone, closed, () => this.connection.disconnect());
  }

  /** Show the explorer in an element, until the signal aborts. */
  show(element: HTMLElement, signal: AbortSignal): void {
    const { connection, model } = this;
    const { session } = connection;
    this.views++;
    this.running ??= this.start();
    const { scheduler } = this.running;

    let mounted: AbortController | null = null;
    const draw = () => {
      mounted?.abort();
      mounted = new AbortController();
      const host = h("div");
      const warning = this.gone.aborted ? [notice(`${GONE} ${KEEP_VIEW}`)] : [];
      element.replaceChildren(pictureHider(model), ...warning, host);
      mount(host, session, scheduler, mounted.signal);
    };
    const timer = setTimeout(() => {
      // The last picture, where there is one, already says what to do.
      if (!mounted && !document.querySelector(pictureSelector(model))) element.append(WAITING);
    }, WAITING_MS);
    session.watch(["graph"], signal, () => session.state.graph && !mounted && draw());
    // The view is drawn again with the notice, and without the controls that need Python.
    this.gone.addEventListener("abort", () => mounted && draw(), { signal });
    // If the last message was lost, nothing else would start a check.
    element.addEventListener("pointerenter", () => connection.checkWhenIdle(), { signal });

    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      mounted?.abort();
      element.replaceChildren();
      if (--this.views > 0) return;
      this.running?.stop.abort();
      this.running = null;
      connection.setDisplayed(false);
    });
  }

  private start(): { scheduler: Scheduler; stop: AbortController } {
    const { connection } = this;
    const stop = new AbortController();
    // Flush before the event's handlers, which may run a cell, and after, for any change they make.
    const flush = (event: Event) => {
      if ((event as KeyboardEvent).repeat) return;
      if (event.type !== "keyup") connection.flush();
      setTimeout(() => connection.flush(), event.type.startsWith("key") ? KEY_FLUSH_MS : 0);
    };
    for (const type of FLUSH_EVENTS) {
      window.addEventListener(type, flush, { capture: true, signal: stop.signal });
    }
    connection.setDisplayed(true);
    return { stop, scheduler: new Scheduler(connection.session, stop.signal) };
  }
}

const widget: AnyWidget = () => {
  let explorer: Explorer;
  const closed = new AbortController();
  return {
    initialize({ model }) {
      explorer = new Explorer(model, closed.signal);
      return () => closed.abort();
    },
    render({ el }) {
      const removed = new AbortController();
      whenAborted(closed.signal, removed.signal, () => removed.abort());
      explorer.show(el, removed.signal);
      return () => removed.abort();
    },
  };
};

export default widget;
