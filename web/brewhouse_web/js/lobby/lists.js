// The lobby's lists of games, tables and players.
import { TicketState } from "../../vendor/brewhouse.js";
import { playerName, seatNames } from "../players/names.js";
import { me } from "../players/sign-in.js";
import { icon } from "../shell/art.js";
import { html, nothing } from "../shell/screen.js";
import { counted, dateOf, named, namedList, ordinal } from "../shell/words.js";
import { settingsWords } from "./settings.js";

export const linkRow = (href, title, detail, tag, bright = false) => html`
  <li>
    <a href=${href}>
      <span><b>${title}</b><small>${detail}</small></span>
      <span class="tag ${bright ? "bright" : ""}">${tag}</span>
    </a>
  </li>
`;

const listPanel = (picture, title, rows, empty) => html`
  <section class="panel" aria-label=${title}>
    <header><h2>${icon(picture)} ${title}</h2></header>
    ${
      rows.length
        ? html`<ul class="list">
            ${rows}
          </ul>`
        : html`<p class="empty">${empty}</p>`
    }
  </section>
`;

const gameRow = (game, tag) =>
  linkRow(
    `#/game/${game.id}`,
    namedList(seatNames(game.seats)),
    settingsWords(game.settings),
    tag,
    game.yourMove,
  );

const tableRow = (table, tag) =>
  linkRow(
    `#/table/${table.id}`,
    namedList(seatNames(table.seats)),
    `${table.seats.length} of ${table.seatCount} seats · ${settingsWords(table.settings)}`,
    tag,
  );

function finishedRow({ gameId, occupants, result, endTimeMs, ratingChanges }) {
  const mine = ({ playerId }) => playerId === me()?.id;
  const { rank = 0, score = 0 } = result.standings.find(mine) ?? {};
  const change = ratingChanges.find(mine);
  const detail = `${dateOf(endTimeMs)}${change ? ` · rating ${change.before} → ${change.after}` : ""}`;
  return linkRow(
    `#/replay/${gameId}`,
    namedList(seatNames(occupants)),
    detail,
    `${ordinal(rank)} · ${score} VP`,
  );
}

function leaderRow({ rank, rating }) {
  return html`
    <li>
      <span class="place">${rank}</span>
      <span
        ><b>${named(playerName(rating.playerId))}</b
        ><small>${counted(rating.gameCount, "game")}</small></span
      >
      <b
        >${rating.value}${rating.provisional ? html`<abbr title="Still a rough guess">?</abbr>` : nothing}</b
      >
    </li>
  `;
}

export function listsView({
  myGames = [],
  myTables = [],
  finished = [],
  live = [],
  tables = [],
  leaders = [],
  ticket,
}) {
  const notIn = (mine) => (each) => !mine.some(({ id }) => id === each.id);
  const waiting = ticket?.state === TicketState.WAITING;
  const mine = [
    ...(waiting
      ? [linkRow("#/queue", "In the queue", settingsWords(ticket.settings), "Waiting")]
      : []),
    ...myGames.map((game) => gameRow(game, game.yourMove ? "Your move" : "Their move")),
    ...myTables.map((table) => tableRow(table, "Not started")),
    ...finished.map(finishedRow),
  ];
  const others = [
    ...tables.filter(notIn(myTables)).map((table) => tableRow(table, "Join")),
    ...live.filter(notIn(myGames)).map((game) => gameRow(game, "Watch")),
  ];
  return html`
    <div class="columns">
      ${listPanel("reserve", "My games", mine, "Your games will gather here.")}
      ${listPanel("forest", "Join or watch", others, "The forest is quiet. Nobody else is playing.")}
      ${listPanel("points", "Leaderboard", leaders.map(leaderRow), "Win a rated game to be the first here.")}
    </div>
  `;
}
