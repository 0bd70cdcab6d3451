const SAMPLE_LIFE_MS = 60_000;

/** The server's clock, learnt from the replies that state it. A phone's own may be wrong. */
export class ServerTime {
  #offsetMs = 0;
  #sampleTimeMs = -Infinity;

  /** The server's time, in milliseconds from the epoch. */
  now(): number {
    return Date.now() + this.#offsetMs;
  }

  /** A time of the server's, such as a deadline, by this device's clock. */
  toLocal(timeMs: bigint | number): number {
    return Number(timeMs) - this.#offsetMs;
  }

  /** @internal */
  learnFrom(response: object): void {
    type Timed = { serverTimeMs?: bigint; game?: Timed };
    const { serverTimeMs, game } = response as Timed;
    const stated = serverTimeMs ?? game?.serverTimeMs;
    if (!stated) return;
    const now = Date.now();
    const offsetMs = Number(stated) - now;
    // A delay on the way only ever lowers a sample, so the highest recent one is the truest.
    if (offsetMs >= this.#offsetMs || Math.abs(now - this.#sampleTimeMs) > SAMPLE_LIFE_MS) {
      this.#offsetMs = offsetMs;
      this.#sampleTimeMs = now;
    }
  }
}
