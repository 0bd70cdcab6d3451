import { create } from "@bufbuild/protobuf";
import type { Resumption } from "../calls/resumptions.js";
import {
  type Entry,
  type Game,
  type WatchGameRequest,
  WatchGameRequestSchema,
  type WatchGameResponse,
} from "../gen/api.js";
import { sameBytes } from "../fairness/hashes.js";
import { mergeGame } from "../merging.js";

export type LogOptions = Partial<Pick<WatchGameRequest, "includeText" | "includePresence">>;

/**
 * A game's entries, from the stream and from replies, which race each other.
 *
 * The stream is reopened after the last entry from either, so the server says if it has lost one.
 */
export class GameLog implements Resumption<WatchGameRequest, WatchGameResponse> {
  entries: Entry[] = [];
  /** How often the server's log turned out not to be the one followed so far. */
  restarts = 0;
  /** How often the stream has been opened. */
  openings = 0;
  #streamView: Game | undefined;

  constructor(
    readonly gameId: string,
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
    this.openings += 1;
    const afterVersion = this.entries.length;
    const afterHash = this.entries[afterVersion - 1]?.hash;
    const position = { gameId: this.gameId, afterVersion, afterHash };
    const always = { changesOnly: true, includePayload: true };
    return create(WatchGameRequestSchema, { ...this.options, ...position, ...always });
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
