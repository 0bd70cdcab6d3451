// Moves through a game's versions. The server supplies the board at each.
import { call } from "../api/calls.js";
import { redraw } from "../shell/screen.js";
import { toastError } from "../shell/toast.js";

const STEP_MS = 900;
const ADDRESS_DELAY_MS = 300;

export class Playback {
  /** The view on show. */
  game = null;
  /** The version that has been asked for, which `game` catches up with. */
  wanted = 0;
  #views = new Map();
  #loading = false;
  #timer = null;
  #addressTimer = null;

  constructor(gameId, first, last, signal) {
    Object.assign(this, { gameId, first, last, signal });
    signal.addEventListener("abort", () => this.pause());
  }

  get playing() {
    return this.#timer !== null;
  }

  /** One call is in flight at a time, so dragging the slider skips what it has passed. */
  async show(version) {
    this.wanted = Math.min(Math.max(version, this.first), this.last);
    redraw();
    if (this.#loading) return;
    this.#loading = true;
    try {
      while (this.game?.version !== this.wanted) {
        this.game = await this.#view(this.wanted);
        redraw();
      }
      this.#updateAddress();
    } finally {
      this.#loading = false;
    }
  }

  jump(version) {
    this.pause();
    this.show(version).catch(toastError);
  }

  play() {
    const step = () => {
      if (!this.#loading)
        this.show(this.wanted === this.last ? this.first : this.wanted + 1).catch(toastError);
      if (this.wanted === this.last) this.pause();
    };
    this.#timer = setInterval(step, STEP_MS);
    step();
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    redraw();
  }

  // Browsers refuse to change the address as often as a slider moves.
  #updateAddress() {
    clearTimeout(this.#addressTimer);
    const address = `#/replay/${this.gameId}/${this.wanted}`;
    const update = () => this.signal.aborted || history.replaceState(null, "", address);
    this.#addressTimer = setTimeout(update, ADDRESS_DELAY_MS);
  }

  async #view(atVersion) {
    if (!this.#views.has(atVersion)) {
      const { game } = await call(
        "GameService/GetGame",
        { gameId: this.gameId, atVersion },
        this.signal,
      );
      this.#views.set(atVersion, game);
    }
    return this.#views.get(atVersion);
  }
}
