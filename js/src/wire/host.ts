// What a notebook's front end offers beyond anywidget's model. Only JupyterLab's family
// (Notebook 7 and Voilà too) exposes its kernel; other hosts use the model alone.
import type { AnyModel } from "@anywidget/types";

interface Signal<Value> {
  connect(listener: (sender: unknown, value: Value) => void): void;
  disconnect(listener: (sender: unknown, value: Value) => void): void;
}

type Output = { header: { msg_type: string } };

/** The part of JupyterLab's `IKernelConnection` that is used here. */
interface LabKernel {
  clientId: string;
  username: string;
  supportsSubshells?: boolean;
  commsOverSubshells?: string;
  statusChanged: Signal<string>;
  disposed: Signal<void>;
  hasComm(id: string): boolean;
  sendShellMessage(message: object): { onIOPub: (message: Output) => void };
}

interface Manager {
  kernel?: LabKernel | null;
  callbacks?(): { iopub?: { output?(message: Output): void } };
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

/**
 * Send a custom message, in the same queue as the cells. JupyterLab can be set to give widgets
 * a subshell, whose messages are in no order with the cells and cannot be interrupted.
 */
export function sendInOrder(model: AnyModel, content: object, buffers: ArrayBuffer[]): void {
  const kernel = labKernel(model);
  // With these, what an observer prints goes to the log console.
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
  const onStatus = (_: unknown, status: string) => GONE_STATUSES.includes(status) && abort();
  kernel.statusChanged.connect(onStatus);
  kernel.disposed.connect(abort);
  until.addEventListener("abort", () => {
    kernel.statusChanged.disconnect(onStatus);
    kernel.disposed.disconnect(abort);
  });
  return gone.signal;
}
