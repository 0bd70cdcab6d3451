// The lobby's lists of games, tables and players.
import { playerName, seatNames } from "../players/names.js";
import { me } from "../players/sign-in.js";
import { linkRow, listPanel, pagerView } from "../shell/lists.js";
import { html, nothing } from "../shell/screen.js";
import { counted, dateOf, named, namedList, ordinal } from "../shell/words.js";
import { offerRows } from "../waiting/views.js";
import { settingsWords } from "./settings.js";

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

/** A finished game, as it went for one of its players. */
export function finishedRow({ gameId, occupants, standings, endTimeMs, ratingChanges, voided, overruled }, whose) {
  const mine = ({ playerId }) => playerId === whose;
  const { rank = 0, score = 0 } = standings.find(mine) ?? {};
  const change = ratingChanges.find(mine);
  const detail = `${dateOf(endTimeMs)}${change ? ` · rating ${change.before} → ${change.after}` : ""}`;
  return linkRow(
    `#/replay/${gameId}`,
    namedList(seatNames(occupants)),
    detail,
    voided ? "Void" : `${ordinal(rank)} · ${overruled ? "by ruling" : `${score} VP`}`,
  );
}

export const ratingView = ({ value, provisional }) =>
  html`${value}${provisional ? html`<abbr title="Still a rough guess">?</abbr>` : nothing}`;

function leaderRow({ rank, rating }) {
  return html`
    <li>
      <a href="#/player/${rating.playerId}">
        <span class="place">${rank}</span>
        <span>
          <b>${named(playerName(rating.playerId))}</b>
          <small>${rating.playerId === me()?.id ? "You · " : ""}${counted(rating.gameCount, "game")}</small>
        </span>
        <b>${ratingView(rating)}</b>
      </a>
    </li>
  `;
}

export function listsView(lists) {
  const { replies } = lists;
  const [myGames, finished, live] = ["myGames", "finished", "live"].map(
    (name) => replies[name]?.games ?? [],
  );
  const [myTables, tables] = ["myTables", "tables"].map((name) => replies[name]?.tables ?? []);
  const { rows: leaders = [], yourRow } = replies.leaders ?? {};
  const notIn = (mine) => (each) => !mine.some(({ id }) => id === each.id);
  const mine = [
    ...offerRows(),
    ...(replies.tickets?.waiting ?? []).map(({ id, settings }) =>
      linkRow(`#/queue/${id}`, "In the queue", settingsWords(settings), "Waiting"),
    ),
    ...myGames.map((game) => gameRow(game, game.yourMove ? "Your move" : "Their move")),
    ...myTables.map((table) => tableRow(table, "Not started")),
    ...finished.map((game) => finishedRow(game, me()?.id)),
  ];
  const others = [
    ...tables.filter(notIn(myTables)).map((table) => tableRow(table, "Join")),
    ...live.filter(notIn(myGames)).map((game) => gameRow(game, "Watch")),
  ];
  const isOnShow = leaders.some(({ rating }) => rating.playerId === yourRow?.rating.playerId);
  const ranked = yourRow && !isOnShow ? [...leaders, yourRow].sort((a, b) => a.rank - b.rank) : leaders;
  const mineAreKnown = replies.myGames || (!me() && replies.live);
  return html`
    <div class="columns">
      ${listPanel("reserve", "My games", mine, mineAreKnown ? "Your games will gather here." : undefined, pagerView(lists, "finished", "Newer games", "Older games"))}
      ${listPanel("forest", "Join or watch", others, replies.live && replies.tables && "The forest is quiet. Nobody else is playing.", pagerView(lists, "tables", "Newer tables", "Older tables"))}
      ${listPanel("points", "Leaderboard", ranked.map(leaderRow), replies.leaders && "Win a rated game to be the first here.", pagerView(lists, "leaders", "Higher ranks", "Lower ranks"))}
    </div>
  `;
}
