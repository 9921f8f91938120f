// The entry point of slepwidget/widget/presence.py, which sits in a box of ordinary widgets.
import type { AnyWidget } from "@anywidget/types";
import { kernelGone } from "./wire/host";
import { GONE, IDLE_MS, notice, pictureHider, whenAborted } from "./wire/presence";

const widget: AnyWidget = () => {
  let gone: AbortSignal;
  return {
    initialize({ model }) {
      const closed = new AbortController();
      gone = kernelGone(model, closed.signal);
      return () => closed.abort();
    },
    render({ model, el }) {
      const removed = new AbortController();
      let timer = 0;
      const reportWhenIdle = () => {
        clearTimeout(timer);
        timer = window.setTimeout(() => gone.aborted || model.send({}), IDLE_MS);
      };
      model.on("change:_changes", reportWhenIdle);
      reportWhenIdle();
      el.style.display = "contents";
      el.append(pictureHider(model));
      whenAborted(gone, removed.signal, () => el.append(notice(GONE)));
      return () => {
        clearTimeout(timer);
        removed.abort();
      };
    },
  };
};

export default widget;
