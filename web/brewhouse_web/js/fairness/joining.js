// What the player chose, and what they are asked before a game is joined.
import { noticeView } from "../shell/frame.js";
import { html } from "../shell/screen.js";

const WORDS = {
  OTHER_TERMS: ["This is another game", "Join it", "Don't join"],
  PLEDGE: ["Prove the dice fair?", "Yes, I'll come back", "No, just join"],
  NO_PLEDGES: ["These dice can't be proven fair", "Join it", "Don't join"],
  NEW_KEY: ["The server has a new key", "Trust it", "Don't trust it"],
};

/** The terms that each game was asked for on, by its id. */
export const chosenTerms = new Map();

export function questionView({ topic, sentence }, answer) {
  const [title, yes, no] = WORDS[topic];
  return noticeView(
    title,
    html`<p>${sentence}</p>
      <div class="row">
        <button @click=${() => answer(true)}>${yes}</button>
        <button @click=${() => answer(false)}>${no}</button>
      </div>`,
  );
}
