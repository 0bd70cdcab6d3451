// How a game ended, with the score by source.
import { html, nothing } from "../shell/screen.js";
import { namedList, ordinal } from "../shell/words.js";
import { icon } from "./pieces.js";
import { DEPARTURES } from "./seats.js";

const SOURCES = [
  ["forests", "Forests", "forest"],
  ["potions", "Potions", "reserve"],
  ["creatures", "Creatures", "train"],
  ["tokens", "VP tokens", "points"],
  ["ingredients", "Leftovers", "gather"],
];
const ENDINGS = {
  END_REASON_LAST_SEAT_LEFT: "The game ended early, since too few players were left.",
  END_REASON_NO_SHOW: "A player did not take their seat.",
  END_REASON_CALLED_OFF: "A judge or an admin ended it.",
};

function headline({ game, names }, standings) {
  const winners = standings.filter((standing) => standing.rank === 1).map(({ seat }) => seat);
  if (!winners.length) return "The game was called off";
  if (winners.length > 1)
    return html`${namedList(winners.map((seat) => names[seat]))} share the win`;
  return winners[0] === game.yourSeat ? "You win!" : html`<bdi>${names[winners[0]]}</bdi> wins`;
}

function scoreTable(scene, standings) {
  const head = ({ seat, rank, departureReason }) => html`
    <th scope="col">
      <span class="rank">${rank === 1 ? icon("crown") : nothing}${ordinal(rank)}</span>
      ${scene.who(seat)} <small>${DEPARTURES[departureReason]}</small>
    </th>
  `;
  const row = ([source, words, picture]) => html`
    <tr>
      <th scope="row">${icon(picture)} ${words}</th>
      ${standings.map((standing) => html`<td>${standing.scoreBySource?.[source] ?? 0}</td>`)}
    </tr>
  `;
  return html`
    <table class="sources">
      <thead>
        <tr>
          <td></td>
          ${standings.map(head)}
        </tr>
      </thead>
      <tbody>
        ${SOURCES.map(row)}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">Total VP</th>
          ${standings.map((standing) => html`<td>${standing.score ?? 0}</td>`)}
        </tr>
      </tfoot>
    </table>
  `;
}

export function resultView(scene, buttons = nothing) {
  const { standings = [], reason } = scene.game.result;
  return html`
    <section class="result" aria-labelledby="result">
      <header>
        <h2 id="result">${headline(scene, standings)}</h2>
        ${ENDINGS[reason] && html`<p>${ENDINGS[reason]}</p>`}
        <div class="row">${buttons}</div>
      </header>
      ${standings.length ? scoreTable(scene, standings) : nothing}
    </section>
  `;
}
