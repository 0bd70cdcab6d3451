import type {
  DescMessage,
  DescMethod,
  DescMethodStreaming,
  DescMethodUnary,
  MessageInitShape,
} from "@bufbuild/protobuf";
import {
  Code,
  ConnectError,
  type StreamResponse,
  type Transport,
  type UnaryResponse,
} from "@connectrpc/connect";
import { type Signal, unlessAborted } from "../signals.js";
import { checkedBaseUrl } from "./base-url.js";
import { type Body, decodeBody, encodeBody } from "./frames.js";
import { SocketConnection, type WebSocketConstructor } from "./socket-connection.js";

export interface SocketTransportOptions {
  /** The server's address, with its sub-path if it has one: "https://example.com/brew". */
  baseUrl: string;
  /** Sends JSON, which is larger than protobuf but can be read in a browser's tools. */
  json?: boolean;
  /** For a platform that has none of its own, such as Node 20. */
  WebSocket?: WebSocketConstructor;
}

/**
 * A Connect-ES transport on the server's WebSocket. It connects when a call needs it, and repeats
 * nothing. Of a call's headers, it carries `authorization` and `x-request-id`.
 */
export class SocketTransport implements Transport {
  readonly #url: string;
  readonly #json: boolean;
  readonly #WebSocket: WebSocketConstructor;
  #connection: SocketConnection | undefined;
  #answering: SocketConnection | undefined;

  constructor({ baseUrl, json = false, WebSocket = globalThis.WebSocket }: SocketTransportOptions) {
    if (!WebSocket) throw new TypeError("This platform has no WebSocket, so pass one.");
    this.#url = `${checkedBaseUrl(baseUrl).replace(/^http/, "ws")}/socket`;
    this.#json = json;
    this.#WebSocket = WebSocket;
  }

  async unary<I extends DescMessage, O extends DescMessage>(
    method: DescMethodUnary<I, O>,
    signal: Signal,
    timeoutMs: number | undefined,
    header: HeadersInit | undefined,
    input: MessageInitShape<I>,
  ): Promise<UnaryResponse<I, O>> {
    const request = encodeBody(method.input, input, this.#json);
    const { call } = this.#open(method, request, signal, timeoutMs, header);
    const body = await call.next();
    if (body === undefined) throw new ConnectError("The call had no response.", Code.Internal);
    return { ...outline(method), stream: false, message: decodeBody(method.output, body) };
  }

  async stream<I extends DescMessage, O extends DescMessage>(
    method: DescMethodStreaming<I, O>,
    signal: Signal,
    timeoutMs: number | undefined,
    header: HeadersInit | undefined,
    input: AsyncIterable<MessageInitShape<I>>,
  ): Promise<StreamResponse<I, O>> {
    const encode = (fields: MessageInitShape<I>) => encodeBody(method.input, fields, this.#json);
    const requests = input[Symbol.asyncIterator]();
    const first = await unlessAborted(requests.next(), signal).catch((error) => {
      throw ConnectError.from(error, signal?.aborted ? Code.Canceled : Code.Unknown);
    });
    if (first.done) throw new ConnectError("A stream needs a first request.", Code.InvalidArgument);
    const { connection, call } = this.#open(method, encode(first.value), signal, timeoutMs, header);

    async function sendTheRest() {
      for (let next; !(next = await requests.next()).done;) {
        if (!call.isOpen) return void (await requests.return?.());
        connection.send({ id: call.id }, encode(next.value));
      }
      if (call.isOpen) connection.send({ id: call.id, end: true });
    }

    async function* responses() {
      try {
        for (let body; (body = await call.next()) !== undefined;) {
          yield decodeBody(method.output, body);
        }
      } finally {
        connection.cancel(call);
      }
    }

    if (method.methodKind !== "server_streaming") {
      sendTheRest().catch((error) => connection.cancel(call, ConnectError.from(error)));
    }
    return { ...outline(method), stream: true, message: responses() };
  }

  /** Gives the open streams a fresh "Bearer TOKEN", so that they outlive their own. */
  authorize(authorization: string): void {
    this.#connection?.authorize(authorization);
  }

  /** Whether `connect` has succeeded on a socket that is still open. */
  get isConnected(): boolean {
    return this.#answering?.closed === false;
  }

  /** Connects now, and says whether the server answers. A proxy may upgrade, yet pass no frame. */
  async connect(timeoutMs: number): Promise<boolean> {
    try {
      const connection = this.#current();
      // The gateway refuses a method that it doesn't know at once, and at no cost.
      const call = connection.open({ method: "/ping" }, undefined, undefined, timeoutMs);
      await call.next().catch((error: ConnectError) => {
        if (error.code !== Code.Unimplemented) throw error;
      });
      this.#answering = connection;
      return true;
    } catch {
      return false;
    }
  }

  /** Fails the open calls as UNAVAILABLE. A later call connects again. */
  close(): void {
    this.#connection?.close("The socket was closed.");
  }

  #current(): SocketConnection {
    if (!this.#connection || this.#connection.closed) {
      this.#connection = new SocketConnection(new this.#WebSocket(this.#url), this.#json);
    }
    return this.#connection;
  }

  #open(method: DescMethod, body: Body, signal: Signal, timeoutMs?: number, header?: HeadersInit) {
    if (signal?.aborted) throw new ConnectError("The call was cancelled.", Code.Canceled);
    const headers = new Headers(header);
    const head = {
      method: `/${method.parent.typeName}/${method.name}`,
      authorization: headers.get("authorization") ?? "",
      traceId: headers.get("x-request-id") ?? undefined,
    };
    const connection = this.#current();
    return { connection, call: connection.open(head, body, signal, timeoutMs) };
  }
}

function outline<M extends DescMethod>(method: M) {
  return { service: method.parent, method, header: new Headers(), trailer: new Headers() };
}
