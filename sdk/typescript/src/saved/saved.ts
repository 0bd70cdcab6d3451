import { oneAtATime } from "./one-at-a-time.js";
import type { KeyValueStorage } from "./storage.js";

const FORMAT_VERSION = 1;

interface Reading<T> {
  value: T | undefined;
  writable: boolean;
}

/** What this device remembers, as JSON. Whatever the storage refuses lasts until the program ends. */
export class Saved {
  /** `writable` is false where the stored value must stay, as it may be a guest's only key. */
  readonly #held = new Map<string, Reading<unknown>>();
  readonly #inTurn = oneAtATime();

  constructor(
    private readonly storage: KeyValueStorage,
    private readonly prefix: string,
    private readonly onError: (error: unknown) => void = () => {},
  ) {}

  /** Other tabs share the storage, so it is read afresh each time. */
  load<T>(name: string): Promise<T | undefined> {
    return this.#inTurn(async () => (await this.#read<T>(name)).value);
  }

  /** Replaces a value, or with undefined removes it. False if it is only held in memory. */
  update<T>(name: string, change: (old: T | undefined) => T | undefined): Promise<boolean> {
    return this.#inTurn(async () => {
      const { value: old, writable } = await this.#read<T>(name);
      const value = change(old);
      if (value === old) return writable && !this.#held.has(name);
      const written = writable && (await this.#write(name, value));
      if (written) this.#held.delete(name);
      else this.#held.set(name, { value, writable });
      return written;
    });
  }

  /** Replaces a value for this program alone, and leaves the stored one as it is. */
  hold(name: string, value: unknown): Promise<unknown> {
    return this.#inTurn(async () => this.#held.set(name, { value, writable: false }));
  }

  async #read<T>(name: string): Promise<Reading<T>> {
    if (this.#held.has(name)) return this.#held.get(name) as Reading<T>;
    try {
      const stored = parsed(await this.storage.getItem(this.prefix + name));
      if (stored?.formatVersion > FORMAT_VERSION) {
        throw new Error(`${this.prefix + name} was stored by a later release.`);
      }
      return { value: stored?.value ?? undefined, writable: true };
    } catch (error) {
      this.onError(error);
      return { value: undefined, writable: false };
    }
  }

  async #write(name: string, value: unknown): Promise<boolean> {
    const key = this.prefix + name;
    try {
      if (value === undefined) await this.storage.removeItem(key);
      else
        await this.storage.setItem(key, JSON.stringify({ formatVersion: FORMAT_VERSION, value }));
      return true;
    } catch (error) {
      this.onError(error);
      return false;
    }
  }
}

function parsed(text: string | null | undefined) {
  try {
    return JSON.parse(text ?? "null");
  } catch {
    return null;
  }
}
