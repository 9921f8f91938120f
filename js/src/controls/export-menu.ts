import { download } from "../export/download";
import { figureSvg, rasterized } from "../export/figure";
import { pythonCode } from "../export/python";
import { tableCsv } from "../export/table";
import type { Context } from "../views/context";
import type { Panel } from "../views/panel";
import { button, h, iconButton } from "./dom";
import { menu } from "./menu";

/** "Download table", and the menu of figures and code. */
export function exportControls(context: Context, panels: Panel[]): HTMLElement[] {
  const { session, scheduler } = context;
  const downloader = (extension: string, make: () => Promise<Blob>) => () => {
    make().then(
      (blob) => download(blob, `slepians.${extension}`),
      (error) => session.fail(error),
    );
  };
  const table = downloader("csv", async () => tableCsv(session.state, await scheduler.table()));
  const svg = async () => new Blob([figureSvg(context, panels)], { type: "image/svg+xml" });

  const { element, body, item } = menu("Export", "picture");
  const code = h("textarea", { readonly: "", rows: 7, "aria-label": "Python code", hidden: "" });
  const outcome = h("p", { hidden: "" });
  const copy = async () => {
    code.value = pythonCode(session.state);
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
  body.classList.add("sw-export");
  body.append(
    item(
      "Download PNG",
      downloader("png", async () => rasterized(await svg())),
    ),
    item("Download SVG", downloader("svg", svg)),
    button("Copy as Python", copy, "sw-item"),
    code,
    outcome,
  );
  return [iconButton("table", "Download table", table, "Download table (CSV)"), element];
}
