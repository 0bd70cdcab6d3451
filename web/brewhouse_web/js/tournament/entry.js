// A player's own part in a tournament: registering, checking in and finding their table.
import { me, signInAs } from "../players/sign-in.js";
import { ask, doing, submitting, textField } from "../shell/forms.js";
import { html, nothing } from "../shell/screen.js";
import { named } from "../shell/words.js";
import { entrantName, phaseOf, statusOf } from "./describe.js";
import { entryCodeForm } from "./tournaments-page.js";

const OUT_OF_THE_FIELD = {
  waiting: "You are on the waiting list.",
  absent: "You had not checked in by the start. A judge can still admit you.",
  dropped: "You have left this tournament.",
  disqualified: "You have been disqualified.",
  eliminated: "You are out. Well played!",
};

function joiningView(desk) {
  const register = submitting(async ({ name }) => {
    const wasSignedIn = me();
    if (!wasSignedIn) await signInAs(name);
    await desk.act("registerForTournament", { name }).finally(() => wasSignedIn || desk.watch());
  });
  return html`
    <form class="joined" @submit=${register}>
      ${textField("Your name in the standings", "name", { value: me()?.displayName ?? "" })}<button
        class="primary"
      >
        Register
      </button>
    </form>
    ${entryCodeForm()}
  `;
}

function whereYouStand(tournament, entrant, table) {
  const status = statusOf(entrant);
  if (status in OUT_OF_THE_FIELD) return OUT_OF_THE_FIELD[status];
  if (phaseOf(tournament) === "registration") {
    return entrant.checkedIn
      ? "You are checked in. Your table will show here."
      : "You have a place. Check in when you are here.";
  }
  return table && !table.finished
    ? `You are at table ${table.number}.`
    : "Wait here for the next round.";
}

export function entryView(desk) {
  const { tournament } = desk;
  const phase = phaseOf(tournament);
  if (phase !== "registration" && phase !== "running") return nothing;
  const { yourGameId } = tournament;
  const { yourLine: entrant, yourTable: table } = desk.outline;
  const status = statusOf(entrant);
  if (!entrant || (status === "dropped" && phase === "registration")) {
    return tournament.youJudge && phase === "running"
      ? nothing
      : html`<section class="panel entry" aria-label="Take part">${joiningView(desk)}</section>`;
  }
  const inField = status === "playing" || status === "waiting";
  const withdraw = () =>
    ask(
      "Withdraw?",
      () => html`<p>Once it has started, only a judge can bring you back.</p>`,
      "Yes, withdraw",
      () => desk.act("withdrawFromTournament"),
    );
  return html`
    <section class="panel entry ${yourGameId ? "called" : ""}" aria-label="Your part">
      <p role="status">
        <b>${named(entrantName(entrant))}:</b> ${whereYouStand(tournament, entrant, table)}
      </p>
      <div class="row">
        ${yourGameId && html`<a class="button primary large" href="#/game/${yourGameId}">Go to my table</a>`}
        ${inField && phase === "registration" && !entrant.checkedIn ? html`<button class="primary" @click=${doing(() => desk.act("checkIn"))}>Check in</button>` : nothing}
        ${inField ? html`<button @click=${withdraw}>Withdraw</button>` : nothing}
      </div>
    </section>
  `;
}
