import type { Transport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { checkedBaseUrl } from "./base-url.js";
import { SocketTransport, type SocketTransportOptions } from "./socket-transport.js";

export interface TransportOptions extends SocketTransportOptions {
  /** With "auto", the default, HTTP serves only while the socket doesn't. */
  transport?: "auto" | "socket" | "http";
  /** For HTTP. Its responses must have a streaming `body`, which React Native's own lack. */
  fetch?: typeof globalThis.fetch;
}

const HANDSHAKE_MS = 5000;
const FIRST_PROBE_PAUSE_MS = 1000;
const LONGEST_PROBE_PAUSE_MS = 300_000;

/** Chooses between the socket and HTTP for each attempt at a call. */
export class Transports {
  readonly socket: SocketTransport | undefined;
  readonly #http: Transport | undefined;
  #probe: Promise<boolean> | undefined;
  /** Set while the socket is passed over. */
  #fallback: { probeTimeMs: number; pauseMs: number } | undefined;

  constructor(options: TransportOptions) {
    const baseUrl = checkedBaseUrl(options.baseUrl);
    const { transport = "auto", json, fetch, WebSocket = globalThis.WebSocket } = options;
    if (!["auto", "socket", "http"].includes(transport)) {
      throw new TypeError(`transport must be "auto", "socket" or "http", not "${transport}".`);
    }
    if (transport === "socket" || (transport === "auto" && WebSocket !== undefined)) {
      this.socket = new SocketTransport(options);
    }
    if (transport !== "socket") {
      this.#http = createConnectTransport({ baseUrl, fetch, useBinaryFormat: !json });
    }
  }

  async choose(): Promise<Transport> {
    const { socket } = this;
    const http = this.#http;
    if (!socket || !http) return (socket ?? http)!;
    if (socket.isConnected) return socket;
    if (!this.#fallback) return (await this.#trySocket(socket)) ? socket : http;
    if (Date.now() >= this.#fallback.probeTimeMs) void this.#trySocket(socket);
    return http;
  }

  /** Puts the socket first again. If HTTP fails too, it was the server that was away. */
  endFallback(): void {
    this.#fallback = undefined;
  }

  /** Drops the socket, which may be dead. */
  reset(): void {
    this.socket?.close();
    this.endFallback();
  }

  #trySocket(socket: SocketTransport): Promise<boolean> {
    return (this.#probe ??= socket.connect(HANDSHAKE_MS).then((works) => {
      // The first failure may be a server that was starting, so the next call tries again.
      const pauseMs = this.#fallback
        ? Math.min(this.#fallback.pauseMs * 2 || FIRST_PROBE_PAUSE_MS, LONGEST_PROBE_PAUSE_MS)
        : 0;
      this.#fallback = works ? undefined : { probeTimeMs: Date.now() + pauseMs, pauseMs };
      this.#probe = undefined;
      return works;
    }));
  }
}
