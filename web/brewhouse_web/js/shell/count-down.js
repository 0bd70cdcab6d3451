// A running clock, which ticks without the page being drawn again.
import { html } from "./screen.js";
import { duration } from "./words.js";

const TICK_MS = 250;
export const LOW_MS = 30_000;

class CountDown extends HTMLElement {
  #untilMs = 0;
  #timer;

  set untilMs(timeMs) {
    this.#untilMs = timeMs;
    this.#tick();
  }

  connectedCallback() {
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }

  // Only the server can say that time is up, since it may yet give back an outage.
  #tick() {
    const leftMs = this.#untilMs - Date.now();
    const words = leftMs > 0 ? duration(leftMs) : "waiting";
    if (this.textContent !== words) this.textContent = words;
    this.toggleAttribute("data-low", leftMs > 0 && leftMs < LOW_MS);
  }
}

customElements.define("count-down", CountDown);

/** Counts down to a time on this device's clock, unless the page is `waiting` for the server. */
export const countDown = (untilMs, waiting = false) =>
  html`<count-down role="timer" .untilMs=${waiting ? 0 : untilMs}></count-down>`;
