// A game as it happens: its log, its latest view, and our moves in it.
import { newRequestId } from "../api/bytes.js";
import { call, follow } from "../api/calls.js";
import { drawNow, prefersStillness, redraw } from "../shell/screen.js";

// Bots answer at once, so others' moves are spaced out for the eye to follow.
const BEAT_MS = 650;
const LONGEST_BACKLOG = 12;

export class LiveGame {
  /** The view on show, which may be a few beats behind the log. */
  game = null;
  /** When the running clock runs out, by this device's clock. */
  deadlineMs = 0;
  /** The seats whose players have the game open. */
  connected = null;
  #log = [];
  #backlog = [];
  #beat = null;
  #sentVersion = 0;

  /** `onView(before)` is called whenever `game` has changed. */
  constructor(gameId, signal, onView) {
    this.gameId = gameId;
    this.signal = signal;
    this.onView = onView;
  }

  get entries() {
    return this.#log.slice(0, this.game.version);
  }

  /** Whether a move of ours is on its way. */
  get sending() {
    return this.#sentVersion === this.game.version;
  }

  async watch() {
    const request = () => ({
      gameId: this.gameId,
      afterVersion: this.#log.length,
      afterHash: this.#log.at(-1)?.hash,
      includeText: true,
      includePresence: true,
    });
    try {
      await follow("GameService/WatchGame", request, (news) => this.#hear(news), this.signal);
    } catch (error) {
      if (error.code !== "out_of_range" || !this.#log.length) throw error;
      // The server was restored from a backup, and no longer has what we saw.
      this.#log = [];
      this.#backlog = [];
      this.#sentVersion = 0;
      this.game = null;
      await this.watch();
    }
  }

  async submit(action) {
    if (this.sending) return;
    const { gameId, game } = this;
    const expectedVersion = (this.#sentVersion = game.version);
    const request = {
      gameId,
      expectedVersion,
      expectedHash: game.hash,
      action,
      requestId: newRequestId(),
      includeText: true,
    };
    // At once, so that no second click finds the old buttons alive.
    drawNow();
    try {
      this.#hear(await call("GameService/SubmitAction", request, this.signal));
    } catch (error) {
      this.#sentVersion = 0;
      throw error;
    } finally {
      redraw();
    }
  }

  // A move's reply and the stream bring the same news, in either order.
  #hear({ entry, game, presence }) {
    if (presence) this.connected = presence.connectedSeats ?? [];
    if (entry?.version === this.#log.length + 1) this.#log.push(entry);
    if (game?.version !== this.#log.length) return;
    const deadline = Number(game.clocks?.deadlineTimeMs ?? 0);
    const deadlineMs = deadline && deadline - Number(game.serverTimeMs) + Date.now();
    if (game.version === this.game?.version) this.deadlineMs = deadlineMs;
    else if (game.version !== this.#backlog.at(-1)?.game.version)
      this.#backlog.push({ game, deadlineMs });
    this.#advance();
  }

  #advance() {
    while (this.#backlog.length && !this.signal.aborted) {
      const { game, deadlineMs } = this.#backlog[0];
      const { content, lines } = this.#log[game.version - 1];
      const hurried =
        document.hidden || prefersStillness() || this.#backlog.length > LONGEST_BACKLOG;
      if (this.#beat && lines && content.seat !== game.yourSeat && !hurried) return;
      const before = this.game;
      this.#backlog.shift();
      Object.assign(this, { game, deadlineMs });
      this.onView(before);
      clearTimeout(this.#beat);
      this.#beat = setTimeout(() => {
        this.#beat = null;
        this.#advance();
      }, BEAT_MS);
      redraw();
    }
  }
}
