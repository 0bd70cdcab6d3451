// The organiser's and the judges' controls.
import { me } from "../players/sign-in.js";
import { doing, textField } from "../shell/forms.js";
import { html, nothing } from "../shell/screen.js";
import { showCodes } from "./codes.js";
import { isBetweenRounds, phaseOf } from "./describe.js";
import { askToCopy, askToEdit } from "./editing.js";
import { askToEnter, askToInvite, showStaff } from "./people.js";
import { askToReseat } from "./reseating.js";
import { askForRoster } from "./roster.js";
import { effect, rulingButton } from "./ruling-form.js";
import { TIME_CALL } from "./rulings.js";
import { startButtons } from "./starting.js";

const button = (words, task) => html`<button @click=${doing(task)}>${words}</button>`;

function roundControls(desk, phase) {
  const { tournament } = desk;
  const { roundNumber: round, paused, finishingEarly } = tournament;
  const [running, between] = [phase === "running", isBetweenRounds(tournament)];
  const ruling = (kind, verb, words, value = {}) => rulingButton(desk, kind, verb, effect(words), () => value);
  const reseated = between ? round + 1 : round;
  const inKnockout = tournament.round?.knockout || reseated > tournament.settings.rounds;
  return [
    startButtons(desk),
    running &&
      (paused
        ? ruling("resume", "Resume", "The clocks start again.")
        : ruling("pause", "Pause", "Every clock stops, and the next round waits.")),
    running && !between && ruling("callTime", "Call time", `Each game ${TIME_CALL}`, { round }),
    running && !inKnockout && button(`Reseat round ${reseated}`, () => askToReseat(desk, reseated)),
    round > 0 &&
      phase !== "cancelled" &&
      ruling("unpair", `Unpair round ${round}`, "This voids its games and results. It is paired again when you start it.", { round }),
    running && round > 0 && !finishingEarly && ruling("finish", "Finish early", `Round ${round} becomes the last.`),
    (running || phase === "registration") &&
      ruling("cancel", "Cancel the event", "This ends the event with no winner, and calls off its games."),
  ];
}

const playerControls = (desk, phase) => [
  phase === "running"
    ? rulingButton(desk, "admit", "Admit a latecomer", textField("Name", "name"), () => ({ newcomer: {} }))
    : html`<button @click=${() => askForRoster(desk)}>Upload a roster</button>`,
  button("Enter a member", () => askToEnter(desk)),
  button("Invite players", () => askToInvite(desk)),
  button("Entry codes", async () => showCodes((await desk.act("listEntryCodes")).codes)),
];

const eventControls = (desk, open) => [
  open && button("Edit the event", () => askToEdit(desk)),
  button("Copy to a new date", () => askToCopy(desk.tournament)),
  button("Judges", () => showStaff(desk, "Judges", false)),
  !desk.tournament.coOrganiserIds.includes(me()?.id) && button("Co-organisers", () => showStaff(desk, "Co-organisers", true)),
];

export function judgingView(desk) {
  const { tournament } = desk;
  if (!tournament.youJudge) return nothing;
  const phase = phaseOf(tournament);
  const open = phase === "registration" || phase === "running";
  const row = (title, controls) => html`<div class="row" role="group" aria-label=${title}>${controls.filter(Boolean)}</div>`;
  return html`
    <section class="panel judging" aria-labelledby="judging">
      <header><h2 id="judging">Judge's desk</h2></header>
      ${phase === "cancelled" ? html`<p>To go on after all, revert the cancellation under Rulings.</p>` : row("Rounds", roundControls(desk, phase))}
      ${open ? row("Entries", playerControls(desk, phase)) : nothing}
      ${tournament.youOrganise ? row("The event", eventControls(desk, open)) : nothing}
    </section>
  `;
}
