// A page's address holds its reader's changes, so that they survive a reload and can be shared.
// They go after "#", which a browser never sends to a server.
import type { NamedSelection } from "../state/lens";
import type { Session } from "../state/session";
import { EMPTY_SETTINGS, type Settings } from "../state/settings";
import { pick } from "../state/store";
import { fromBase64, pack, toBase64, unpack } from "../wire/arrays";
import { decodeSettings, type EncodedSettings, encodeSettings } from "../wire/settings";

const KEYS = Object.keys(EMPTY_SETTINGS) as (keyof Settings)[];
/** Safari refuses more than about three changes of the address a second. */
const WRITE_DELAY_MS = 350;
const UNREADABLE = "The view in this address is cut short, or is of another version of this page.";
const TOO_LONG = "This view is too large for the address. Copy as Python keeps it.";

/**
 * The settings that differ from the page's own. To keep the address short, `tour` holds only the
 * reader's named selections. `order` lists the whole tour: an index into the page's own tour, or
 * null to take the next entry of `tour`.
 */
type Changes = EncodedSettings & { order?: (number | null)[] };

async function piped(pieces: BlobPart[], stream: GenericTransformStream): Promise<Uint8Array> {
  const response = new Response(new Blob(pieces).stream().pipeThrough(stream));
  return new Uint8Array(await response.arrayBuffer());
}

/** A line of JSON and then its arrays, compressed, in the base64 that is safe in an address. */
async function toText(changes: Changes): Promise<string> {
  const { json, arrays } = pack(changes);
  const bytes = await piped(
    [`${json}\n`, ...arrays] as BlobPart[],
    new CompressionStream("deflate"),
  );
  return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function fromText(text: string): Promise<Changes> {
  const deflated = fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = await piped([deflated], new DecompressionStream("deflate"));
  const end = bytes.indexOf("\n".charCodeAt(0));
  const json = new TextDecoder().decode(bytes.subarray(0, end));
  return unpack(JSON.parse(json), bytes.subarray(end + 1));
}

function changesSince(initial: Settings, now: Settings): Changes {
  const differs = (key: keyof Settings) =>
    now[key] !== initial[key] && JSON.stringify(now[key]) !== JSON.stringify(initial[key]);
  const changed: Partial<Settings> = pick(now, KEYS.filter(differs));
  if (!changed.tour) return encodeSettings(changed);
  const order = now.tour.map((named) => initial.tour.indexOf(named));
  const tour = now.tour.filter((_, at) => order[at] < 0);
  return {
    ...encodeSettings({ ...changed, tour }),
    order: order.map((at) => (at < 0 ? null : at)),
  };
}

function withChanges(initial: Settings, { order, ...changes }: Changes): Settings {
  const changed = decodeSettings(changes);
  const readersTour = changed.tour ?? [];
  const tour = order?.map((at) => (at === null ? readersTour.shift() : initial.tour[at]));
  // The turn is copied, because the presenter applies a turn only if it is a new object.
  const turn = structuredClone(changed.turn ?? initial.turn);
  const settings = {
    ...initial,
    ...changed,
    turn,
    tour: (tour as NamedSelection[]) ?? initial.tour,
  };
  return pick(settings, KEYS);
}

/**
 * The address has an entry `key=text` for each explorer that was changed. A key such as
 * "view2-3fa9c1" is the explorer's number in the page, and a hash of its data.
 */
export function keepViewInAddress(session: Session, key: string, signal: AbortSignal): void {
  const initial: Settings = pick(session.state, KEYS);
  const prefix = key.slice(0, key.indexOf("-") + 1);
  const entries = () => location.hash.slice(1).split("&");
  const ownEntry = () => entries().find((each) => each.startsWith(prefix));
  let timer = 0;

  async function read(): Promise<void> {
    const entry = ownEntry();
    if (!entry) return;
    const [name, text] = entry.split("=");
    const changes = name === key && (await fromText(text).catch(() => null));
    if (changes) session.change(withChanges(initial, changes));
    else session.fail(UNREADABLE);
  }

  async function write(): Promise<void> {
    const changes = changesSince(initial, { ...session.state, ...session.request });
    const own = Object.keys(changes).length ? [`${key}=${await toText(changes)}`] : [];
    if (!own.length && !ownEntry()) return;
    const others = entries().filter((each) => /^view\d+-/.test(each) && !each.startsWith(prefix));
    const hash = [...others, ...own].sort().join("&");
    try {
      history.replaceState(null, "", location.href.split("#")[0] + (hash && `#${hash}`));
    } catch {
      // A page inside a frame may have no address of its own.
      if (window === top) session.fail(TOO_LONG);
    }
  }

  // A link to a heading replaces all that follows "#", so the view is then written there again.
  addEventListener("hashchange", () => (ownEntry() ? read() : write()), { signal });
  read().then(() => {
    // `watch` also runs once at the start, when nothing has changed.
    let watching = false;
    session.watch(KEYS, signal, () => {
      clearTimeout(timer);
      if (watching) timer = window.setTimeout(write, WRITE_DELAY_MS);
    });
    watching = true;
  });
}
