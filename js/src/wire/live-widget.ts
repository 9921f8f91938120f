// What every widget here does in any host: it runs while it is in the page, and says if it cannot.
import type { AnyModel, AnyWidget } from "@anywidget/types";
import { restoreMessages } from "./host";
import { noticeForPicture, whenAborted } from "./presence";

/** Shows a view in `element` until the signal aborts. `fail` replaces it with the reason. */
export type Show = (
  element: HTMLElement,
  signal: AbortSignal,
  fail: (error: unknown) => void,
) => void | Promise<void>;

const TAG = "slepwidget-view";
const MOVED = "slepwidget-moved";
const WAY_OUT = "Save the notebook, reload the page and run the cell again.";

/** Only a custom element is told when it enters and leaves the page. */
function container(): HTMLElement {
  // Each kind of widget has its own copy of this module, and the first one defines the element.
  if (!customElements.get(TAG)) {
    customElements.define(
      TAG,
      class extends HTMLElement {
        connectedCallback() {
          this.dispatchEvent(new Event(MOVED));
        }
        disconnectedCallback() {
          // A host moves an output by taking it out and putting it back at once.
          setTimeout(() => this.dispatchEvent(new Event(MOVED)));
        }
      },
    );
  }
  const element = document.createElement(TAG);
  element.style.display = "contents";
  return element;
}

/**
 * `start` runs once for each model, and returns how to show a view of it. `noun` is what a failure
 * calls the widget. VS Code and Colab never remove a view, so one ends when it leaves the page.
 */
export function liveWidget<State extends object = Record<string, never>>(
  noun: string,
  start: (model: AnyModel<State & Record<string, unknown>>, closed: AbortSignal) => Show,
): AnyWidget {
  return () => {
    const closed = new AbortController();
    let show: Show;
    return {
      initialize({ model }) {
        restoreMessages(model);
        try {
          show = start(model as never, closed.signal);
        } catch (error) {
          show = (_element, _signal, fail) => fail(error);
        }
        return () => closed.abort();
      },
      render({ model, el }) {
        const element = container();
        const removed = new AbortController();
        let view: AbortController | null = null;
        const end = () => {
          view?.abort();
          view = null;
          element.replaceChildren();
        };
        const fail = (error: unknown) => {
          console.error(error);
          end();
          const text = `The ${noun} could not start. ${String(error).replace(/\.?$/, ".")} ${WAY_OUT}`;
          element.append(noticeForPicture(model, text));
        };
        const follow = async () => {
          if (!element.isConnected) return end();
          if (view) return;
          element.replaceChildren();
          view = new AbortController();
          await show(element, view.signal, fail);
        };
        element.addEventListener(MOVED, () => follow().catch(fail), { signal: removed.signal });
        removed.signal.addEventListener("abort", end);
        whenAborted(closed.signal, removed.signal, () => removed.abort());
        el.append(element);
        return () => removed.abort();
      },
    };
  };
}
