// The game's story, in the server's sentences.
import { html } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";

const ENTRIES_SHOWN = 30;
const ROUTINE = /^event\.(potion_dealt|forest_dealt|dice_rolled)/;
const GAIN = /^event\.(ingredients|points)_gained/;
const LINES_THAT_FIT = 3;
const SUBJECT = /^Seat \d /;

/** The lines but for those of a kind, unless that would leave nothing to tell. */
function without(kind, lines) {
  const rest = lines.filter((line) => !kind.test(line.key));
  return rest.length ? rest : lines;
}

const notable = (entry) => without(ROUTINE, entry.lines);

/** Joins sentences about one seat, so that its name is said once. */
export function condensed(lines) {
  const runs = [];
  for (const line of lines) {
    const subject = SUBJECT.exec(line.text)?.[0];
    if (subject && runs.at(-1)?.text.startsWith(subject)) {
      const { text, arguments: values } = runs.pop();
      const joined = `${text.slice(0, -1)}, ${line.text.slice(subject.length)}`;
      runs.push({ text: joined, arguments: { ...values, ...line.arguments } });
    } else runs.push(line);
  }
  return runs;
}

function entriesView(scene, told) {
  const item = (lines) => {
    const turnsRound = lines.some((line) => line.key.startsWith("event.round_"));
    const sentences = condensed(lines).map((line) => html`<p>${scene.say(line)}</p>`);
    return html`<li class=${turnsRound ? "milestone" : ""}>${sentences}</li>`;
  };
  return html`<ol class="log">
    ${told.toReversed().map(item)}
  </ol>`;
}

function showWholeLog(scene) {
  const told = scene.entries.map((entry) => entry.lines);
  openSheet("The whole log, newest first", () => entriesView(scene, told));
}

export function logView(scene) {
  return html`
    <section class="panel story" aria-labelledby="log">
      <header>
        <h2 id="log">Log</h2>
        <button class="small" @click=${() => showWholeLog(scene)}>Show all</button>
      </header>
      <div class="scroller" tabindex="0" role="group" aria-label="Latest moves, newest first">
        ${entriesView(scene, scene.entries.slice(-ENTRIES_SHOWN).map(notable))}
      </div>
    </section>
  `;
}

/** The latest seat's doings, or how the round has just begun. */
export function lastMoveView(scene) {
  const latest = scene.recent.at(-1)?.content.seat;
  const lines = scene.recent.filter((entry) => entry.content.seat === latest).flatMap(notable);
  const start = lines.findLastIndex((line) => /^event\.(round_started|game_ended)/.test(line.key));
  const told = lines.slice(Math.max(start, 0));
  const brief = told.length > LINES_THAT_FIT ? without(GAIN, told) : told;
  const sentences = condensed(brief).map((line) => [scene.say(line), " "]);
  return html`<button
    class="last-move"
    title="Show the whole log"
    @click=${() => showWholeLog(scene)}
  >
    <span aria-live="polite">${sentences}</span>
  </button>`;
}
