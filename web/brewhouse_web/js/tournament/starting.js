// Starting a round, and looking at it first.
import { ask, doing } from "../shell/forms.js";
import { html, nothing } from "../shell/screen.js";
import { counted } from "../shell/words.js";
import { isBetweenRounds, phaseOf, zonedTime } from "./describe.js";

function warningsOf(tournament, hold) {
  const { uncheckedCount, settings } = tournament;
  if (phaseOf(tournament) !== "registration") return [];
  return [
    uncheckedCount && `This leaves out ${counted(uncheckedCount, "player")} who did not check in.`,
    settings.startTimeMs > Date.now() && `The players expect the start on ${zonedTime(settings.startTimeMs)}.`,
    hold && "This fixes the field and the draw. Round 1 then waits until you start it.",
  ].filter(Boolean);
}

/** With `hold`, round 1 is shown and not yet played. */
async function start(desk, round, hold) {
  const send = async () => {
    const { tournament } = await desk.act("startRound", { round, hold });
    await desk.showRound(hold ? round : tournament.roundNumber, tournament);
  };
  // The stream may be behind a registration that has just come.
  const { tournament } = await desk.act("getTournament", { page: { entrantLimit: 1, tableLimit: 1 } });
  const warnings = warningsOf(tournament, hold);
  if (!warnings.length) return send();
  ask("Start now?", () => warnings.map((words) => html`<p>${words}</p>`), hold ? "Yes, make the draw" : "Yes, start", send);
}

export function startButtons(desk) {
  const { tournament } = desk;
  const [round, before] = [tournament.roundNumber + 1, phaseOf(tournament) === "registration"];
  if (!before && (!isBetweenRounds(tournament) || tournament.finishingEarly)) return nothing;
  const preview = () => (before ? start(desk, round, true) : desk.showRound(round));
  return html`
    <button class="primary" @click=${doing(() => start(desk, round, false))}>Start round ${round}</button>
    <button @click=${doing(preview)}>Preview round ${round}</button>
  `;
}
