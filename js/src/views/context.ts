import type { NodeStyle } from "../render/style";
import type { Session } from "../state/session";
import type { Solving } from "../state/solving";
import type { Store } from "../state/store";

/** What the parts of one displayed explorer share. The signal aborts when it is removed. */
export interface Context {
  session: Session;
  solving: Solving;
  style: Store<NodeStyle>;
  signal: AbortSignal;
}
