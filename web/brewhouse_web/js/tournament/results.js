// The pairings and the standings.
import { icon } from "../shell/art.js";
import { html, nothing } from "../shell/screen.js";
import { named, namedList, ordinal } from "../shell/words.js";
import { entrantName, phaseOf, pointsWords, statusOf } from "./describe.js";

function tableState({ finished, ruled, needsRuling }) {
  if (needsRuling) return "needs a judge";
  return ruled ? "set by a judge" : finished ? "finished" : "playing";
}

function tableView(table, tournament, controls) {
  const seatRow = (seat) => html`
    <li class=${seat.entrant === tournament.yourEntrant ? "mine" : ""}>
      <span>${named(entrantName(seat))}</span>
      ${seat.forfeited ? html`<small>forfeit</small>` : nothing}
      ${seat.rank ? html`<small>${seat.score} VP</small><b>${seat.rank === 1 ? icon("crown") : nothing}${ordinal(seat.rank)}</b>` : nothing}
    </li>
  `;
  const [page, words] = table.finished ? ["replay", "Replay"] : ["game", "Watch"];
  return html`
    <section class="pairing ${table.finished ? "finished" : ""}">
      <header>
        <h3>Table ${table.number}</h3>
        <span class="tag">${tableState(table)}</span>
      </header>
      <ul>
        ${table.seats.map(seatRow)}
      </ul>
      <div class="row">
        ${table.gameId && html`<a class="button small" href="#/${page}/${table.gameId}">${words}</a>`}
        ${controls?.(table)}
      </div>
    </section>
  `;
}

export const pairingsView = (round, tournament, controls) => html`
  <div class="pairings">${round.tables.map((table) => tableView(table, tournament, controls))}</div>
  ${round.byes.length ? html`<p class="byes">Sitting this round out: ${namedList(round.byes.map(entrantName))}</p>` : nothing}
`;

function entrantNote(entrant, started) {
  const status = statusOf(entrant);
  if (status !== "playing") return status === "waiting" ? "waiting list" : status;
  return !started && entrant.checkedIn ? "checked in" : "";
}

export function standingsView(tournament, controls, offset = 0) {
  const { entrants, yourEntrant } = tournament;
  if (tournament.entrantsHidden)
    return html`<p class="empty">Only this tournament's entrants and judges see its players.</p>`;
  if (!entrants.length) return html`<p class="empty">Nobody has entered yet.</p>`;
  const started = phaseOf(tournament) !== "registration";
  const row = (entrant, index) => {
    const notes = [entrant.number === yourEntrant && "you", entrantNote(entrant, started)].filter(
      Boolean,
    );
    const figures = [entrant.points, entrant.opponentsPoints, entrant.wins, entrant.totalScore];
    return html`
      <tr class=${entrant.number === yourEntrant ? "mine" : ""}>
        <td>
          <span class="place ${started ? `rank-${entrant.rank}` : ""}"
            >${started ? entrant.rank || "–" : offset + index + 1}</span
          >
        </td>
        <th scope="row">
          ${named(entrantName(entrant))}
          ${notes.map((note) => html`<span class="tag">${note}</span> `)}
        </th>
        ${started ? figures.map((figure) => html`<td class="figure-cell">${pointsWords(figure)}</td>`) : nothing}
        ${controls ? html`<td>${controls(entrant)}</td>` : nothing}
      </tr>
    `;
  };
  const heads = ["Points", html`<abbr title="Opponents' average points">Opp.</abbr>`, "Wins", "VP"];
  return html`
    <table class="standings">
      <thead>
        <tr>
          <th scope="col">#</th>
          <th scope="col">Player</th>
          ${started ? heads.map((head) => html`<th scope="col" class="figure-cell">${head}</th>`) : nothing}
          ${controls ? html`<td></td>` : nothing}
        </tr>
      </thead>
      <tbody>
        ${entrants.map(row)}
      </tbody>
    </table>
  `;
}
