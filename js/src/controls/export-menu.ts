// "Download table", and the menu of figures, files and code.
import { download } from "../export/download";
import { figureElement, rasterized } from "../export/figure";
import { pythonCode } from "../export/python";
import { tableCsv } from "../export/table";
import type { Context } from "../views/context";
import type { Panel } from "../views/panel";
import { button, h, iconButton } from "./dom";
import { menu } from "./menu";

/** How long "Copy as Python" waits for a busy kernel to name the graph. */
const NAMING_MS = 1500;

const listed = (texts: string[]) => new Intl.ListFormat("en-GB").format(texts);

export function exportControls(context: Context, panels: Panel[]): HTMLElement[] {
  const { session, scheduler } = context;
  const downloader = (extension: string, make: () => Promise<Blob>) => () => {
    make().then(
      (blob) => download(blob, `slepians.${extension}`),
      (error) => session.fail(error),
    );
  };
  const table = downloader("csv", async () => tableCsv(session.state, await scheduler.table()));
  const svg = async () => {
    const text = new XMLSerializer().serializeToString(figureElement(context, panels));
    return new Blob([text], { type: "image/svg+xml" });
  };
  const png = async () => rasterized(await svg());
  const fromPython = (ending: string, task: string, contents = {}) =>
    downloader(ending, async () => {
      const { kernel } = session;
      kernel?.flush();
      session.set({ work: { task, fraction: null } });
      const bytes = await kernel?.ask<Uint8Array<ArrayBuffer>>("file", { ending, ...contents });
      session.set({ work: null });
      return new Blob([bytes ?? ""], { type: "application/octet-stream" });
    });
  const graphExpression = () =>
    Promise.race([
      session.kernel?.ask<string | null>("graph_expression", {}).catch(() => null) ?? null,
      new Promise<null>((resolve) => setTimeout(resolve, NAMING_MS, null)),
    ]);

  const { element, body, item, opener, open } = menu("Export", "picture");
  const code = h("textarea", { readonly: "", rows: 7, "aria-label": "Python code", hidden: "" });
  const outcome = h("p", { hidden: "" });
  const copy = async () => {
    code.value = pythonCode({ ...session.state, ...session.lens }, await graphExpression());
    code.hidden = false;
    code.select();
    // Some hosts refuse the clipboard, so the code is also shown and selected.
    try {
      await navigator.clipboard.writeText(code.value);
      outcome.textContent = "Copied. Paste it into a cell to get this view again.";
    } catch {
      outcome.textContent = "Copy this into a cell to get this view again.";
    }
    outcome.hidden = false;
  };
  const question = h("div", { class: "sw-question", hidden: "" });
  // What the menu last showed is out of date when it is opened again.
  opener.addEventListener("click", () => {
    code.hidden = outcome.hidden = question.hidden = true;
  });
  // A column may be private, so one that only colours a named selection goes in only if wanted.
  const askThenDownloadPage = async (layers: true | null) => {
    const pageWith = (columns: string[]) =>
      fromPython("html", "Waiting for Python's page", { columns, layers });
    session.kernel?.flush();
    session.set({ work: { task: "Waiting for Python's page", fraction: null } });
    const left = (await session.kernel?.ask<[string, string[]][]>("colors_left_behind", {})) ?? [];
    if (left.length === 0) return pageWith([])();
    session.set({ work: null });
    const titles = left.map(([name]) => session.state.columns.get(name)?.title ?? name);
    const stops = left.flatMap(([, names]) => names.map((name) => `“${name}”`));
    const columns = left.map(([name]) => name);
    question.replaceChildren(
      h(
        "p",
        {},
        `The colours of ${listed(stops)} come from ${listed(titles)}. Whoever has the page can read the columns in it.`,
      ),
      item(`Include ${listed(titles)}`, pageWith(columns)),
      item("Leave out, and use the colours on screen", pageWith([])),
    );
    question.hidden = false;
    open();
  };
  const [page, withLayers] = ([null, true] as const).map((layers) =>
    item(`Download live page${layers ? " with every layer" : ""}`, () =>
      askThenDownloadPage(layers).catch((error) => session.fail(error)),
    ),
  );
  page.title = "One HTML file with the network and the columns in use, which needs no Python";
  withLayers.title = "The other page holds only the layers that the view and its tour show";
  session.watch(["layerList"], context.signal, () => {
    withLayers.hidden = !session.state.layerList;
  });
  const work = item("Download saved work", fromPython("slep", "Waiting for Python to save"));
  work.title = "Everything, with the whole node table. sw.load opens it";
  body.classList.add("sw-export");
  body.append(
    item("Download PNG", downloader("png", png)),
    item("Download SVG", downloader("svg", svg)),
    ...(session.kernel ? [page, withLayers, work] : []),
    button("Copy as Python", copy, "sw-item"),
    question,
    code,
    outcome,
  );
  return [iconButton("table", "Download table", table, "Download table (CSV)"), element];
}
