// The entry point in a page, a report or a static document, which has no kernel.
// slepwidget/report/markup.py writes the elements that it reads.
import { keepViewInAddress } from "./export/address";
import { printAsHandout } from "./export/handout";
import { Scheduler } from "./state/scheduler";
import { Session } from "./state/session";
import { mount } from "./views/app";
import { unpack } from "./wire/arrays";
import { decodePart, type Part } from "./wire/parts";
import { decodeSettings } from "./wire/settings";

const json = (element: Element | null) => JSON.parse(element?.textContent ?? "");

// Explorers of one graph share its parts.
const parts = new Map<string, Part>();
function part(key: string): Part {
  const found =
    parts.get(key) ?? decodePart(json(document.querySelector(`[data-slepwidget-part="${key}"]`)));
  parts.set(key, found);
  return found;
}

for (const host of document.querySelectorAll<HTMLElement>("[data-slepwidget]")) {
  const { slepwidget: keys = "", address } = host.dataset;
  const session = new Session(null);
  session.receiveSettings(decodeSettings(unpack(json(host.firstElementChild))));
  session.receive(keys.split(" ").map(part));
  // A page's explorer lasts as long as the page, so nothing aborts this signal.
  const { signal } = new AbortController();
  // Each embedded explorer brings its own copy of this script, which must skip the earlier ones.
  host.removeAttribute("data-slepwidget");
  mount(host, session, new Scheduler(session, signal), signal);
  printAsHandout(host, session);
  if (address) keepViewInAddress(session, address, signal);
}
