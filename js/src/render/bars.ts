// How many concentrations the charts show.
import { BARS } from "../shared";

/** Enough of the leading μ to show where they drop from near 1 to near 0. */
export function leadingCount(concentrations: Iterable<number>, shannonNumber: number): number {
  const notable = [...concentrations].filter((mu) => mu > BARS.least_notable_mu).length;
  return Math.ceil(BARS.headroom * Math.max(shannonNumber, notable)) + BARS.extra;
}

/** The bar chart keeps room for a few bars, so that one or two are not drawn very wide. */
export function slotCount(leading: number): number {
  return Math.max(BARS.min_slots, leading);
}
