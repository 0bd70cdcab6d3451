// Shows a game's views one after another. Bots answer at once, so others' moves are spaced out for
// the eye to follow.
import { prefersStillness } from "../shell/screen.js";

const BEAT_MS = 650;
const LONGEST_BACKLOG = 12;

export class Pacing {
  /** The `game` on show and its `entries`, which may be a few beats behind the session's. */
  shown;
  #backlog = [];
  #beat = null;
  #onView;

  /** `onView(before)` is called whenever another version is shown. */
  constructor({ game, entries, restarts }, signal, onView) {
    this.shown = { game, entries, restarts };
    this.#onView = onView;
    signal.addEventListener("abort", () => clearTimeout(this.#beat));
  }

  get caughtUp() {
    return !this.#backlog.length;
  }

  hear({ game, entries, restarts }) {
    const latest = this.#backlog.at(-1) ?? this.shown;
    // The same version comes again after an outage, with a later deadline.
    if (latest.game.version === game.version && latest.restarts === restarts) latest.game = game;
    else this.#backlog.push({ game, entries, restarts });
    this.#advance();
  }

  #advance() {
    while (this.#backlog.length) {
      const [{ game, entries }] = this.#backlog;
      const ours = entries.at(-1).content.seat === game.yourSeat && game.yourSeat !== undefined;
      const hurried =
        document.hidden || prefersStillness() || this.#backlog.length > LONGEST_BACKLOG;
      if (this.#beat && !ours && !hurried) return;
      const before = this.shown.game;
      this.shown = this.#backlog.shift();
      clearTimeout(this.#beat);
      this.#beat = setTimeout(() => {
        this.#beat = null;
        this.#advance();
      }, BEAT_MS);
      this.#onView(before);
    }
  }
}
