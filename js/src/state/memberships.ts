// A node's fuzzy memberships, as the tooltips of the explorer and of the lab list them.

export type Share = [group: number, share: number];

/** More rows than this would crowd out the rest of a tooltip. */
const MOST_LISTED = 5;

/** The node's own group leads, even where memberships are equal but for rounding. */
export function largestFirst(shares: Share[], own: number): Share[] {
  return shares.toSorted((a, b) => Number(b[0] === own) - Number(a[0] === own) || b[1] - a[1]);
}

/** A row for each of the first shares, and then one, with no group, for the sum of the rest. */
export function listedShares(shares: Share[]) {
  const row = (some: Share[]) => ({
    group: some.length === 1 ? some[0][0] : null,
    count: some.length,
    share: some.reduce((sum, [, share]) => sum + share, 0).toFixed(2),
  });
  const rest = shares.slice(MOST_LISTED);
  const first = shares.slice(0, MOST_LISTED).map((share) => row([share]));
  return rest.length ? [...first, row(rest)] : first;
}
