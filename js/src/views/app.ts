// Puts the whole explorer into an element, until the signal aborts.
import { branchList } from "../controls/branch-list";
import { h } from "../controls/dom";
import { explanationBox } from "../controls/explain";
import { layerBar } from "../controls/layer-bar";
import { moverList } from "../controls/mover-list";
import { strip } from "../controls/strip";
import { toolbar } from "../controls/toolbar";
import { tour } from "../controls/tour";
import type { Scheduler } from "../state/scheduler";
import type { Session } from "../state/session";
import styleSheet from "../style/index.css";
import type { Context } from "./context";
import { legend } from "./legend";
import { networkView } from "./network";
import { listenToShortcuts } from "./shortcuts";
import { slepianView } from "./slepian";
import { statusArea } from "./status";
import { trackStyle } from "./theme";

export function mount(
  host: HTMLElement,
  session: Session,
  scheduler: Scheduler,
  signal: AbortSignal,
) {
  const root = h("div", "slepwidget");
  host.replaceChildren(h("style", {}, styleSheet), root);
  const context: Context = { session, scheduler, signal, style: trackStyle(session, root, signal) };
  const network = networkView(context);
  const slepian = slepianView(context);
  const views = h("div", "sw-views", network.element, slepian.element);
  root.append(
    toolbar(context, root, [network.panel, slepian.panel]),
    tour(context),
    layerBar(context),
    h("div", "sw-stage", views, branchList(context)),
    moverList(context),
    legend(context),
    strip(context),
    statusArea(context),
    explanationBox(root),
  );
  session.watch(["positions"], signal, () => {
    views.dataset.kind = session.state.positions?.kind;
  });
  listenToShortcuts(root, context);
}
