// Calls a player to their table, on whatever page they are.
import { Phase } from "../../vendor/brewhouse.js";
import { html } from "../shell/screen.js";
import { isOnShow, waiting } from "../waiting/waiting.js";

const awaitsUs = (game) => game.tournamentId && game.phase === Phase.JOINING && game.yourMove;

// The tournament's own page has the call in its first panel.
const isInSight = (game) => isOnShow(game) || location.hash.startsWith(`#/tournament/${game.tournamentId}`);

export const tableCallsView = () =>
  waiting.games
    .filter((game) => awaitsUs(game) && !isInSight(game))
    .map(
      (game) => html`
        <section class="table-call row" role="alert">
          <p><b>Your next tournament game is ready.</b></p>
          <a class="button primary" href="#/game/${game.id}">Go to my table</a>
        </section>
      `,
    );
