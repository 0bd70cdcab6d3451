import { Code } from "@connectrpc/connect";
import type { Caller, CallOptions } from "../calls/caller.js";
import type { Services } from "../calls/services.js";
import { CallError, cancelled, hasCode } from "../errors.js";
import { type Entry, type Game, GameService } from "../gen/api.js";
import { Observable } from "../observable.js";
import { newRequestId, type RandomBytes } from "../random.js";
import { SavedDraft } from "../saved/drafts.js";
import type { Receipts } from "../saved/receipts.js";
import type { Saved } from "../saved/saved.js";
import { linkedTo } from "../signals.js";
import { Draft } from "./draft.js";
import { GameLog, type LogOptions, sameBytes } from "./game-log.js";
import { Seat } from "./seat.js";

export interface PlayOptions extends LogOptions {
  /** Closes the session. */
  signal?: AbortSignal;
}

export interface SessionParts {
  caller: Caller;
  calls: Services["game"];
  saved: Saved;
  receipts: Receipts;
  randomBytes: RandomBytes;
}

/** One game as it happens, for a player or a spectator. Its draft's changes count as its own. */
export class GameSession extends Observable {
  /** Settles when the game is over and its last receipt is kept, or the session closes or fails. */
  readonly done: Promise<void>;
  #shown: { game: Game; entries: Entry[]; restarts: number } | undefined;
  #connectedSeats: number[] | undefined;
  #draft: Draft | undefined;
  #failure: unknown;
  #seated = false;
  #ended = false;
  #stream: AbortController | undefined;
  readonly #parts: SessionParts;
  readonly #options: LogOptions;
  readonly #life: AbortController;
  readonly #patiently: CallOptions;
  readonly #log: GameLog;
  readonly #seat: Seat;

  /** @internal */
  static async open(parts: SessionParts, gameId: string, options: PlayOptions) {
    const session = new GameSession(parts, gameId, options);
    await session.until(() => session.#seated);
    if (!session.#seated) throw cancelled();
    return session;
  }

  private constructor(parts: SessionParts, gameId: string, { signal, ...options }: PlayOptions) {
    super();
    this.#parts = parts;
    this.#options = options;
    this.#life = parts.caller.lifetime(signal);
    this.#patiently = { signal: this.#life.signal, retryMs: Infinity };
    this.#log = new GameLog(gameId, options);
    this.#seat = new Seat(parts.calls, parts.receipts, this.#patiently);
    this.done = this.#run();
    // `until` reports a failure too, so nobody need await this.
    this.done.catch(() => {});
  }

  /** The latest whole view, without the draft. */
  get game(): Game {
    return this.#shown!.game;
  }

  /** The log, from its first entry to that of `game`. */
  get entries(): readonly Entry[] {
    return this.#shown!.entries;
  }

  /** How often the server has gone back to a backup, so that `entries` began again. */
  get restarts(): number {
    return this.#shown!.restarts;
  }

  /** The seats whose players have the game open, with `includePresence`. */
  get connectedSeats(): readonly number[] | undefined {
    return this.#connectedSeats;
  }

  /** There is one whenever the player is to act. */
  get draft(): Draft | undefined {
    return this.#draft;
  }

  /** When the running clock runs out, by this device's clock. */
  get deadlineMs(): number | undefined {
    const deadline = this.game.clocks?.deadlineTimeMs;
    return deadline ? this.#parts.caller.serverTime.toLocal(deadline) : undefined;
  }

  /** Waits for a "ready" draft. Undefined once the session is `done`. */
  async nextTurn(): Promise<Draft | undefined> {
    await this.until(() => this.#draft?.state === "ready");
    return this.#draft;
  }

  /** Waits until `condition()` holds, or the session is `done`. */
  async until(condition: () => unknown): Promise<void> {
    while (!this.#ended && !condition()) {
      await new Promise<void>((resolve) => {
        const unsubscribe = this.subscribe(() => (unsubscribe(), resolve()));
      });
    }
    if (this.#ended) await this.done;
  }

  /** Gives up the seat. */
  async resign(): Promise<void> {
    await this.#parts.calls.resignGame({ gameId: this.game.id });
  }

  /** Stops following the game, which goes on. The draft stays saved. */
  close(): void {
    this.#life.abort();
  }

  async #run(): Promise<void> {
    try {
      do await this.#follow();
      while (this.#stream?.signal.aborted && !this.#life.signal.aborted);
      if (!this.#life.signal.aborted) await this.#seat.keepReceipt(this.game);
    } catch (error) {
      if (!hasCode(error, Code.Canceled)) this.#failure ??= error;
    }
    this.#life.abort();
    this.#ended = true;
    this.#draft?.abandon();
    this.#draft = undefined;
    this.changed();
    if (this.#failure) throw this.#failure;
  }

  /** Reads the stream to its end, or until `#stream` is aborted. */
  async #follow(): Promise<void> {
    const { signal } = (this.#stream = linkedTo(this.#life.signal));
    const news = this.#parts.caller.stream(GameService.method.watchGame, this.#log, { signal });
    for await (const { entry, game, presence } of news) {
      if (presence) this.#connectedSeats = presence.connectedSeats;
      this.#hear(entry ? [entry] : [], game);
      if (game && this.#log.endsAt(game)) {
        // After a restore, even our joining may be lost.
        await this.#seat.take(game);
        this.#seated = true;
      }
      if (this.#seated && (game || presence)) this.changed();
    }
    if (!signal.aborted && !this.#shown?.game.result) {
      throw new CallError(Code.DataLoss, "The game's stream ended without a result.");
    }
  }

  #hear(entries: Entry[], game: Game | undefined): void {
    if (!entries.every((entry) => this.#log.add(entry))) {
      this.#log.rewind();
      this.#stream?.abort();
    } else if (game && this.#log.endsAt(game)) {
      this.#show(game);
    }
  }

  #show(game: Game): void {
    const before = this.#shown?.game;
    this.#shown = { game, entries: [...this.#log.entries], restarts: this.#log.restarts };
    if (before?.board && before.board.turn?.round !== game.board?.turn?.round) {
      // A later receipt makes up for one that can't be had.
      this.#seat.keepReceipt(game).catch(() => {});
    }
    const draft = this.#draft;
    const toAct = game.legalActions.length > 0;
    if (toAct && draft && !draft.isOver && sameBytes(draft.start.hash, game.hash)) return;
    if (draft && !draft.isOver) draft.end("dropped");
    const saved = new SavedDraft(this.#parts.saved, game);
    if (!before) void saved.discardUpTo(game.version - 1);
    this.#draft = toAct ? this.#newDraft(game, saved) : undefined;
  }

  #newDraft(start: Game, saved: SavedDraft): Draft {
    const { calls, randomBytes } = this.#parts;
    const { includeText, includePayload } = this.#options;
    const at = { gameId: start.id, expectedVersion: start.version, expectedHash: start.hash };
    const draft = new Draft(start, {
      saved,
      newRequestId: () => newRequestId(randomBytes),
      preview: (actions) => calls.previewActions({ ...at, actions, includeText }, this.#patiently),
      submit: async (actions, requestId) => {
        const request = { ...at, actions, requestId, includeText, includePayload };
        const { entries, game } = await calls.submitActions(request, this.#patiently);
        // Once the stream has dropped the draft, the reply is old news, or of a log that was lost.
        if (!draft.isOver) this.#hear(entries, game);
      },
      // The stream should have said so, and may be dead.
      stale: () => (this.#stream?.abort(), this.changed()),
      changed: () => this.changed(),
    });
    draft.load().catch((error) => {
      this.#failure ??= error;
      this.close();
    });
    return draft;
  }
}
