// The entry point in a notebook: connects an anywidget model to a session and its views.
import type { AnyModel, AnyWidget } from "@anywidget/types";
import { h } from "./controls/dom";
import { Session, type State } from "./state/session";
import { SETTING_NAMES, type Settings } from "./state/settings";
import { Solving } from "./state/solving";
import { mount } from "./views/app";
import { decodePart, decodeSettings, type WirePart } from "./wire/decode";
import { ModelKernel, type Reply } from "./wire/kernel";

type Message =
  | { type: "begin" }
  | ({ type: "part" } & WirePart)
  | ({ type: "reply" } & Reply)
  | { type: "work"; work: State["work"] }
  | { type: "refusal"; error: string };

/** Python sends the graph unasked, so that a busy kernel does not hold up the view. */
const UNASKED_MS = 300;
const STILL_MS = 1500;

class Connection {
  readonly session: Session;
  private readonly kernel: ModelKernel;
  private begun = false;
  private views = 0;
  private running: { solving: Solving; stop: AbortController } | null = null;

  constructor(private readonly model: AnyModel) {
    const read = (names: string[]) => {
      return decodeSettings(Object.fromEntries(names.map((name) => [name, model.get(name)])));
    };
    this.kernel = new ModelKernel(model);
    this.session = new Session(read(SETTING_NAMES) as Settings, this.kernel);
    const changed = new Set<string>();
    // Settings that Python changed together are taken together.
    const follow = () => {
      const names = [...changed];
      changed.clear();
      if (names.length) this.session.follow(read(names));
    };
    for (const name of SETTING_NAMES) {
      model.on(`change:${name}`, () => {
        if (this.kernel.reporting) return;
        this.kernel.forget(name);
        changed.add(name);
        queueMicrotask(follow);
      });
    }
    model.on("msg:custom", (message: Message, buffers: DataView[]) => this.hear(message, buffers));
  }

  /** Show the explorer in an element. The worker lives for as long as any view does. */
  show(element: HTMLElement, signal: AbortSignal): void {
    const { session } = this;
    this.views++;
    if (!this.running) {
      const stop = new AbortController();
      this.running = { stop, solving: new Solving(session, stop.signal) };
    }
    const { solving, stop } = this.running;
    const timers = [
      // After a reload of the page, what Python sent is gone. And in a host without IPython, a
      // large graph's basis waits to be asked for.
      setTimeout(
        () => session.basis || this.kernel.ask("parts", { begun: this.begun }),
        UNASKED_MS,
      ),
      setTimeout(() => session.state.graph || this.showStill(element), STILL_MS),
    ];
    session.watch(["graph"], signal, () => {
      if (session.state.graph && !element.querySelector(".slepwidget")) {
        mount(element, session, solving, signal);
      }
    });
    signal.addEventListener("abort", () => {
      timers.forEach(clearTimeout);
      element.replaceChildren();
      if (--this.views > 0) return;
      stop.abort();
      this.running = null;
    });
  }

  /** A notebook that is shown from its saved state has no kernel to answer. */
  private showStill(element: HTMLElement): void {
    const src = this.model.get("_still");
    const alt = "A still picture of the explorer. Run the cell to bring it to life.";
    element.replaceChildren(
      src ? h("img", { src, alt, style: "max-width: 100%" }) : "Waiting for Python…",
    );
  }

  private hear(message: Message, buffers: DataView[]): void {
    if (message.type === "begin") this.begun = true;
    else if (message.type === "part") this.session.receive(decodePart(message, buffers));
    else if (message.type === "reply") this.kernel.settle(message, buffers);
    else if (message.type === "work") this.session.set({ work: message.work });
    else if (message.type === "refusal") this.session.fail(message.error);
  }
}

const widget: AnyWidget = () => {
  let connection: Connection;
  const closed = new AbortController();
  return {
    initialize({ model }) {
      connection = new Connection(model);
      return () => closed.abort();
    },
    render({ el }) {
      const removed = new AbortController();
      connection.show(el, AbortSignal.any([removed.signal, closed.signal]));
      return () => removed.abort();
    },
  };
};

export default widget;
