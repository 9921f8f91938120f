// A page's address holds what its reader has changed, so that it survives a reload and can be sent.
// It is the part after "#", which a browser never sends to a server.
import type { NamedSelection } from "../state/lens";
import type { Session } from "../state/session";
import { EMPTY_SETTINGS, type Settings } from "../state/settings";
import { pick } from "../state/store";
import { pack, unpack } from "../wire/arrays";
import { decodeSettings, type EncodedSettings, encodeSettings } from "../wire/settings";

const KEYS = Object.keys(EMPTY_SETTINGS) as (keyof Settings)[];
/** Safari refuses more than about three changes of the address a second. */
const REST_MS = 350;
const UNFIT = "The view in this address is cut short, or is of another version of this page.";
const TOO_LONG = "This view is too large for the address. Copy as Python keeps it.";

/** `order` has a number for each of the author's stops, and null for each one in `tour`. */
type Changes = EncodedSettings & { order?: (number | null)[] };

function through(stream: GenericTransformStream, pieces: BlobPart[]): Promise<ArrayBuffer> {
  return new Response(new Blob(pieces).stream().pipeThrough(stream)).arrayBuffer();
}

async function toText(changes: Changes): Promise<string> {
  const { json, arrays } = pack(changes);
  const pieces = [`${json}\n`, ...arrays] as BlobPart[];
  const bytes = new Uint8Array(await through(new CompressionStream("deflate"), pieces));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function fromText(text: string): Promise<Changes> {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const deflated = Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
  const bytes = new Uint8Array(await through(new DecompressionStream("deflate"), [deflated]));
  const end = bytes.indexOf("\n".charCodeAt(0));
  const json = new TextDecoder().decode(bytes.subarray(0, end));
  return unpack(JSON.parse(json), bytes.subarray(end + 1));
}

function changesSince(opening: Settings, now: Settings): Changes {
  const differs = (key: keyof Settings) =>
    now[key] !== opening[key] && JSON.stringify(now[key]) !== JSON.stringify(opening[key]);
  const changed: Partial<Settings> = pick(now, KEYS.filter(differs));
  if (!changed.tour) return encodeSettings(changed);
  const order = now.tour.map((named) => opening.tour.indexOf(named));
  const tour = now.tour.filter((_, at) => order[at] < 0);
  return {
    ...encodeSettings({ ...changed, tour }),
    order: order.map((at) => (at < 0 ? null : at)),
  };
}

function withChanges(opening: Settings, { order, ...changes }: Changes): Settings {
  const changed = decodeSettings(changes);
  const kept = changed.tour ?? [];
  const tour = order?.map((at) => (at === null ? kept.shift() : opening.tour[at]));
  // The turn is a new value even if it is equal, so that it counts as set on purpose.
  const turn = structuredClone(changed.turn ?? opening.turn);
  return pick(
    { ...opening, ...changed, turn, tour: (tour as NamedSelection[]) ?? opening.tour },
    KEYS,
  );
}

/** `key` is the explorer's place in the page and, after a hyphen, a hash of what it carries. */
export function keepViewInAddress(session: Session, key: string, signal: AbortSignal): void {
  const opening: Settings = pick(session.state, KEYS);
  const place = key.slice(0, key.indexOf("-") + 1);
  const entries = () => location.hash.slice(1).split("&");
  let timer = 0;

  async function read(): Promise<void> {
    const entry = entries().find((each) => each.startsWith(place));
    if (!entry) return;
    const [name, text] = entry.split("=");
    const changes = name === key && (await fromText(text).catch(() => null));
    if (changes) session.change(withChanges(opening, changes));
    else session.fail(UNFIT);
  }

  async function write(): Promise<void> {
    const changes = changesSince(opening, { ...session.state, ...session.lens });
    const own = Object.keys(changes).length ? [`${key}=${await toText(changes)}`] : [];
    const others = entries().filter((each) => /^view\d+-/.test(each) && !each.startsWith(place));
    const hash = [...others, ...own].sort().join("&");
    try {
      history.replaceState(null, "", location.href.split("#")[0] + (hash && `#${hash}`));
    } catch {
      // A page inside a frame may have no address of its own.
      if (window === top) session.fail(TOO_LONG);
    }
  }

  addEventListener("hashchange", read, { signal });
  read().then(() => {
    let watching = false;
    session.watch(KEYS, signal, () => {
      clearTimeout(timer);
      if (watching) timer = window.setTimeout(write, REST_MS);
    });
    watching = true;
  });
}
