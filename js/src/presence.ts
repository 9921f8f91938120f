// The entry point of slepwidget/widget/presence.py, which sits in a box of ordinary widgets.
import type { AnyWidget } from "@anywidget/types";
import { h } from "./controls/dom";
import { followPictureUpdates, isRestored, kernelGone, onCustomMessage } from "./wire/host";
import {
  IDLE_MS,
  notice,
  pictureHider,
  pictureSelector,
  RUN_AGAIN,
  whenAborted,
} from "./wire/presence";

/** The controls of ipywidgets, which need the kernel. */
const CONTROLS = ".widget-inline-hbox:not(.widget-html), .widget-button, .widget-toggle-button";

/** Hides a box and keeps its size, because bqplot fails to lay out a chart that has none. */
const HIDDEN = "position: fixed; right: 200vw; width: 100vw; visibility: hidden";

const widget: AnyWidget = () => {
  let gone: AbortSignal;
  return {
    initialize({ model }) {
      const closed = new AbortController();
      followPictureUpdates(model, closed.signal);
      gone = kernelGone(model, closed.signal);
      return () => closed.abort();
    },
    async render({ model, el }) {
      el.style.display = "contents";
      if (await isRestored(model)) {
        // With no kernel the box's controls do nothing, so hide the box if it has a last picture.
        el.id = `sw-restored-${model.get("_comm_id")}`;
        const box = `body:has(${pictureSelector(model)}) :has(> #${el.id})`;
        el.append(h("style", {}, `${box} { ${HIDDEN} }`), notice(RUN_AGAIN));
        return;
      }
      const removed = new AbortController();
      let timer = 0;
      const reportWhenIdle = () => {
        clearTimeout(timer);
        timer = window.setTimeout(() => gone.aborted || model.send({}), IDLE_MS);
      };
      // Python sends a message at each change.
      onCustomMessage(model, removed.signal, reportWhenIdle);
      reportWhenIdle();
      el.append(pictureHider(model));
      whenAborted(gone, removed.signal, () => {
        el.append(notice(RUN_AGAIN));
        // They would still move, and name a result that is not the one on screen.
        for (const control of el.parentElement?.querySelectorAll<HTMLElement>(CONTROLS) ?? []) {
          control.inert = true;
        }
      });
      return () => {
        clearTimeout(timer);
        removed.abort();
      };
    },
  };
};

export default widget;
