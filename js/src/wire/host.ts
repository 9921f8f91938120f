// What a host may offer beyond anywidget's model. None of it is needed: whatever is missing,
// different or throws is done without.
import type { AnyModel } from "@anywidget/types";

interface Signal<Value> {
  connect(listener: (sender: unknown, value: Value) => void): void;
  disconnect(listener: (sender: unknown, value: Value) => void): void;
}

type Bundle = Record<string, unknown>;

interface KernelMessage {
  header: { msg_type: string };
  content: { data?: Bundle; transient?: { display_id?: string } };
}

interface Cell {
  outputs?: {
    length: number;
    get(index: number): { data: Bundle };
    set(index: number, output: object): void;
  };
}

/** The part of JupyterLab's `IKernelConnection` that is used here. VS Code has some of it. */
interface Kernel {
  clientId: string;
  username: string;
  supportsSubshells?: boolean;
  commsOverSubshells?: string;
  statusChanged: Signal<string>;
  iopubMessage: Signal<KernelMessage>;
  disposed: Signal<void>;
  sendShellMessage(message: object): { onIOPub: (message: KernelMessage) => void };
}

/** The ipywidgets model behind anywidget's. */
interface WidgetModel {
  comm?: { on_msg(take: (message: object) => void): void; send(data: object): void };
  comm_live?: boolean;
  _handle_comm_msg(message: object): Promise<void>;
}

interface Manager {
  kernel?: Kernel | null;
  get_model?(id: string): Promise<WidgetModel>;
  context?: { model?: { cells?: Iterable<Cell> } };
  callbacks?(): { iopub?: { output?(message: KernelMessage): void } };
}

const GONE_STATUSES = ["restarting", "autorestarting", "dead"];
const OUTPUT_TYPES = ["stream", "error", "display_data"];

function doWithout(error: unknown): undefined {
  console.debug("slepwidget does without a feature of this host:", error);
}

/** The only way to the host. Gives undefined if `use` throws or, for a promise, rejects. */
function withHost<Result>(model: AnyModel, use: (manager: Manager) => Result): Result | undefined {
  try {
    const result = use((model.widget_manager ?? {}) as unknown as Manager);
    return (result instanceof Promise ? result.catch(doWithout) : result) as Result;
  } catch (error) {
    return doWithout(error);
  }
}

async function widgetModelOf(model: AnyModel): Promise<WidgetModel | undefined> {
  return withHost(model, async (manager) => manager.get_model?.(model.get("_comm_id")));
}

function listen<Value>(
  model: AnyModel,
  signalOf: (kernel: Kernel) => Signal<Value>,
  until: AbortSignal,
  run: (value: Value, manager: Manager) => void,
): void {
  const listener = (_: unknown, value: Value) => withHost(model, (manager) => run(value, manager));
  withHost(model, ({ kernel }) => {
    if (!kernel) return;
    const signal = signalOf(kernel);
    signal.connect(listener);
    until.addEventListener("abort", () => withHost(model, () => signal.disconnect(listener)));
  });
}

/**
 * Send a custom message, in the same queue as the cells. JupyterLab can be set to give widgets
 * a subshell, whose messages are in no order with the cells and cannot be interrupted.
 */
export function sendInOrder(model: AnyModel, content: object): void {
  // With these callbacks, what a Python observer prints goes to JupyterLab's log console.
  const callbacks = withHost(model, (manager) => manager.callbacks?.());
  const sentToMainShell = withHost(model, ({ kernel }) => {
    if (!kernel?.supportsSubshells || kernel.commsOverSubshells === "disabled") return false;
    const header = {
      msg_id: crypto.getRandomValues(new Uint32Array(4)).join("-"),
      msg_type: "comm_msg",
      session: kernel.clientId,
      username: kernel.username,
      date: new Date().toISOString(),
      version: "5.3",
    };
    const future = kernel.sendShellMessage({
      channel: "shell",
      header,
      parent_header: {},
      metadata: {},
      content: { comm_id: model.get("_comm_id"), data: { method: "custom", content } },
      buffers: [],
    });
    future.onIOPub = (message) => {
      if (OUTPUT_TYPES.includes(message.header.msg_type)) callbacks?.iopub?.output?.(message);
    };
    return true;
  });
  if (!sentToMainShell) model.send(content, callbacks);
}

/**
 * anywidget rejects every message to a model that took over two seconds to load. If that has
 * happened, hand the messages straight to ipywidgets, and ask for the traits that were missed.
 */
export function restoreMessages(model: AnyModel): void {
  withHost(model, async () => {
    const own = await widgetModelOf(model);
    // A message with no method does nothing, unless it is rejected.
    await own?._handle_comm_msg({ content: { data: {} } }).catch(() => {
      const baseClass: WidgetModel = Object.getPrototypeOf(Object.getPrototypeOf(own));
      own.comm?.on_msg(baseClass._handle_comm_msg.bind(own));
      own.comm?.send({ method: "request_state" });
    });
  });
}

/**
 * Whether the model was made from a notebook's saved state, and so never had a kernel. Ask only
 * once it is displayed: Panel makes every model from state, and connects it just before that.
 */
export async function isRestored(model: AnyModel): Promise<boolean> {
  const own = await widgetModelOf(model);
  return own?.comm_live === false && !own.comm;
}

/** A signal that aborts when the model's kernel restarts or stops. It is watched until `until`. */
export function kernelGone(model: AnyModel, until: AbortSignal): AbortSignal {
  const gone = new AbortController();
  const abort = () => gone.abort();
  // ipywidgets announces this when it connects or disconnects a model.
  model.on("comm_live_update", async () => (await widgetModelOf(model))?.comm_live || abort());
  const onStatus = (status: string) => GONE_STATUSES.includes(status) && abort();
  listen(model, (kernel) => kernel.statusChanged, until, onStatus);
  listen(model, (kernel) => kernel.disposed, until, abort);
  return gone.signal;
}

/**
 * Put each new last picture into the notebook. JupyterLab does that by itself only until the page
 * is reloaded, when it forgets which outputs belong to a display.
 */
export function followPictureUpdates(model: AnyModel, until: AbortSignal): void {
  const id: string = model.get("_comm_id");
  const onMessage = ({ header, content: { data, transient } }: KernelMessage, manager: Manager) => {
    if (header.msg_type !== "update_display_data" || transient?.display_id !== `${id}-0`) return;
    for (const { outputs } of manager.context?.model?.cells ?? []) {
      for (let at = 0; outputs && at < outputs.length; at++) {
        const html = String(outputs.get(at).data["text/html"]);
        if (html.includes(`sw-picture-${id}`) && html !== data?.["text/html"]) {
          outputs.set(at, { output_type: "display_data", data, metadata: {} });
        }
      }
    }
  };
  listen(model, (kernel) => kernel.iopubMessage, until, onMessage);
}
