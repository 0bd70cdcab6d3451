const TICK_MS = 1000;

/** Finds the streams that have gone silent. It keeps no timer while none is open. */
export class StreamWatch {
  /** For each open stream, since when a message has been awaited. */
  readonly #awaited = new Map<AbortController, number>();
  #ticker: ReturnType<typeof setInterval> | undefined;

  constructor(
    private readonly silenceMs: number,
    private readonly onSilence: () => void,
    private readonly onTick: () => void,
  ) {}

  /** Aborts the stream if nothing comes in time. It is watched until it is aborted. */
  expect(stream: AbortController): void {
    if (stream.signal.aborted) return;
    if (!this.#awaited.size) this.#ticker = setInterval(() => this.#tick(), TICK_MS);
    if (!this.#awaited.has(stream)) {
      stream.signal.addEventListener("abort", () => {
        this.#awaited.delete(stream);
        if (!this.#awaited.size) clearInterval(this.#ticker);
      });
    }
    this.#awaited.set(stream, Date.now());
  }

  /** While its reader is busy, a stream isn't silent. */
  excuse(stream: AbortController): void {
    if (this.#awaited.has(stream)) this.#awaited.set(stream, Infinity);
  }

  // Timers stop while a device sleeps, so this goes by the wall clock.
  #tick(): void {
    for (const [stream, sinceMs] of [...this.#awaited]) {
      if (Date.now() - sinceMs <= this.silenceMs) continue;
      stream.abort();
      this.onSilence();
    }
    this.onTick();
  }
}
