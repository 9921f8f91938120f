// A small notebook front end that behaves as another host does, on a real Jupyter kernel.
// tests/browser/harness/stand_ins.py opens it, and says what each host's name stands for.
import * as base from "@jupyter-widgets/base";
import { ManagerBase } from "@jupyter-widgets/base-manager";
import * as controls from "@jupyter-widgets/controls";
import { ServerConnection } from "@jupyterlab/services";
import { KernelConnection } from "@jupyterlab/services/lib/kernel/default";
import { Widget } from "@lumino/widgets";
import "@jupyter-widgets/controls/css/widgets.css";
import "./themes.css";

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
/** anywidget gives a module 2000 ms. */
const SLOW_LOAD_MS = 2100;

const options = Object.fromEntries(new URLSearchParams(location.search));
const { host, theme, token } = options;
Object.assign(document.documentElement.dataset, { host, theme });

const kernel = new KernelConnection({
  model: { id: options.kernel, name: "python3" },
  serverSettings: ServerConnection.makeSettings({ token, appendToken: true }),
});

const modules = { "@jupyter-widgets/base": base, "@jupyter-widgets/controls": controls };

/** A widget package's own AMD build, which VS Code and Colab load too. */
async function loadModule(name) {
  const source = await (await fetch(`packages/${name}/index.js`)).text();
  let exported;
  new Function("define", source)((needs, make) => {
    exported = make(...needs.map((need) => modules[need]));
  });
  return exported;
}

/** The comm and latest state of each widget that has no model yet. */
const undisplayed = new Map();

class Manager extends ManagerBase {
  async loadClass(className, name) {
    modules[name] ??= loadModule(name);
    const found = (await modules[name])[className];
    // ipywidgets 8 has style models that these controls predate.
    return found ?? (className.endsWith("StyleModel") && controls.DescriptionStyleModel);
  }

  get_model(id) {
    const waiting = undisplayed.get(id);
    undisplayed.delete(id);
    return waiting ? this.handle_comm_open(...waiting) : super.get_model(id);
  }
}

const manager = new Manager();

kernel.registerCommTarget("jupyter.widget", async (kernelComm, opening) => {
  const comm = new base.shims.services.Comm(kernelComm);
  if (host === "bare") {
    const send = comm.send.bind(comm);
    comm.send = (data, callbacks, metadata, buffers) => {
      if (buffers?.length) throw new Error("This host sends only JSON.");
      return send(data, callbacks, metadata);
    };
    const listen = comm.on_msg.bind(comm);
    comm.on_msg = (take) => listen((message) => take(message).catch(() => standIn.rejected++));
  }
  if (host !== "colab") return void (await manager.handle_comm_open(comm, opening));
  undisplayed.set(comm.comm_id, [comm, opening]);
  const { data } = opening.content;
  base.put_buffers(data.state, data.buffer_paths.splice(0), opening.buffers.splice(0));
  // Changes of state are kept for the display, and custom messages are lost.
  kernelComm.onMsg = ({ content: { data: change }, buffers }) => {
    if (change.method !== "update") return;
    base.put_buffers(change.state, change.buffer_paths, buffers);
    Object.assign(data.state, change.state);
  };
});

if (host === "vscode") {
  // Every member comes from a getter, so a method is called with the wrong `this`.
  manager.kernel = {};
  const members = "clientId username statusChanged anyMessage iopubMessage disposed hasComm";
  for (const name of members.split(" ")) {
    Object.defineProperty(manager.kernel, name, { get: () => kernel[name] });
  }
}

if (host === "bare") {
  const addressOf = URL.createObjectURL;
  const delay = `await new Promise((go) => setTimeout(go, ${SLOW_LOAD_MS}));`;
  URL.createObjectURL = (blob) => {
    const isFromAnywidget = /load_?widget/i.test(new Error().stack);
    return addressOf(isFromAnywidget ? new Blob([delay, blob], { type: blob.type }) : blob);
  };
}

const displays = new Map();
kernel.iopubMessage.connect((_, { header, content }) => {
  const output = displays.get(content.transient?.display_id);
  if (output && header.msg_type === "update_display_data") {
    output.innerHTML = content.data["text/html"];
  }
});

async function display(cell, { data, transient }) {
  const output = cell.appendChild(document.createElement("div"));
  if (transient?.display_id) displays.set(transient.display_id, output);
  output.innerHTML = data["text/html"] ?? "";
  if (!data[WIDGET_VIEW]) return;
  if (host === "vscode") output.className = "cell-output-ipywidget-background";
  const view = await manager.create_view(await manager.get_model(data[WIDGET_VIEW].model_id));
  Widget.attach(view.luminoWidget, output);
}

window.standIn = {
  /** How many messages anywidget has rejected in the slow host. */
  rejected: 0,
  /** Run a cell, and give what it printed. */
  async run(code) {
    const cell = document.body.appendChild(document.createElement("section"));
    const future = kernel.requestExecute({ code });
    let printed = "";
    future.onIOPub = ({ header, content }) => {
      if (header.msg_type === "stream") printed += content.text;
      if (header.msg_type === "display_data") display(cell, content);
    };
    const { content } = await future.done;
    if (content.status !== "ok") throw new Error(content.traceback.join("\n"));
    return printed.trim();
  },
  /** The elements go, and no view is told. */
  clearOutputs: () => document.body.replaceChildren(),
  /** VS Code does this at a restart. */
  disposeKernel: () => kernel.dispose(),
  /** From now on, no custom message reaches a model. */
  loseMessages() {
    base.WidgetModel.prototype._handle_comm_msg = async () => {};
  },
};
