// Messages of any size, sent in pieces. slepwidget/widget/channel.py describes their bytes.
import { bytesOf, pack } from "./arrays";

const PIECE_BYTES = 500_000;
const LENGTH_BYTES = 4;

export interface PieceHeader {
  /** Rises with each message. */
  id: number;
  index: number;
  count: number;
}

/** A message whose arrays are still packed, and the data to `unpack` them from. */
export interface Received<Message> {
  message: Message;
  data: Uint8Array;
}

function joined(runs: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(runs.reduce((sum, run) => sum + run.length, 0));
  let at = 0;
  for (const run of runs) {
    whole.set(run, at);
    at += run.length;
  }
  return whole;
}

export function* toPieces(id: number, message: object): Generator<[PieceHeader, ArrayBuffer]> {
  const { json, arrays } = pack(message);
  const text = new TextEncoder().encode(json);
  const whole = joined([new Uint8Array(LENGTH_BYTES), text, ...arrays]);
  new DataView(whole.buffer).setUint32(0, text.length, true);
  const count = Math.ceil(whole.length / PIECE_BYTES);
  for (let index = 0; index < count; index++) {
    yield [
      { id, index, count },
      whole.buffer.slice(index * PIECE_BYTES, (index + 1) * PIECE_BYTES),
    ];
  }
}

/** Joins the pieces that arrive, and ignores repeats. Those of one message come in a row. */
export class Receiver<Message> {
  private last = { id: 0, index: 0 };
  private pieces: Uint8Array[] = [];

  /** The message that this piece completes, if any. One that lost a piece is dropped. */
  take({ id, index, count }: PieceHeader, piece: ArrayBufferView): Received<Message> | null {
    const { last } = this;
    if (id < last.id || (id === last.id && index <= last.index)) return null;
    this.last = { id, index };
    if (id !== last.id) this.pieces = [];
    if (index !== this.pieces.length) return null;
    if (this.pieces.push(bytesOf(piece)) < count) return null;
    const whole = joined(this.pieces.splice(0));
    const end = LENGTH_BYTES + new DataView(whole.buffer).getUint32(0, true);
    const message = JSON.parse(new TextDecoder().decode(whole.subarray(LENGTH_BYTES, end)));
    return { message, data: whole.subarray(end) };
  }
}
