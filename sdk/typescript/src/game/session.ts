import { Code } from "@connectrpc/connect";
import type { Caller, CallOptions } from "../calls/caller.js";
import type { Services } from "../calls/services.js";
import { CallError, cancelled, hasCode } from "../errors.js";
import { sameBytes } from "../fairness/hashes.js";
import type { Keyring } from "../fairness/keyring.js";
import type { Ask } from "../fairness/questions.js";
import { Seat, type SeatParts } from "../fairness/seat.js";
import type { Terms } from "../fairness/terms.js";
import { type Entry, type Game, GameService } from "../gen/api.js";
import { Observable } from "../observable.js";
import { newRequestId, type RandomBytes } from "../random.js";
import { SavedDraft } from "../saved/drafts.js";
import { oneAtATime } from "../saved/one-at-a-time.js";
import type { Receipts } from "../saved/receipts.js";
import type { Saved } from "../saved/saved.js";
import type { SignIns } from "../saved/sign-ins.js";
import { linkedTo } from "../signals.js";
import { Draft } from "./draft.js";
import { GameLog, type LogOptions } from "./game-log.js";

export interface PlayOptions extends LogOptions {
  /** Closes the session. */
  signal?: AbortSignal;
  /** What the player chose. If the game differs, they are asked before it is joined. */
  chosen?: Terms;
  /** Whether to pledge. By default it does so in a live game, and asks in a slow one. */
  pledge?: boolean;
  /** Puts a question to the player. By default every answer is no. */
  ask?: Ask;
}

export interface SessionParts {
  caller: Caller;
  calls: Services["game"];
  saved: Saved;
  receipts: Receipts;
  keyring: Keyring;
  signIns: SignIns;
  randomBytes: RandomBytes;
}

interface Shown {
  game: Game;
  entries: Entry[];
  restarts: number;
}

/** One game as it happens, for a player or a spectator. Its draft's changes count as its own. */
export class GameSession extends Observable {
  /** Settles when the game is over and its last receipt is kept, or the session closes or fails. */
  readonly done: Promise<void>;
  #shown: Shown | undefined;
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
  readonly #seatParts: SeatParts;
  readonly #inTurn = oneAtATime();
  /** A spectator has none. */
  #seat: Seat | undefined;
  #checked = { restarts: 0, openings: 0 };

  /** @internal */
  static async open(parts: SessionParts, gameId: string, options: PlayOptions) {
    const session = new GameSession(parts, gameId, options);
    await session.until(() => session.#seated);
    if (!session.#seated) throw cancelled();
    return session;
  }

  private constructor(parts: SessionParts, gameId: string, wishes: PlayOptions) {
    super();
    const { signal, chosen, pledge, ask = () => false, ...options } = wishes;
    this.#parts = parts;
    this.#options = options;
    this.#life = parts.caller.lifetime(signal);
    this.#patiently = { signal: this.#life.signal, retryMs: Infinity };
    this.#log = new GameLog(gameId, options);
    const playerId = parts.signIns.current?.player.id;
    this.#seatParts = { ...parts, options: this.#patiently, playerId, chosen, pledge, ask };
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

  /** The versions of the entries in this player's name that this device did not ask for. */
  get madeElsewhere(): readonly number[] {
    return this.#seat?.madeElsewhere ?? [];
  }

  /** Whether the game waits for another device, which alone can join. */
  get isPledgedElsewhere(): boolean {
    return this.#seat?.isPledgedElsewhere ?? false;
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
    await this.#seat?.intendToResign();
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
      if (!this.#life.signal.aborted) await this.#inTurn(async () => this.#seat?.keepLatestReceipt());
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
      await this.#inTurn(async () => {
        if (!(await this.#hear(entry ? [entry] : [], game, true))) return;
        // After a restore, even our joining may be lost.
        await this.#seat?.take();
        if (!this.#seated && game?.board) await this.#seat?.keepLatestReceipt();
        this.#seated = true;
      });
      if (this.#seated && (game || presence)) this.changed();
    }
    if (!signal.aborted && !this.#shown?.game.result) {
      throw new CallError(Code.DataLoss, "The game's stream ended without a result.");
    }
  }

  /** Whether it has shown the view. Nothing is shown before it has been checked. */
  async #hear(entries: Entry[], game: Game | undefined, onStream = false): Promise<boolean> {
    const log = this.#log;
    if (!entries.every((entry) => log.add(entry))) {
      for (const entry of entries) this.#seat?.witness.note(entry);
      log.rewind();
      this.#stream?.abort();
      return false;
    }
    if (game) this.#seat?.witness.note(game);
    if (!game || (!log.endsAt(game) && game.version < log.entries.length)) return false;
    const { restarts, openings } = log;
    const shown = { game, entries: [...log.entries], restarts };
    if (!this.#seat && game.yourSeat !== undefined) {
      this.#seat = await Seat.begin(this.#seatParts, log.gameId, game.yourSeat);
      this.#seat.witness.note(game);
    }
    if (restarts !== this.#checked.restarts) this.#seat?.startAgain();
    await this.#seat?.check(game, shown.entries, onStream && openings !== this.#checked.openings);
    this.#checked = { restarts, openings: onStream ? openings : this.#checked.openings };
    if (!log.endsAt(game)) return false;
    this.#show(shown);
    return true;
  }

  #fail(error: unknown): void {
    this.#failure ??= error;
    this.close();
  }

  #show(shown: Shown): void {
    const [before, { game }] = [this.#shown?.game, shown];
    this.#shown = shown;
    const turnOf = (view?: Game) => view?.board?.turn;
    const turnEnded = before?.legalActions.length && turnOf(before)?.number !== turnOf(game)?.number;
    if (turnEnded && !game.result) {
      // A later receipt makes up for one that can't be had.
      this.#inTurn(async () => this.#seat?.keepLatestReceipt()).catch(
        (error) => hasCode(error, Code.DataLoss) && this.#fail(error),
      );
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
    const { includeText } = this.#options;
    const at = { gameId: start.id, expectedVersion: start.version, expectedHash: start.hash };
    const draft = new Draft(start, {
      saved,
      newRequestId: () => newRequestId(randomBytes),
      preview: (actions) => calls.previewActions({ ...at, actions, includeText }, this.#patiently),
      submit: async (actions, requestId) => {
        await this.#seat?.intend(requestId, actions);
        const request = { ...at, actions, requestId, includeText, includePayload: true };
        const { entries, game } = await calls.submitActions(request, this.#patiently);
        await this.#inTurn(async () => {
          for (const entry of entries) this.#seat?.witness.note(entry);
          // Once the stream has dropped the draft, the reply is old news, or of a log that was lost.
          const isCurrent = sameBytes(this.#log.entries[start.version - 1]?.hash, start.hash);
          if (!draft.isOver && isCurrent) await this.#hear(entries, game);
        }).catch((error) => hasCode(error, Code.Canceled) || this.#fail(error));
      },
      // The stream should have said so, and may be dead.
      stale: () => (this.#stream?.abort(), this.changed()),
      changed: () => this.changed(),
    });
    draft.load().catch((error) => this.#fail(error));
    return draft;
  }
}
