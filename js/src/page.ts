// The entry point in an exported page, which carries its data as JSON and has no kernel.
import { Session } from "./state/session";
import type { Settings } from "./state/settings";
import { Solving } from "./state/solving";
import { mount } from "./views/app";
import { decodePart, decodeSettings, type WirePart } from "./wire/decode";

// A page may hold many explorers, each an element whose first child is its data.
for (const host of document.querySelectorAll<HTMLElement>("[data-slepwidget]")) {
  const data: { settings: Record<string, unknown>; parts: WirePart[] } = JSON.parse(
    host.firstElementChild?.textContent ?? "",
  );
  const session = new Session(decodeSettings(data.settings) as Settings, null);
  for (const part of data.parts) session.receive(decodePart(part));
  const { signal } = new AbortController();
  host.removeAttribute("data-slepwidget");
  mount(host, session, new Solving(session, signal), signal);
}
