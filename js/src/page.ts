// The entry point in an exported page, which holds its data as JSON and has no kernel.
import { Scheduler } from "./state/scheduler";
import { Session } from "./state/session";
import { mount } from "./views/app";
import { unpack } from "./wire/arrays";
import { decodePart, type PackedPart } from "./wire/parts";
import { decodeSettings } from "./wire/settings";

// A page may hold many explorers, each an element whose first child is its data.
for (const host of document.querySelectorAll<HTMLElement>("[data-slepwidget]")) {
  const data: { settings: object; parts: PackedPart[] } = JSON.parse(
    host.firstElementChild?.textContent ?? "",
  );
  const session = new Session(null);
  session.follow(decodeSettings(unpack(data.settings)));
  session.receive(data.parts.map((part) => decodePart(part)));
  const { signal } = new AbortController();
  host.removeAttribute("data-slepwidget");
  mount(host, session, new Scheduler(session, signal), signal);
}
