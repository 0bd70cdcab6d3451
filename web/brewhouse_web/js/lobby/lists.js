// The lobby's lists of games, tables and players.
import { TicketState } from "../../vendor/brewhouse.js";
import { client } from "../client.js";
import { playerName, seatNames } from "../players/names.js";
import { me } from "../players/sign-in.js";
import { icon } from "../shell/art.js";
import { doing } from "../shell/forms.js";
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

/** A list is said to be `empty` only once the server has answered. */
function listPanel(picture, title, rows, empty, pager) {
  const offline = client.connection.state === "reconnecting";
  const trouble = rows.length ? "Offline, so this may be out of date." : "Offline. Trying again…";
  const note = offline ? trouble : rows.length ? "" : (empty ?? "Asking the server…");
  return html`
    <section class="panel" aria-label=${title}>
      <header><h2>${icon(picture)} ${title}</h2></header>
      ${note && html`<p class="empty">${note}</p>`}
      ${rows.length ? html`<ul class="list">${rows}</ul>` : nothing} ${pager}
    </section>
  `;
}

function pagerView(lists, name, back, forth) {
  const button = (words, forward) =>
    html`<button class="small" @click=${doing(() => lists.turn(name, forward))}>${words}</button>`;
  const buttons = [
    !lists.isOnFirstPage(name) && button(back, false),
    lists.replies[name]?.nextPageToken && button(forth, true),
  ].filter(Boolean);
  return buttons.length ? html`<div class="row pager">${buttons}</div>` : nothing;
}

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
        ><small>${rating.playerId === me()?.id ? "You · " : ""}${counted(rating.gameCount, "game")}</small></span
      >
      <b
        >${rating.value}${rating.provisional ? html`<abbr title="Still a rough guess">?</abbr>` : nothing}</b
      >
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
  const ticket = replies.ticket?.ticket;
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
