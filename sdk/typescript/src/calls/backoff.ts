import { Code } from "@connectrpc/connect";
import type { CallError } from "../errors.js";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;
// Their delays are for the player to be told of, not to be sat out.
const PENALTIES = ["NO_SHOW_COOLDOWN", "TOO_MANY_WRONG_CODES"];
const OF_STREAMS = ["SLOW_READER", "TOO_MANY_STREAMS"];

/** Whether the same call may succeed if it is simply made again later. */
export function isPassing({ code, reason, retryAfterMs }: CallError): boolean {
  if (code !== Code.ResourceExhausted) {
    return code === Code.Unavailable || code === Code.DeadlineExceeded;
  }
  return retryAfterMs === undefined ? OF_STREAMS.includes(reason) : !PENALTIES.includes(reason);
}

/** How long one call waits between its attempts. */
export class Backoff {
  #pauseMs = FIRST_PAUSE_MS;
  #giveUpTimeMs: number | undefined;

  constructor(private readonly retryMs: number) {}

  /** Throws `error` if the wait would outlast the call's patience. */
  pauseAfter(error: CallError): number {
    // Jitter keeps the clients of a restarted gateway from all coming back at once.
    const waitMs = (error.retryAfterMs ?? 0) + this.#pauseMs * (0.5 + Math.random() / 2);
    this.#giveUpTimeMs ??= Date.now() + this.retryMs;
    if (Date.now() + waitMs > this.#giveUpTimeMs) throw error;
    this.#pauseMs = Math.min(this.#pauseMs * 2, LONGEST_PAUSE_MS);
    return waitMs;
  }
}
