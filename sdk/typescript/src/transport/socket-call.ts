import type { ConnectError } from "@connectrpc/connect";
import type { Body } from "./frames.js";

/** What has come for one call on a socket, until it is read. */
export class SocketCall {
  readonly #unread: Body[] = [];
  #ending: { error?: ConnectError } | undefined;
  #wake = () => {};

  /** `onEnd` is called once, however the call ends. */
  constructor(
    readonly id: number,
    private readonly onEnd: () => void,
  ) {}

  get isOpen(): boolean {
    return !this.#ending;
  }

  get unreadCount(): number {
    return this.#unread.length;
  }

  take(body: Body): void {
    this.#unread.push(body);
    this.#wake();
  }

  end(error?: ConnectError): void {
    if (this.#ending) return;
    this.#ending = { error };
    this.onEnd();
    this.#wake();
  }

  /** The next response, or undefined after the last. An error comes after all that preceded it. */
  async next(): Promise<Body | undefined> {
    while (!this.#unread.length && !this.#ending) {
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    if (!this.#unread.length && this.#ending?.error) throw this.#ending.error;
    return this.#unread.shift();
  }
}
