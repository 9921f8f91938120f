import type { Coloring } from "../render/coloring";
import type { Theme } from "../render/colors";
import type { Sizing } from "../render/sizing";
import type { Session } from "../state/session";
import type { Solving } from "../state/solving";
import type { Store } from "../state/store";

export interface Look {
  theme: Theme;
  coloring: Coloring;
  sizing: Sizing;
}

/** What the parts of one displayed explorer share. The signal aborts when it is removed. */
export interface Context {
  session: Session;
  solving: Solving;
  look: Store<Look>;
  signal: AbortSignal;
}
