import type { AnyModel } from "@anywidget/types";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { fromBase64, unpack } from "../../src/wire/arrays";
import { type PieceHeader, Receiver, toPieces } from "../../src/wire/channel";
import { Connection } from "../../src/wire/connection";
import { fromBitmap, toBitmap } from "../../src/wire/weights";

function received<Message>(pieces: Iterable<[PieceHeader, ArrayBuffer]>): Message[] {
  const receiver = new Receiver();
  return [...pieces].flatMap(([header, piece]) => {
    const whole = receiver.take(header, new DataView(piece));
    return whole ? [unpack<Message>(whole.message, whole.data)] : [];
  });
}

describe("the channel", () => {
  test.each([[[0, 1, 1, 0, 0, 0, 0, 0, 1]], [[0, 0.25, 1]]])(
    "carries the selection %j",
    (weights) => {
      const pieces = toPieces(1, { text: "é", bitmap: toBitmap(Float64Array.from(weights)) });
      const [{ text, bitmap }] = received<{ text: string; bitmap: never }>(pieces);
      expect([text, ...fromBitmap(bitmap)]).toEqual(["é", ...weights]);
    },
  );

  test("ignores pieces that come twice", () => {
    const pieces = [...toPieces(1, new Int32Array(300_000)), ...toPieces(2, Int32Array.of(1))];
    const twice = [...pieces.flatMap((piece) => [piece, piece]), ...pieces];
    expect(received<Int32Array>(twice).map(({ length }) => length)).toEqual([300_000, 1]);
  });

  test.each([0, 1, 2])("drops a message without its piece %d, and takes the next", (lost) => {
    const large = (id: number) => [...toPieces(id, new Int32Array(300_000).fill(id))];
    const pieces = [...large(1), ...large(2)];
    expect(pieces.length).toBe(6);
    const arrays = received<Int32Array>(pieces.toSpliced(lost, 1));
    expect(arrays.map((array) => [array.length, array[0], array.at(-1)])).toEqual([
      [300_000, 2, 2],
    ]);
  });
});

interface Request {
  client: string;
  number: number;
  question: string;
  details: { settings: object; numbers: object; keys: string[] };
}

/** A connection whose Python is played by the test. */
function connect() {
  const requests: Request[] = [];
  let listener: (header: object, buffers: DataView[]) => void;
  const model = {
    on: (_: string, callback: typeof listener) => (listener = callback),
    send: (piece: PieceHeader & { base64: string }) =>
      requests.push(...received<Request>([[piece, fromBase64(piece.base64).buffer]])),
    set() {},
    save_changes() {},
  };
  const connection = new Connection(model as unknown as AnyModel);
  let version = 0;
  let messages = 0;
  const send = (type: string, rest: object) => {
    for (const [header, piece] of toPieces(++messages, { type, ...rest })) {
      listener({ type, ...header }, [new DataView(piece)]);
    }
    return vi.advanceTimersByTimeAsync(0);
  };
  const set = (bandwidth: number) => {
    const part = { key: "bandwidth", version: ++version, kind: "settings", body: { bandwidth } };
    return send("update", { parts: [part], turnsSet: 0 });
  };
  const reply = ({ client, number }: Request, rest = {}) =>
    send("reply", { client, number, ...rest });
  return { connection, session: connection.session, requests, set, reply };
}

describe("the connection", () => {
  beforeEach(() => {
    vi.useFakeTimers();
    vi.stubGlobal("window", globalThis);
  });
  afterEach(() => {
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });

  test("sends a busy kernel the start and the end of a drag, and no more", async () => {
    const { connection, session, requests } = connect();
    for (let bandwidth = 1; bandwidth <= 200; bandwidth++) {
      session.change({ bandwidth });
      await vi.advanceTimersByTimeAsync(16);
    }
    connection.flush();
    expect(requests.map(({ details }) => details.settings)).toEqual([
      { bandwidth: 10 },
      { bandwidth: 200 },
    ]);
  });

  test("shows the user's value until its reply, and then Python's", async () => {
    const { connection, session, requests, set, reply } = connect();
    for (const bandwidth of [5, 12]) {
      session.change({ bandwidth });
      connection.flush();
    }
    await set(5);
    await reply(requests[0]);
    await set(13);
    expect(session.state.bandwidth).toBe(12);
    await reply(requests[1]);
    expect(session.state.bandwidth).toBe(13);
  });

  test("takes back a change that Python refuses", async () => {
    const { connection, session, requests, set, reply } = connect();
    await set(4);
    session.change({ bandwidth: 99 });
    connection.flush();
    await reply(requests[0], { error: "Too many." });
    expect([session.state.bandwidth, session.state.notice]).toEqual([4, "Too many."]);
  });

  test("asks again when a question is lost, and for the parts that it lacks", async () => {
    const { connection, requests, set, reply } = connect();
    connection.setDisplayed(true);
    await set(4);
    const answer = connection.ask("chance", {});
    await vi.advanceTimersByTimeAsync(300);
    await reply(requests[1], { answer: { bandwidth: 1, graph: 2 } });
    const questions = requests.map(({ question }) => question);
    expect(questions).toEqual(["chance", "versions", "chance", "parts"]);
    expect(requests[3].details.keys).toEqual(["graph"]);
    await reply(requests[2], { answer: 7 });
    expect(await answer).toBe(7);
  });

  test("asks a busy kernel ever more rarely, and an idle one no more", async () => {
    const { connection, requests, reply } = connect();
    connection.setDisplayed(true);
    await vi.advanceTimersByTimeAsync(3_600_000);
    expect(requests.length).toBe(11);
    for (const request of [...requests]) await reply(request, { answer: {} });
    await reply({ ...requests[0], client: "another tab" });
    await vi.advanceTimersByTimeAsync(36_000_000);
    expect(requests.length).toBe(11);
  });

  test("fails every question once Python is gone", async () => {
    const { connection } = connect();
    const early = connection.ask("chance", {});
    connection.disconnect();
    await expect(early).rejects.toThrow("Python is gone");
    await expect(connection.ask("chance", {})).rejects.toThrow("Python is gone");
  });
});

test("coordinates on a grid come back as numbers", () => {
  const data = new Uint8Array(Int16Array.of(-32767, 0, 3).buffer);
  const packed = { steps: { dtype: "float32", stored: "int16", bytes: [0, 6] }, step: 0.25 };
  expect(unpack(packed, data)).toEqual(Float32Array.of(-8191.75, 0, 0.75));
});
