import { create } from "@bufbuild/protobuf";
import type { Resumption } from "../calls/resumptions.js";
import {
  type Entry,
  type Game,
  type WatchGameRequest,
  WatchGameRequestSchema,
  type WatchGameResponse,
} from "../gen/api.js";
import { mergeGame } from "../merging.js";

export const sameBytes = (one: Uint8Array, other: Uint8Array) =>
  one.length === other.length && one.every((byte, index) => byte === other[index]);

export type LogOptions = Partial<
  Pick<WatchGameRequest, "includeText" | "includePayload" | "includePresence">
>;

/**
 * A game's entries, from the stream and from replies, which race each other.
 *
 * The stream is reopened after the last entry from either, so the server says if it has lost one.
 */
export class GameLog implements Resumption<WatchGameRequest, WatchGameResponse> {
  entries: Entry[] = [];
  /** How often the server's log turned out not to be the one followed so far. */
  restarts = 0;
  #streamView: Game | undefined;

  constructor(
    private readonly gameId: string,
    private readonly options: LogOptions,
  ) {}

  /** False if the entry is of another history than those that we have. */
  add(entry: Entry): boolean {
    if (entry.version === this.entries.length + 1) this.entries.push(entry);
    return sameBytes(this.entries[entry.version - 1]?.hash ?? entry.hash, entry.hash);
  }

  /** Whether a view shows the game after the last entry, and not an earlier or a later one. */
  endsAt({ version, hash }: Game): boolean {
    const last = this.entries[version - 1];
    return version === this.entries.length && last !== undefined && sameBytes(last.hash, hash);
  }

  request(): WatchGameRequest {
    const afterVersion = this.entries.length;
    const afterHash = this.entries[afterVersion - 1]?.hash;
    const position = { gameId: this.gameId, afterVersion, afterHash };
    return create(WatchGameRequestSchema, { ...this.options, ...position, changesOnly: true });
  }

  take(response: WatchGameResponse): WatchGameResponse {
    if (response.game)
      response.game = this.#streamView = mergeGame(this.#streamView, response.game);
    return response;
  }

  rewind(): boolean {
    if (!this.entries.length) return false;
    this.entries = [];
    this.restarts += 1;
    return true;
  }
}
