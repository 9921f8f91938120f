// What a notebook's front end offers beyond anywidget's model. Only JupyterLab's family
// (Notebook 7 and Voilà too) exposes its kernel; other hosts use the model alone.
import type { AnyModel } from "@anywidget/types";

interface Signal<Value> {
  connect(listener: (sender: unknown, value: Value) => void): void;
  disconnect(listener: (sender: unknown, value: Value) => void): void;
}

type Bundle = Record<string, unknown>;

interface KernelMessage {
  header: { msg_type: string };
  content: { data?: Bundle; transient?: { display_id?: string }; comm_id?: string };
  buffers?: (ArrayBuffer | ArrayBufferView)[];
}

interface Cell {
  outputs?: {
    length: number;
    get(index: number): { data: Bundle };
    set(index: number, output: object): void;
  };
}

/** The part of JupyterLab's `IKernelConnection` that is used here. */
interface LabKernel {
  clientId: string;
  username: string;
  supportsSubshells?: boolean;
  commsOverSubshells?: string;
  statusChanged: Signal<string>;
  anyMessage: Signal<{ msg: KernelMessage; direction: "send" | "recv" }>;
  iopubMessage: Signal<KernelMessage>;
  disposed: Signal<void>;
  hasComm(id: string): boolean;
  sendShellMessage(message: object): { onIOPub: (message: KernelMessage) => void };
}

interface Manager {
  kernel?: LabKernel | null;
  get_model?(id: string): Promise<{ comm?: object }>;
  context?: { model?: { cells?: Iterable<Cell> } };
  callbacks?(): { iopub?: { output?(message: KernelMessage): void } };
}

const GONE_STATUSES = ["restarting", "autorestarting", "dead"];
const OUTPUT_TYPES = ["stream", "error", "display_data"];

function managerOf(model: AnyModel): Manager {
  return (model.widget_manager ?? {}) as Manager;
}

function labKernel(model: AnyModel): LabKernel | null {
  const { kernel } = managerOf(model);
  return kernel?.statusChanged && typeof kernel.hasComm === "function" ? kernel : null;
}

function listen<Value>(signal: Signal<Value>, until: AbortSignal, run: (value: Value) => void) {
  const listener = (_: unknown, value: Value) => run(value);
  signal.connect(listener);
  until.addEventListener("abort", () => signal.disconnect(listener));
}

/**
 * Send a custom message, in the same queue as the cells. JupyterLab can be set to give widgets
 * a subshell, whose messages are in no order with the cells and cannot be interrupted.
 */
export function sendInOrder(model: AnyModel, content: object, buffers: ArrayBuffer[]): void {
  const kernel = labKernel(model);
  // With these callbacks, what a Python observer prints goes to JupyterLab's log console.
  const callbacks = managerOf(model).callbacks?.();
  if (!kernel?.supportsSubshells || kernel.commsOverSubshells === "disabled") {
    model.send(content, callbacks, buffers);
    return;
  }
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
    buffers,
  });
  future.onIOPub = (message) => {
    if (OUTPUT_TYPES.includes(message.header.msg_type)) callbacks?.iopub?.output?.(message);
  };
}

/**
 * Call back with each custom message. anywidget drops every message to a model that took over two
 * seconds to load, so this also listens to the kernel, and a message may be delivered twice.
 */
export function onCustomMessage<Content>(
  model: AnyModel,
  until: AbortSignal,
  take: (content: Content, buffers: ArrayBufferView[]) => void,
): void {
  model.on("msg:custom", take);
  const kernel = labKernel(model);
  if (!kernel) return;
  // `anyMessage` fires before the model gets a message. To keep the order, each is held until the
  // next status message is handled. By then the model has handled everything earlier.
  const arrived: KernelMessage[] = [];
  const heldUntil = new WeakMap<KernelMessage, KernelMessage[]>();
  listen(kernel.anyMessage, until, ({ msg, direction }) => {
    const { comm_id, data } = msg.content;
    if (direction !== "recv") return;
    if (comm_id === model.get("_comm_id") && data?.method === "custom") arrived.push(msg);
    else if (msg.header.msg_type === "status") heldUntil.set(msg, arrived.splice(0));
  });
  listen(kernel.iopubMessage, until, (status) => {
    for (const { content, buffers = [] } of heldUntil.get(status) ?? []) {
      const views = buffers.map((one) => (ArrayBuffer.isView(one) ? one : new DataView(one)));
      take(content.data?.content as Content, views);
    }
  });
}

/** Whether the model was made from a notebook's saved state, and so never had a kernel. */
export async function isRestored(model: AnyModel): Promise<boolean> {
  const widgetModel = await managerOf(model).get_model?.(model.get("_comm_id"));
  return widgetModel !== undefined && !widgetModel.comm;
}

/** A signal that aborts when the model's kernel restarts or stops. It is watched until `until`. */
export function kernelGone(model: AnyModel, until: AbortSignal): AbortSignal {
  const gone = new AbortController();
  const abort = () => gone.abort();
  // ipywidgets announces this when it disconnects a model.
  model.on("comm_live_update", abort);
  const kernel = labKernel(model);
  if (!kernel) return gone.signal;
  // A model that was restored from a saved notebook has no comm.
  if (!kernel.hasComm(model.get("_comm_id"))) abort();
  listen(kernel.statusChanged, until, (status) => GONE_STATUSES.includes(status) && abort());
  listen(kernel.disposed, until, abort);
  return gone.signal;
}

/**
 * Put each new last picture into the notebook. JupyterLab does that by itself only until the page
 * is reloaded, when it forgets which outputs belong to a display.
 */
export function followPictureUpdates(model: AnyModel, until: AbortSignal): void {
  const kernel = labKernel(model);
  if (!kernel) return;
  const id: string = model.get("_comm_id");
  listen(kernel.iopubMessage, until, ({ header, content: { data, transient } }) => {
    if (header.msg_type !== "update_display_data" || transient?.display_id !== `${id}-0`) return;
    for (const { outputs } of managerOf(model).context?.model?.cells ?? []) {
      for (let at = 0; outputs && at < outputs.length; at++) {
        const html = String(outputs.get(at).data["text/html"]);
        if (html.includes(`sw-picture-${id}`) && html !== data?.["text/html"]) {
          outputs.set(at, { output_type: "display_data", data, metadata: {} });
        }
      }
    }
  });
}
