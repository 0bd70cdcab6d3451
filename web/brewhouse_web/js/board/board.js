// The whole table, as the game page and the replay both show it.
import { html, nothing } from "../shell/screen.js";
import { marketView, pilesView } from "./cards.js";
import { aboutRound, explained } from "./explanations.js";
import { lastMoveView, logView } from "./log.js";
import { forestsView, villageView } from "./places.js";
import { scoreStrip, seatsView } from "./seats.js";

/** `above` goes over the Forests, `aside` under the seats, and `dock` stays in sight. */
export function boardView(scene, { above = nothing, aside = nothing, dock = nothing }) {
  const { board, game, ruleset, moves } = scene;
  const round = html`Round ${board.turn.round} <small>of ${ruleset.rounds}</small>`;
  return html`
    <div class="game ${moves?.aiming ? "aiming" : ""}" data-version=${game.version}>
      <div class="table">
        <div class="status">
          <h1>${explained(() => aboutRound(scene), round)}</h1>
          ${scoreStrip(scene)} ${lastMoveView(scene)}
        </div>
        ${above}
        ${game.result && !board.forests.some((slot) => slot.forest) ? nothing : forestsView(scene)}
        ${villageView(scene)}
        <div class="shelves">${marketView(scene)} ${pilesView(scene)}</div>
      </div>
      <div class="side">${seatsView(scene)} ${aside} ${logView(scene)}</div>
      ${dock}
    </div>
  `;
}
