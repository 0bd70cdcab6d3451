// Moves through a game's versions. The server supplies the board at each.
import { client, until } from "../client.js";
import { redraw } from "../shell/screen.js";
import { toastError } from "../shell/toast.js";

const STEP_MS = 900;
const ADDRESS_DELAY_MS = 300;

export class Playback {
  /** The view on show. */
  game = null;
  /** The version that has been asked for, which `game` catches up with. */
  wanted = 0;
  /** The seat whose view it is. With none, a finished game shows every hand. */
  seat;
  /** The first part of the address: "replay" or "review". */
  page = "replay";
  #views = new Map();
  #loading = false;
  #timer = null;
  #addressTimer = null;

  constructor({ id: gameId, version: last, result }, first, seat, signal) {
    Object.assign(this, { gameId, first, last, signal, over: Boolean(result) });
    if (this.over) this.seat = seat;
    signal.addEventListener("abort", () => this.pause());
  }

  /** The page's address for what has been asked for. */
  get path() {
    const seat = this.seat === undefined ? "" : `/seat/${this.seat + 1}`;
    return `/${this.page}/${this.gameId}/${this.wanted}${seat}`;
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
      while (this.game !== this.#views.get(this.path)) {
        this.game = await this.#view();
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

  lookFrom(seat) {
    this.seat = seat;
    this.show(this.wanted).catch(toastError);
  }

  moveTo(page) {
    this.page = page;
    this.#updateAddress();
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
    const address = `#${this.path}`;
    const update = () => this.signal.aborted || history.replaceState(null, "", address);
    this.#addressTimer = setTimeout(update, ADDRESS_DELAY_MS);
  }

  async #view() {
    const { gameId, wanted: atVersion, seat: asSeat, over, path } = this;
    if (!this.#views.has(path)) {
      const request = { gameId, atVersion, asSeat, openHands: over && asSeat === undefined };
      this.#views.set(path, (await client.game.getGame(request, until(this.signal))).game);
    }
    return this.#views.get(path);
  }
}
