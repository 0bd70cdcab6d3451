// The game's story, in the server's sentences.
import { html } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";

const ENTRIES_SHOWN = 30;
const ROUTINE = /^event\.(potion_dealt|forest_dealt|dice_rolled)/;

const linesView = (scene, lines) => lines.map((line) => [scene.say(line), " "]);

function entriesView(scene, entries) {
  const item = ({ lines }) => {
    const turnsRound = lines.some((line) => line.key.startsWith("event.round_"));
    return html`<li class=${turnsRound ? "milestone" : ""}>${linesView(scene, lines)}</li>`;
  };
  return html`<ol class="log">
    ${entries
      .filter((entry) => entry.lines)
      .toReversed()
      .map(item)}
  </ol>`;
}

export function logView(scene) {
  const showAll = () =>
    openSheet("The whole log, newest first", () => entriesView(scene, scene.entries));
  return html`
    <section class="panel story" aria-labelledby="log">
      <header>
        <h2 id="log">Log</h2>
        <button class="small" @click=${showAll}>Show all</button>
      </header>
      <div class="scroller" tabindex="0" role="group" aria-label="Latest moves, newest first">
        ${entriesView(scene, scene.entries.slice(-ENTRIES_SHOWN))}
      </div>
    </section>
  `;
}

/** The latest seat's doings, or how the round has just begun. */
export function lastMoveView(scene) {
  const latest = scene.entries.at(-1)?.content.seat;
  const lines = scene.recent
    .filter((entry) => entry.content.seat === latest)
    .flatMap((entry) => entry.lines ?? [])
    .filter((line) => !ROUTINE.test(line.key));
  const start = lines.findLastIndex((line) => /^event\.(round_started|game_ended)/.test(line.key));
  return html`<p class="last-move" aria-live="polite">
    <span>${linesView(scene, lines.slice(Math.max(start, 0)))}</span>
  </p>`;
}
