import type { NodeStyle } from "../render/node-style";
import type { Scheduler } from "../state/scheduler";
import type { Session } from "../state/session";
import type { Store } from "../state/store";

/** What the parts of one displayed explorer share. The signal aborts when it is removed. */
export interface Context {
  session: Session;
  scheduler: Scheduler;
  style: Store<NodeStyle>;
  signal: AbortSignal;
}

/** The two views only draw, so they also work where nothing is being solved. */
export type ViewContext = Omit<Context, "scheduler">;
