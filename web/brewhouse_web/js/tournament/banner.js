// The head of a tournament's page: what it is, how far it has come, and what comes next.
import { client } from "../client.js";
import { settingsWords } from "../lobby/settings.js";
import { countDown } from "../shell/count-down.js";
import { html, nothing } from "../shell/screen.js";
import { named } from "../shell/words.js";
import { formatWords, phaseOf, progressWords, zonedTime } from "./describe.js";

const timer = (words, timeMs) =>
  timeMs
    ? html`<span class="tag bright" title=${zonedTime(timeMs)}>${words} ${countDown(client.serverTime.toLocal(timeMs))}</span>`
    : nothing;

export function bannerView(tournament, buttons) {
  const { name, nextRoundTimeMs, roundEndTimeMs, settings } = tournament;
  return html`
    <header class="banner">
      <div>
        <h1>${named(name)}</h1>
        <p>${formatWords(tournament)}${settings.cardboard ? "" : ` · ${settingsWords(settings.game)}`}</p>
      </div>
      <div class="row">
        <span class="tag bright">${progressWords(tournament)}</span>
        ${timer("Start:", phaseOf(tournament) === "registration" && settings.startTimeMs)}
        ${timer("Time left:", roundEndTimeMs)} ${timer("Next round:", nextRoundTimeMs)} ${buttons}
      </div>
    </header>
  `;
}
