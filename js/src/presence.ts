// The entry point of slepwidget/widget/presence.py, which sits in a box of ordinary widgets.
import { h } from "./controls/dom";
import { watchHostTheme } from "./views/host-theme";
import { followPictureUpdates, isRestored, kernelGone } from "./wire/host";
import { liveWidget } from "./wire/live-widget";
import {
  IDLE_MS,
  notice,
  pictureHider,
  pictureSelector,
  RUN_AGAIN,
  whenAborted,
} from "./wire/presence";

/** The controls, which need the kernel. */
const CONTROLS = ".widget-inline-hbox:not(.widget-html), .widget-button, .widget-toggle-button";

/** Hides a box and keeps its size, because bqplot fails to lay out a chart that has none. */
const HIDDEN = "position: fixed; right: 200vw; width: 100vw; visibility: hidden";

export default liveWidget("lab", (model, closed) => {
  followPictureUpdates(model, closed);
  const gone = kernelGone(model, closed);
  return async (element, signal) => {
    const box = element.parentElement?.parentElement as HTMLElement;
    watchHostTheme(element, (theme) => box.setAttribute("data-theme", theme));
    const hider = element.appendChild(pictureHider(model));
    if (await isRestored(model)) {
      // With no kernel the box's controls do nothing, so hide the box if it has a last picture.
      element.id = `sw-restored-${model.get("_comm_id")}`;
      const selector = `body:has(${pictureSelector(model)}) :has(> * > #${element.id})`;
      hider.replaceWith(h("style", {}, `${selector} { ${HIDDEN} }`), notice(RUN_AGAIN));
      return;
    }
    let timer = 0;
    const reportWhenIdle = () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => gone.aborted || model.send({}), IDLE_MS);
    };
    // Python sends a message at each change.
    model.on("msg:custom", reportWhenIdle);
    reportWhenIdle();
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      model.off("msg:custom", reportWhenIdle);
    });
    whenAborted(gone, signal, () => {
      element.append(notice(RUN_AGAIN));
      // They would still move, and name a result that is not the one on screen.
      for (const control of box.querySelectorAll<HTMLElement>(CONTROLS)) control.inert = true;
    });
  };
});
