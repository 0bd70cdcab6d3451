// The pairings and the standings.
import { icon } from "../shell/art.js";
import { html, nothing } from "../shell/screen.js";
import { named, namedList, ordinal } from "../shell/words.js";
import { entrantName, phaseOf, pointsWords, statusOf } from "./describe.js";

function tableState({ finished, ruled, needsRuling, timeCalled, gameIds }, { gamesPerSeries }) {
  if (needsRuling) return "needs a judge";
  if (finished) return ruled ? "set by a judge" : "finished";
  if (timeCalled) return "time called";
  return gamesPerSeries > 1 && gameIds.length ? `game ${gameIds.length} of ${gamesPerSeries}` : "playing";
}

/** `note(seat, index)` gives a few words for beside the name. A seat of a bracket may still be empty. */
export function seatsView(seats, { yourEntrant, settings }, note = () => "") {
  const inSeries = settings.gamesPerSeries > 1 && seats.some((seat) => seat.gameWins);
  const row = (seat, at) => {
    if (!seat.entrant) return html`<li><small>Nobody yet</small></li>`;
    const words = seat.forfeited ? "forfeit" : note(seat, at);
    return html`
      <li class=${seat.entrant === yourEntrant ? "mine" : ""}>
        <span>${named(entrantName(seat))}</span>
        ${words && html`<small>${words}</small>`}
        ${inSeries ? html`<small class="game-wins">${seat.gameWins} won</small>` : nothing}
        ${seat.rank ? html`<b>${seat.rank === 1 ? icon("crown") : nothing}${ordinal(seat.rank)}</b>` : nothing}
      </li>
    `;
  };
  return html`<ul class="seat-list">${seats.map(row)}</ul>`;
}

function gameLinks({ gameIds, finished }) {
  return gameIds.map((gameId, at) => {
    const over = finished || at < gameIds.length - 1;
    const words = !over ? "Watch" : gameIds.length > 1 ? `Game ${at + 1}` : "Replay";
    return html`<a class="button small" href="#/${over ? "replay" : "game"}/${gameId}">${words}</a>`;
  });
}

export function tableView(table, tournament, { controls, planned } = {}) {
  const { settings } = tournament;
  const note = (seat, at) => (seat.rank ? `${seat.score} VP` : settings.cardboard && !at ? "starts" : "");
  return html`
    <section class="pairing ${table.finished ? "finished" : ""}">
      <header>
        <h3>Table ${table.number}${table.forThird ? ", for third" : ""}</h3>
        ${planned ? nothing : html`<span class="tag">${tableState(table, settings)}</span>`}
      </header>
      ${seatsView(table.seats, tournament, note)}
      <div class="row">${gameLinks(table)} ${controls?.(table)}</div>
    </section>
  `;
}

export const pairingsView = (round, tournament, controls) => html`
  <div class="pairings">${round.tables.map((table) => tableView(table, tournament, { controls, planned: round.planned }))}</div>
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
  // A knockout's rounds give no points.
  const scored = started && tournament.settings.rounds > 0;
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
        ${scored ? figures.map((figure) => html`<td class="figure-cell">${pointsWords(figure)}</td>`) : nothing}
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
          ${scored ? heads.map((head) => html`<th scope="col" class="figure-cell">${head}</th>`) : nothing}
          ${controls ? html`<td></td>` : nothing}
        </tr>
      </thead>
      <tbody>
        ${entrants.map(row)}
      </tbody>
    </table>
  `;
}
