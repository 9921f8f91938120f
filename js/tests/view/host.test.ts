import type { AnyModel } from "@anywidget/types";
import { expect, test, vi } from "vitest";
import * as host from "../../src/wire/host";

function fail(): never {
  throw new Error("Not in this host");
}

const throwing = new Proxy({}, { get: fail });

test.each<[string, unknown]>([
  ["no manager", undefined],
  ["an empty manager", {}],
  ["a manager whose every member throws", throwing],
  ["a kernel whose every member throws", { kernel: throwing }],
  ["a kernel of another shape", { kernel: { statusChanged: "idle", disposed: false } }],
  ["methods that throw", { callbacks: fail, get_model: fail }],
  ["a model that is not found", { get_model: () => Promise.reject(new Error("Not found")) }],
  ["a model of another shape", { get_model: async () => ({}) }],
  ["a subshell that refuses", { kernel: { supportsSubshells: true, sendShellMessage: fail } }],
])("with %s, the model alone is used", async (_, widget_manager) => {
  vi.spyOn(console, "debug").mockImplementation(() => {});
  const send = vi.fn();
  const model = { widget_manager, send, get: () => "id", on() {} } as unknown as AnyModel;
  const closed = new AbortController();
  host.restoreMessages(model);
  host.followPictureUpdates(model, closed.signal);
  const gone = host.kernelGone(model, closed.signal);
  host.sendInOrder(model, { number: 1 });
  expect(await host.isRestored(model)).toBe(false);
  closed.abort();
  expect([gone.aborted, send.mock.calls]).toEqual([false, [[{ number: 1 }, undefined]]]);
});

test("a model that is connected after it is made has a kernel until it is disconnected", async () => {
  const own = { comm_live: false };
  const widget_manager = { get_model: async () => own };
  const on = vi.fn();
  const model = { widget_manager, get: () => "id", on } as unknown as AnyModel;
  const gone = host.kernelGone(model, new AbortController().signal);
  const [[, announce]] = on.mock.calls;
  expect(await host.isRestored(model)).toBe(true);
  for (const isLive of [true, false]) {
    Object.assign(own, { comm_live: isLive, comm: {} });
    await announce();
    expect([await host.isRestored(model), gone.aborted]).toEqual([false, !isLive]);
  }
});
