// The expert's suggestions, in a game against bots alone. They point at a move, and never make one.
import { scrollToAdvice } from "../board/advice.js";
import { client } from "../client.js";
import { drawNow, html, nothing, redraw } from "../shell/screen.js";
import { percent } from "../shell/words.js";

export const allowsHints = ({ seats, yourSeat }) =>
  yourSeat !== undefined && seats.every(({ playerId }, seat) => seat === yourSeat || !playerId);

export class Hints {
  /** Whether the player has yet to finish a game, or to ask for a hint in this one. */
  isNewcomer = false;
  /** The latest: the `preview` that it is for, then its `suggestions` and the `chosen` one, or an `error`. */
  #hint;

  constructor(signal) {
    this.signal = signal;
    // The button is there all the same.
    this.#learnIfNewcomer().catch(() => {});
  }

  /** A hint holds for one step of one draft. */
  at(draft) {
    return draft?.preview && this.#hint?.preview === draft.preview ? this.#hint : undefined;
  }

  async toggle(draft) {
    const { preview, start, actions } = draft;
    const hint = { preview: this.at(draft) ? undefined : preview };
    this.#hint = hint;
    this.isNewcomer = false;
    redraw();
    if (!hint.preview) return;
    try {
      const request = { gameId: start.id, expectedVersion: start.version, actions, includeText: true };
      hint.suggestions = (await client.game.getHint(request, { signal: this.signal })).suggestions;
      if (hint === this.at(draft)) this.point(hint.suggestions[0]);
    } catch (error) {
      hint.error = error;
      redraw();
    }
  }

  point(suggestion) {
    this.#hint.chosen = suggestion;
    drawNow();
    scrollToAdvice();
  }

  async #learnIfNewcomer() {
    const { games } = await client.history.listPlayerGames({ pageSize: 1 }, { signal: this.signal });
    this.isNewcomer = !games.length && !this.#hint;
    redraw();
  }
}

export const hintButton = (hints, { draft, busy }) => html`
  <button class="hint-button" aria-expanded=${Boolean(hints.at(draft))} ?disabled=${busy} @click=${() => hints.toggle(draft)}>
    Hint
  </button>
`;

function hintContent(scene, hints, draft) {
  const hint = hints.at(draft);
  if (!hint) {
    const offered = hints.isNewcomer && scene.board.turn.round === 1;
    return offered ? html`<p>New to Brew? Press <b>Hint</b> for the expert's advice.</p>` : nothing;
  }
  if (hint.error) return html`<p>There is no hint. ${hint.error.message}</p>`;
  if (!hint.suggestions) return html`<p>${scene.waiting ? "Waiting for the server…" : "The expert is thinking…"}</p>`;
  const row = (suggestion) => html`
    <button class="suggestion" aria-pressed=${suggestion === hint.chosen} @click=${() => hints.point(suggestion)}>
      <b>${percent(suggestion.winChance)}</b><span>${scene.say(suggestion.label)}</span>
    </button>
  `;
  return html`
    <p class="quiet">Your chance to win after each. Tap one to mark it.</p>
    ${hint.suggestions.map(row)}
  `;
}

export const hintView = (scene, hints, { draft }) =>
  html`<div class="hint" aria-live="polite">${hintContent(scene, hints, draft)}</div>`;
