import { Code, ConnectError } from "@connectrpc/connect";
import { onAbort, type Signal } from "../signals.js";
import { type Body, connectError, decodeFrame, encodeFrame, type Head } from "./frames.js";
import { SocketCall } from "./socket-call.js";

/** As much of a WebSocket as browsers, React Native and the `ws` package have in common. */
interface WebSocketLike {
  binaryType: string;
  onopen: ((event: any) => void) | null;
  onmessage: ((event: any) => void) | null;
  onerror: ((event: any) => void) | null;
  onclose: ((event: any) => void) | null;
  send(data: any): void;
  close(): void;
}

export type WebSocketConstructor = new (url: string) => WebSocketLike;

// A WebSocket can't be told to slow down, so a stream that isn't read has to be ended.
const MOST_UNREAD = 10_000;

/** One WebSocket, from its handshake to its close, and the calls on it. */
export class SocketConnection {
  closed = false;
  readonly #calls = new Map<number, SocketCall>();
  #lastId = 0;
  #framesHeard = 0;
  /** The last one that was sent after the handshake. */
  #authorization: string | undefined;
  /** The frames that wait for the handshake, until that is done. */
  #early: { id?: number; frame: string | Uint8Array }[] | undefined = [];

  constructor(
    private readonly socket: WebSocketLike,
    private readonly json: boolean,
  ) {
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      for (const { frame } of this.#early ?? []) socket.send(frame);
      this.#early = undefined;
    };
    socket.onmessage = ({ data }) => this.#hear(data);
    socket.onerror = () => this.close("The socket failed.");
    socket.onclose = ({ code, reason }) => this.close(`The socket closed: ${reason || code}.`);
  }

  open(head: Head, body: Body | undefined, signal: Signal, timeoutMs?: number): SocketCall {
    const id = ++this.#lastId;
    const cleanUps: (() => void)[] = [() => this.#calls.delete(id)];
    const call = new SocketCall(id, () => cleanUps.forEach((cleanUp) => cleanUp()));
    this.#calls.set(id, call);
    this.send({ ...head, id }, body);
    if (timeoutMs !== undefined && timeoutMs > 0) {
      const heardBefore = this.#framesHeard;
      const timer = setTimeout(() => {
        this.cancel(call, new ConnectError("The call took too long.", Code.DeadlineExceeded));
        // A connection that was cut off sends no reset, so this is the only sign of it.
        if (this.#framesHeard === heardBefore) this.close("The socket went silent.");
      }, timeoutMs);
      cleanUps.push(() => clearTimeout(timer));
    }
    cleanUps.push(onAbort(signal, () => this.cancel(call)));
    return call;
  }

  send(head: Head, body?: Body): void {
    if (this.closed) return;
    if (this.#early) {
      this.#early.push({ id: head.id, frame: encodeFrame(head, body, this.json) });
      return;
    }
    // The server remembers a token, so it is left out while it stays the same.
    const authorization =
      head.authorization === this.#authorization ? undefined : head.authorization;
    this.#authorization = authorization ?? this.#authorization;
    this.socket.send(encodeFrame({ ...head, authorization }, body, this.json));
  }

  authorize(authorization: string): void {
    if (!this.#early && authorization !== this.#authorization) this.send({ authorization });
  }

  cancel(call: SocketCall, error = new ConnectError("The call was cancelled.", Code.Canceled)) {
    if (!call.isOpen) return;
    call.end(error);
    if (this.#early) this.#early = this.#early.filter(({ id }) => id !== call.id);
    else this.send({ id: call.id, cancel: true });
  }

  /** Fails every open call as UNAVAILABLE. */
  close(why: string): void {
    if (this.closed) return;
    this.closed = true;
    this.socket.onopen = this.socket.onmessage = null;
    this.socket.close();
    for (const call of [...this.#calls.values()]) call.end(new ConnectError(why, Code.Unavailable));
  }

  #hear(data: string | ArrayBuffer): void {
    let head, body;
    try {
      [head, body] = decodeFrame(data);
    } catch {
      return this.close("The socket brought a frame that can't be read.");
    }
    this.#framesHeard += 1;
    const call = this.#calls.get(head.id);
    if (!call) return;
    if (body !== undefined) call.take(body);
    if (head.end) call.end(head.error && connectError(head.error));
    if (call.unreadCount >= MOST_UNREAD) {
      this.cancel(call, new ConnectError("The stream was read too slowly.", Code.Unavailable));
    }
  }
}
