// A knockout's bracket, with a column for each stage.
import { classes, html } from "../shell/screen.js";
import { seatsView } from "./results.js";

const LAST_STAGES = ["Final", "Semi-finals", "Quarter-finals"];

export function bracketView({ stages }, tournament) {
  const columns = stages.map(({ matches }) => matches.filter((match) => !match.forThird));
  const forThird = stages.flatMap(({ matches }) => matches.filter((match) => match.forThird));
  // Byes, and tables that send several players on, don't lead two by two to the next stage.
  const leadsOn = (at) => tournament.settings.tableSize === 2 && columns[at]?.length === 2 * columns[at + 1]?.length;
  const stage = (title, matches, joins = {}) => html`
    <section class="stage ${classes(joins)}" aria-label=${title}>
      <h3>${title}</h3>
      <ol>
        ${matches.map(({ seats }) => html`<li><div class="match">${seatsView(seats, tournament)}</div></li>`)}
      </ol>
    </section>
  `;
  const title = (at) => LAST_STAGES[columns.length - 1 - at] ?? `Stage ${at + 1}`;
  return html`
    <section class="panel" aria-labelledby="bracket">
      <header><h2 id="bracket">Bracket</h2></header>
      <div class="bracket" tabindex="0" role="group" aria-label="Stages">
        <div>
          ${columns.map((matches, at) => stage(title(at), matches, { "leads-on": leadsOn(at), "led-to": leadsOn(at - 1) }))}
          ${forThird.map((match) => stage("Third place", [match]))}
        </div>
      </div>
    </section>
  `;
}
