/** State that a screen draws. `subscribe` and `revision` fit React's `useSyncExternalStore`. */
export class Observable {
  #listeners = new Set<() => void>();
  #revision = 0;

  /** Goes up with each change. */
  get revision(): number {
    return this.#revision;
  }

  /** Calls `listener` after each change, until the function that it returns is called. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  protected changed(): void {
    this.#revision += 1;
    for (const listener of [...this.#listeners]) {
      try {
        listener();
      } catch (error) {
        // A screen's bug is reported as uncaught, and doesn't stop the work that it was told of.
        void Promise.reject(error);
      }
    }
  }
}
