// What a live view shows about its kernel. The explorer and the classroom lab both use it.
import type { AnyModel } from "@anywidget/types";
import { h } from "../controls/dom";

/** The browser is idle once nothing has been sent or received for this long. */
export const IDLE_MS = 300;
export const GONE = "Python is gone: the kernel has restarted or stopped.";
export const RUN_AGAIN = `${GONE} Run the cell again.`;

// It has colours of its own, because VS Code puts light text on white.
const NOTICE_STYLE = `margin: 0 0 6px; padding: 6px 10px; border-left: 3px solid #e69f00;
  border-radius: 4px; background: #fdf1d6; color: #1c2430; font: 13px/1.4 system-ui, sans-serif`;

/** Selects the outputs that slepwidget/widget/last_picture.py displays for this widget. */
export function pictureSelector(model: AnyModel): string {
  return `.sw-picture-${model.get("_comm_id")}`;
}

/** An element that hides the widget's last picture for as long as it is in the page. */
export function pictureHider(model: AnyModel): HTMLElement {
  const picture = pictureSelector(model);
  const output = `.jp-OutputArea-child:has(> * > ${picture})`;
  return h("style", {}, `${picture}, ${output} { display: none !important }`);
}

export function notice(text: string): HTMLElement {
  return h("p", { role: "alert", style: NOTICE_STYLE }, text);
}

/** A notice that stands in place of the last picture's caption, which says to run the cell. */
export function noticeForPicture(model: AnyModel, text: string): HTMLElement {
  const hidden = h("style", {}, `${pictureSelector(model)} p { display: none }`);
  return h("div", {}, hidden, notice(text));
}

/** Run when the signal aborts, or now if it has, unless `until` aborts first. */
export function whenAborted(signal: AbortSignal, until: AbortSignal, run: () => void): void {
  if (signal.aborted) run();
  else signal.addEventListener("abort", run, { signal: until });
}
