// A running clock, which ticks without the page being drawn again.
import { html } from "./screen.js";
import { duration } from "./words.js";

const TICK_MS = 250;
const LOW_MS = 30_000;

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

  #tick() {
    const leftMs = this.#untilMs - Date.now();
    if (this.textContent !== duration(leftMs)) this.textContent = duration(leftMs);
    this.toggleAttribute("data-low", leftMs < LOW_MS);
  }
}

customElements.define("count-down", CountDown);

/** Counts down to a time on this device's clock. */
export const countDown = (untilMs) =>
  html`<count-down role="timer" .untilMs=${untilMs}></count-down>`;
