// The parts of the dock that show a draft: its steps, Undo, and the question before a final one.
import { condensed } from "../board/log.js";
import { icon } from "../shell/art.js";
import { askBeforeFinal } from "../shell/preferences.js";
import { html, nothing, redraw } from "../shell/screen.js";

/** What several steps change in all: for each `key`, the first `before` and the last `after`. */
function overall(changes, key) {
  const net = new Map();
  for (const change of changes) {
    const { before } = net.get(change[key]) ?? change;
    net.set(change[key], { ...change, before });
  }
  return [...net.values()].filter(({ before, after }) => before !== after);
}

function changesView(scene, effects) {
  const leader = (seat) => (seat === undefined ? "nobody" : scene.who(seat));
  const scores = overall(
    effects.flatMap((effect) => effect.scores),
    "seat",
  ).map(
    ({ seat, before, after }) => html`<li>${scene.who(seat)}: ${before} → <b>${after} VP</b></li>`,
  );
  const forests = overall(
    effects.flatMap((effect) => effect.forests),
    "forest",
  ).map(
    ({ forest, before, after }) =>
      html`<li>
        Lead in ${scene.ruleset.forest(forest).name}: ${leader(before)} → ${leader(after)}
      </li>`,
  );
  const changes = [...scores, ...forests];
  return changes.length
    ? html`<ul class="changes">
        ${changes}
      </ul>`
    : nothing;
}

function warning(scene, turn) {
  if (!navigator.onLine) return "You are offline, and your clock may still be running.";
  if (!scene.timeIsLow || !turn.unsent) return null;
  return `Time ${scene.waiting ? "may be" : "is"} running out, and your move is not sent!`;
}

export function unsentView(scene, turn) {
  const { draft, lines, sending } = turn;
  if (!lines.length) return nothing;
  const words = warning(scene, turn);
  const sentences = condensed(lines).map((line) => [scene.say(line), " "]);
  return html`
    ${words && html`<p class="warning" role="alert">${words}</p>`}
    <div class="unsent-steps scroller" tabindex="0" role="group" aria-label="Your draft">
      <p aria-live="polite">
        <span class="tag">${sending ? "Sending…" : "Not sent yet"}</span> ${sentences}
      </p>
      ${changesView(scene, draft.effects)}
    </div>
  `;
}

export function undoView({ draft }) {
  const button = (name, words, keys, possible) => html`
    <button
      data-repeats
      title="${words} (${keys.replace("Control", "Ctrl")})"
      aria-keyshortcuts=${keys}
      ?disabled=${!possible}
      @click=${() => draft[name]()}
    >
      ${icon(name)}<span>${words}</span>
    </button>
  `;
  return html`<div class="undoing">
    ${button("undo", "Undo", "Control+Z", draft.canUndo)}
    ${button("redo", "Redo", "Control+Shift+Z", draft.canRedo)}
  </div>`;
}

export function askingSwitch() {
  const change = (event) => {
    askBeforeFinal.set(event.target.checked);
    redraw();
  };
  return html`<label class="check">
    <input type="checkbox" .checked=${askBeforeFinal.get()} @change=${change} />Ask before a final
    move
  </label>`;
}

function whyFinal({ draws, passes }) {
  if (draws) return "It rolls a die or turns up a card.";
  return passes ? "It passes the move on." : "A draft can't be any longer.";
}

export const questionView = (turn) => html`
  <p class="prompt" id="question" aria-live="polite">
    <b>${icon("lock")} This can't be undone.</b> <span>${whyFinal(turn.draft.effects.at(-1))}</span>
  </p>
  <div class="answers">
    ${askingSwitch()}
    <button class="primary" data-confirm aria-describedby="question" @click=${() => turn.send()}>
      Confirm
    </button>
  </div>
`;
