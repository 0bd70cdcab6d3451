// How a game ended, with the score by source.
import { EndReason } from "../../vendor/brewhouse.js";
import { icon } from "../shell/art.js";
import { html, nothing } from "../shell/screen.js";
import { namedList, ordinal } from "../shell/words.js";
import { aboutScore, aboutSource, explained, SOURCES } from "./explanations.js";
import { DEPARTURES } from "./seats.js";

const ENDINGS = {
  [EndReason.LAST_SEAT_LEFT]: "The game ended early, since too few players were left.",
  [EndReason.NO_SHOW]: "A player did not take their seat.",
  [EndReason.CALLED_OFF]: "A judge or an admin ended it.",
};

function headline({ game, names }, standings) {
  const winners = standings.filter((standing) => standing.rank === 1).map(({ seat }) => seat);
  if (!winners.length) return "The game was called off";
  if (winners.length > 1)
    return html`${namedList(winners.map((seat) => names[seat]))} share the win`;
  return winners[0] === game.yourSeat ? "You win!" : html`<bdi>${names[winners[0]]}</bdi> wins`;
}

function scoreTable(scene, standings) {
  const head = ({ seat, rank, departureReason }) => {
    const content = html`
      <span class="rank">${rank === 1 ? icon("crown") : nothing}${ordinal(rank)}</span>
      ${scene.who(seat)} <small>${DEPARTURES[departureReason]}</small>
    `;
    return html`<th scope="col">${explained(() => aboutScore(scene, seat), content)}</th>`;
  };
  const row = ([source, words, picture]) => html`
    <tr>
      <th scope="row">${explained(() => aboutSource(source), html`${icon(picture)} ${words}`)}</th>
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

function ratingWords({ before, after }) {
  if (before === after) return `Your rating stays at ${after}.`;
  return `Your rating goes ${after > before ? "up" : "down"} from ${before} to ${after}.`;
}

/** `finished` is the result as it stands, once that is known. */
export function resultView(scene, finished, buttons = nothing, ratingChange = undefined) {
  const { reason } = scene.game.result;
  const { voided, overruled } = finished ?? {};
  const { standings } = overruled && !voided ? finished : scene.game.result;
  return html`
    <section class="result" aria-labelledby="result">
      <header>
        <h2 id="result" tabindex="-1">${voided ? "This game is void" : headline(scene, standings)}</h2>
        ${voided ? html`<p>It counts for nothing. These are the scores as they were played.</p>` : nothing}
        ${overruled && !voided ? html`<p>A judge set these places. The scores are as they were played.</p>` : nothing}
        ${ENDINGS[reason] && html`<p>${ENDINGS[reason]}</p>`}
        ${ratingChange && html`<p>${ratingWords(ratingChange)}</p>`}
        <div class="row">${buttons}</div>
      </header>
      ${standings.length ? scoreTable(scene, standings) : nothing}
    </section>
  `;
}
