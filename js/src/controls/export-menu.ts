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
  const fromPython = (ending: string, task: string) =>
    downloader(ending, async () => {
      const { kernel } = session;
      kernel?.flush();
      session.set({ work: { task, fraction: null } });
      const bytes = await kernel?.ask<Uint8Array<ArrayBuffer>>("file", { ending });
      session.set({ work: null });
      return new Blob([bytes ?? ""], { type: "application/octet-stream" });
    });
  const graphExpression = () =>
    Promise.race([
      session.kernel?.ask<string | null>("graph_expression", {}).catch(() => null) ?? null,
      new Promise<null>((resolve) => setTimeout(resolve, NAMING_MS, null)),
    ]);

  const { element, body, item } = menu("Export", "picture");
  const code = h("textarea", { readonly: "", rows: 7, "aria-label": "Python code", hidden: "" });
  const outcome = h("p", { hidden: "" });
  const copy = async () => {
    code.value = pythonCode(session.state, await graphExpression());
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
  element.addEventListener("focusout", () => {
    if (body.hidden) code.hidden = outcome.hidden = true;
  });
  const page = item("Download live page", fromPython("html", "Waiting for Python's page"));
  page.title = "One HTML file with the network and the columns in use, which needs no Python";
  const work = item("Download saved work", fromPython("slep", "Waiting for Python to save"));
  work.title = "Everything, with the whole node table. sw.load opens it";
  body.classList.add("sw-export");
  body.append(
    item("Download PNG", downloader("png", png)),
    item("Download SVG", downloader("svg", svg)),
    ...(session.kernel ? [page, work] : []),
    button("Copy as Python", copy, "sw-item"),
    code,
    outcome,
  );
  return [iconButton("table", "Download table", table, "Download table (CSV)"), element];
}
