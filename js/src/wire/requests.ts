import { toBase64, unpack } from "./arrays";
import { toPieces } from "./channel";

export interface Reply {
  client: string;
  number: number;
  answer?: unknown;
  error?: string;
}

interface Request {
  question: string;
  details: object;
  resolve(answer: never): void;
  reject(error: Error): void;
}

/** Numbered requests to Python, which replies to each of them in order. */
export class Requests {
  /** Every browser tab on a kernel receives every reply, so each tab has a name. */
  private readonly client = crypto.getRandomValues(new Uint32Array(2)).join("-");
  private readonly waiting = new Map<number, Request>();
  private count = 0;
  private failure: Error | null = null;

  constructor(private readonly sendPiece: (piece: object) => void) {}

  get anyWaiting(): boolean {
    return this.waiting.size > 0;
  }

  ask<Answer>(question: string, details: object): Promise<Answer> {
    return new Promise((resolve, reject) => this.send({ question, details, resolve, reject }));
  }

  settle({ client, number, answer, error }: Reply, data: Uint8Array): void {
    if (client !== this.client) return;
    for (const [earlier, request] of [...this.waiting]) {
      if (earlier > number) break;
      this.waiting.delete(earlier);
      // Replies come in order, so an earlier request or its reply was lost.
      if (earlier < number) this.send(request);
      else if (error) request.reject(new Error(error));
      else request.resolve(unpack(answer, data));
    }
  }

  /** Fail every request, now and from now on. */
  close(failure: Error): void {
    this.failure = failure;
    for (const request of this.waiting.values()) request.reject(failure);
    this.waiting.clear();
  }

  private send(request: Request): void {
    if (this.failure) throw this.failure;
    const { client } = this;
    const { question, details } = request;
    const number = ++this.count;
    for (const [header, piece] of toPieces(number, { client, number, question, details })) {
      // As text, because Panel cannot pass a binary buffer to Python.
      this.sendPiece({ client, ...header, base64: toBase64(new Uint8Array(piece)) });
    }
    this.waiting.set(number, request);
  }
}
