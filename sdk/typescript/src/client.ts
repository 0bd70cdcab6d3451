import { Caller, type CallerOptions, type CallOptions, type StreamOptions } from "./calls/caller.js";
import type { Connection } from "./calls/connection.js";
import type { ServerTime } from "./calls/server-time.js";
import { type Services, servicesOf } from "./calls/services.js";
import { type FeedRequest, type FeedUpdate, readFeed } from "./changes.js";
import { cancelled } from "./errors.js";
import { Keyring } from "./fairness/keyring.js";
import { findGame, type TicketRequest } from "./game/queue.js";
import { Rulesets } from "./game/rulesets.js";
import { GameSession, type PlayOptions, type SessionParts } from "./game/session.js";
import type { PublicKey, Ruleset, WatchNoticesResponse } from "./gen/api.js";
import { type NoticeOptions, unreadNotices } from "./notices.js";
import { platformRandomBytes, type RandomBytes } from "./random.js";
import { readReceipts, readRecords } from "./record/files.js";
import type { Report } from "./record/report.js";
import { verifyRecords } from "./record/verifier.js";
import { Receipts } from "./saved/receipts.js";
import { Saved } from "./saved/saved.js";
import { type Locks, SignIns } from "./saved/sign-ins.js";
import type { KeyValueStorage } from "./saved/storage.js";
import { type TransportOptions, Transports } from "./transport/transports.js";

export interface ClientOptions extends TransportOptions, CallerOptions {
  /** Where sign-ins, receipts and drafts are kept. */
  storage: KeyValueStorage;
  /** Starts each key. The default is "brewhouse.", and each server needs one of its own. */
  storagePrefix?: string;
  /** Hears when the storage fails. What it refused is kept in memory. */
  onStorageError?: (error: unknown) => void;
  /** Keeps programs that share the storage from refreshing at once: `navigator.locks`. */
  locks?: Locks;
  /** The default is `crypto.getRandomValues`. */
  randomBytes?: RandomBytes;
}

export interface Client extends Services {}

/** Every service of one server, as in `client.game.getGame({ gameId })`, and what builds on them. */
export class Client {
  readonly signIns: SignIns;
  readonly receipts: Receipts;
  readonly connection: Connection;
  readonly serverTime: ServerTime;
  readonly #parts: SessionParts;
  readonly #rulesets: Rulesets;

  /** Reads who is signed in. It doesn't connect until a call needs to. */
  static async open(options: ClientOptions): Promise<Client> {
    const client = new Client(options);
    await Promise.all([client.signIns.reload(), client.receipts.changeAlarms()]);
    return client;
  }

  private constructor(options: ClientOptions) {
    const { storage, storagePrefix = "brewhouse.", randomBytes = platformRandomBytes() } = options;
    if (!storage) throw new TypeError("Pass `storage`, such as localStorage or memoryStorage().");
    const saved = new Saved(storage, storagePrefix, options.onStorageError);
    this.signIns = new SignIns(saved, options.locks);
    this.receipts = new Receipts(saved);
    const caller = new Caller(new Transports(options), this.signIns, options);
    this.connection = caller.connection;
    this.serverTime = caller.serverTime;
    Object.assign(this, servicesOf(caller, randomBytes));
    const { game: calls, receipts, signIns } = this;
    const keyring = new Keyring(calls, saved);
    this.#parts = { caller, calls, saved, receipts, keyring, signIns, randomBytes };
    this.#rulesets = new Rulesets(this.game, saved);
  }

  /**
   * Waits in the queue, and gives the game's id. The signal leaves the queue, but a game that was
   * found first is still given, since its players are waiting.
   */
  findGame(request: TicketRequest, options: { signal?: AbortSignal } = {}): Promise<string> {
    return findGame(this.matchmaking, request, options.signal);
  }

  /** Follows a game, and takes the player's seat if they have one. */
  play(gameId: string, options: PlayOptions = {}): Promise<GameSession> {
    return GameSession.open(this.#parts, gameId, options);
  }

  /** A finished game's record, for `brewhouse verify`. With `corrected`, it says if it is voided or overruled. */
  async record(gameId: string, { corrected, ...options }: { signal?: AbortSignal; corrected?: boolean } = {}): Promise<string> {
    let record = "";
    for await (const { lines } of this.game.exportGame({ gameId }, options)) {
      // A stream that dropped is opened again, and starts from the top.
      record = lines.startsWith('{"format"') ? lines : record + lines;
    }
    if (options.signal?.aborted) throw cancelled();
    const game = corrected ? await this.result(gameId, options) : undefined;
    if (!game || !(game.voided || game.overruled)) return record;
    const ranks = [...game.standings].sort((a, b) => a.seat! - b.seat!).map(({ rank }) => rank);
    const correction = { voided: game.voided, overruled: game.overruled, ranks };
    return record.replace(/^[^\n]*/, (header) => JSON.stringify({ ...JSON.parse(header), correction }));
  }

  /** A result as it stands. There is none for a game that is under way, was called off, or has only just ended. */
  async result(gameId: string, options: { signal?: AbortSignal } = {}) {
    try {
      return (await this.history.getFinishedGame({ gameId }, options)).game;
    } catch (error) {
      if ((error as { reason?: string }).reason !== "RESULT_NOT_FOUND") throw error;
      return undefined;
    }
  }

  /** The server's keys that this device trusts. */
  keptKeys(): Promise<PublicKey[]> {
    return this.#parts.keyring.kept();
  }

  /** Checks a finished game's record against the keys and receipts that this device has kept. */
  async check(gameId: string, options: { signal?: AbortSignal } = {}) {
    const [keys, receipts] = await Promise.all([this.keptKeys(), this.receipts.file(gameId)]);
    const record = await this.record(gameId, options);
    const [first] = readRecords(record);
    const against = (file: string): Report =>
      verifyRecords([{ ...first!, gameId }], { keys, receipts: file ? readReceipts(file) : [] })[0]!;
    let report = against(receipts);
    // Only a restore that the record marks excuses the receipts that it undid.
    const undone = await this.receipts.file(gameId, "undone");
    if (undone && report.verdict === "sound" && report.chance !== "restored") report = against(receipts + undone);
    return { report, record, receipts, keys };
  }

  /** The cards that a game's ids stand for, by its `rulesetHash`. */
  ruleset(hash: Uint8Array, options?: CallOptions): Promise<Ruleset> {
    return this.#rulesets.get(hash, options);
  }

  /** Each `notice` that this device has yet to read, or a `gap` where some may have been lost. */
  notices(options: NoticeOptions = {}): AsyncGenerator<WatchNoticesResponse, void> {
    return unreadNotices(this.notice, this.#parts.saved, this.signIns, options);
  }

  /** The feed of changes. After a restore, an update's `rewoundTo` says what to forget. */
  changes(request: FeedRequest = {}, options: StreamOptions = {}): AsyncGenerator<FeedUpdate, void> {
    return readFeed(this.history, request, options);
  }

  /** Tries everything again now, on a new connection. Call it when the network has changed. */
  reconnect(): void {
    this.#parts.caller.reconnect();
  }

  /** Ends every call, stream and session for good, so that a program can exit. */
  close(): void {
    this.#parts.caller.close();
  }
}
