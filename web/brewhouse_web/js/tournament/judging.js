// The organiser's and the judges' controls.
import { me } from "../players/sign-in.js";
import { ask, doing, textField } from "../shell/forms.js";
import { html, nothing } from "../shell/screen.js";
import { showCodes } from "./codes.js";
import { phaseOf } from "./describe.js";
import { askForRoster } from "./roster.js";
import { effect, rulingButton } from "./rulings.js";

function playersButton(desk, title, method, current = []) {
  const fields = () => html`
    <p>Players find their id on the Tournaments page.</p>
    ${textField("Player ids, with commas between", "ids", { value: current.join(", "), required: false })}
  `;
  const send = ({ ids }) => desk.act(method, { playerIds: ids.split(/[\s,]+/).filter(Boolean) });
  return html`<button @click=${() => ask(title, fields, "Save", send)}>${title}</button>`;
}

function runningControls(desk) {
  const pause = desk.tournament.paused
    ? rulingButton(desk, "resume", "Resume", effect("The clocks start again."))
    : rulingButton(desk, "pause", "Pause", effect("Every clock stops, and the next round waits."));
  const newcomer = () => ({ newcomer: {} });
  return [
    pause,
    rulingButton(desk, "admit", "Admit a latecomer", textField("Name", "name"), newcomer),
  ];
}

export function judgingView(desk) {
  const { tournament } = desk;
  const phase = phaseOf(tournament);
  if (!tournament.youJudge || (phase !== "registration" && phase !== "running")) return nothing;
  const round = tournament.roundNumber + 1;
  const unfinished = desk.outline.unfinishedTableCount > 0;
  const listCodes = doing(async () => showCodes((await desk.act("listEntryCodes")).codes));
  return html`
    <section class="panel" aria-labelledby="judging">
      <header><h2 id="judging">Judge's desk</h2></header>
      <div class="row">
        <button
          class="primary"
          ?disabled=${unfinished}
          @click=${doing(() => desk.act("startRound", { round }))}
        >
          Start round ${round}
        </button>
        ${phase === "running" ? runningControls(desk) : html`<button @click=${() => askForRoster(desk)}>Upload a roster</button>`}
        <button @click=${listCodes}>Entry codes</button>
        ${playersButton(desk, "Invite players", "inviteToTournament")}
        ${tournament.organiserId === me()?.id ? playersButton(desk, "Name judges", "nameJudges", tournament.judgeIds) : nothing}
        ${rulingButton(desk, "cancel", "Cancel the event", effect("This ends the event for good, and calls off its games."))}
      </div>
    </section>
  `;
}
