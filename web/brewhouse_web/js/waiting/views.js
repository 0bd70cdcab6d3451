// Shows what waits: a button in the top bar of every page, and the list behind it.
import { Phase } from "../../vendor/brewhouse.js";
import { settingsWords } from "../lobby/settings.js";
import { playerName, seatNames } from "../players/names.js";
import { me } from "../players/sign-in.js";
import { linkRow } from "../shell/lists.js";
import { recoveryWarnings } from "../shell/preferences.js";
import { html, nothing, redraw } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { dateOf, named, namedList } from "../shell/words.js";
import { isOnShow, waiting } from "./waiting.js";

export const offerKind = (table) =>
  table.rematchOfGameId ? "Rematch" : table.challengedPlayerId ? "Challenge" : "Invitation";

/** Each has the arguments of its `linkRow`. */
const offers = () => [
  ...waiting.invitations.map(({ tableId, fromPlayerId, table }) => [
    `#/table/${tableId}`,
    named(playerName(fromPlayerId)),
    settingsWords(table.settings),
    offerKind(table),
  ]),
  ...waiting.requests.map(({ playerId }) => [
    "#/friends",
    named(playerName(playerId)),
    "would like to be friends",
    "Friend request",
  ]),
];

const turns = () =>
  waiting.games
    .filter((game) => game.yourMove && !isOnShow(game))
    .map((game) => [
      `#/game/${game.id}`,
      namedList(seatNames(game.seats)),
      settingsWords(game.settings),
      game.phase === Phase.JOINING ? "Join your game" : "Your move",
    ]);

const rowsOf = (items) => items.map((item) => linkRow(...item, true));

export const offerRows = () => rowsOf(offers());

export function waitingButton() {
  const all = () => [...turns(), ...offers()];
  const items = all();
  navigator.setAppBadge?.(items.length).catch(() => {});
  if (!items.length) return nothing;
  const open = () => openSheet("Waiting for you", () => html`<ul class="list">${rowsOf(all())}</ul>`);
  const words = items.length > 1 ? "waiting" : items[0].at(-1);
  const name = `${items.length} ${items.length > 1 ? "" : `${words}, `}waiting for you`;
  return html`
    <button class="primary small calling" aria-label=${name} @click=${open}>
      ${items.length} <span>${words}</span>
    </button>
  `;
}

export function recoveryWarningView() {
  const { [me()?.id]: timeMs, ...others } = recoveryWarnings.get();
  const putAway = () => {
    recoveryWarnings.set(others);
    redraw();
  };
  if (!timeMs) return nothing;
  return html`
    <section class="alarm row" role="alert">
      <p>
        <b>An admin made a code that signs in to your account, on ${dateOf(timeMs)}.</b>
        If you did not ask for it, <a href="#/account">check your devices</a>.
      </p>
      <button class="small" @click=${putAway}>Put away</button>
    </section>
  `;
}
