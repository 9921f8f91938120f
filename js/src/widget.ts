// The entry point in a notebook: connects an anywidget model to a session and its views.
import type { AnyModel } from "@anywidget/types";
import { h } from "./controls/dom";
import { Scheduler } from "./state/scheduler";
import { mount } from "./views/app";
import { Connection } from "./wire/connection";
import { followPictureUpdates, isRestored, kernelGone } from "./wire/host";
import { liveWidget, type Show } from "./wire/live-widget";
import {
  GONE,
  notice,
  noticeForPicture,
  pictureHider,
  pictureSelector,
  RUN_AGAIN,
  whenAborted,
} from "./wire/presence";

const WAITING =
  "The explorer has not heard from Python. If a cell is running, it starts when that ends. " +
  "If not, run this cell again, or use explorer.embed(), which needs no connection.";
const WAITING_MS = 1500;
const KEEP_VIEW =
  "To keep this view, use Copy as Python in the Export menu. Then run the cell again.";
/** Each of these can end a gesture, run a cell, or take the focus to where cells are run. */
const FLUSH_EVENTS = ["keydown", "keyup", "pointerdown", "pointerup", "click", "change", "blur"];
/** A key's change is sent after its picture is painted, so that Python does not slow the solve. */
const KEY_FLUSH_MS = 50;

/** One explorer and all its views. The worker lives for as long as any view is in the page. */
class Explorer {
  private readonly connection: Connection;
  private readonly gone: AbortSignal;
  private views = 0;
  private running: { scheduler: Scheduler; stop: AbortController } | null = null;

  constructor(
    private readonly model: AnyModel,
    closed: AbortSignal,
  ) {
    this.connection = new Connection(model);
    followPictureUpdates(model, closed);
    this.gone = kernelGone(model, closed);
    whenAborted(this.gone, closed, () => this.connection.disconnect());
  }

  readonly show: Show = (element, signal, fail) => {
    const { connection, model, gone } = this;
    const { session } = connection;
    this.views++;
    signal.addEventListener("abort", () => {
      if (--this.views > 0) return;
      this.running?.stop.abort();
      this.running = null;
      connection.setDisplayed(false);
    });
    this.running ??= this.start();
    const { scheduler } = this.running;

    let mounted: AbortController | null = null;
    const draw = () => {
      mounted?.abort();
      mounted = new AbortController();
      const host = h("div");
      const warning = gone.aborted ? [notice(`${GONE} ${KEEP_VIEW}`)] : [];
      element.replaceChildren(pictureHider(model), ...warning, host);
      try {
        mount(host, session, scheduler, mounted.signal);
      } catch (error) {
        fail(error);
      }
    };
    const explainWait = async () => {
      if (mounted) return;
      element.replaceChildren(noticeForPicture(model, WAITING));
      const hasKernel = !gone.aborted && !(await isRestored(model));
      if (hasKernel || mounted || signal.aborted) return;
      // The last picture, where there is one, already says what to do.
      const hasPicture = document.querySelector(pictureSelector(model));
      element.replaceChildren(hasPicture ? "" : notice(RUN_AGAIN));
    };
    const timer = setTimeout(explainWait, WAITING_MS);
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      mounted?.abort();
    });
    // The view is drawn again with the notice, and without the controls that need Python.
    gone.addEventListener("abort", () => (mounted ? draw() : explainWait()), { signal });
    // If the last message was lost, nothing else would start a check.
    element.addEventListener("pointerenter", () => connection.checkWhenIdle(), { signal });
    session.watch(["graph", "notice"], signal, () => {
      const { graph, notice: failure } = session.state;
      if (mounted) return;
      if (graph) draw();
      else if (failure && !gone.aborted) fail(failure);
    });
  };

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

export default liveWidget("explorer", (model, closed) => new Explorer(model, closed).show);
