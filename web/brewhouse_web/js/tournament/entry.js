// A player's own part in a tournament: registering, checking in and finding their table.
import { me, signInAs } from "../players/sign-in.js";
import { ask, doing, submitting, textField } from "../shell/forms.js";
import { html, nothing } from "../shell/screen.js";
import { counted, named, ordinal } from "../shell/words.js";
import { entrantName, phaseOf, pointsWords, statusOf } from "./describe.js";
import { tableView } from "./results.js";
import { entryCodeForm } from "./tournaments-page.js";

const OUT_OF_THE_FIELD = {
  waiting: "You are on the waiting list.",
  absent: "You missed the start or your last game, so you are not being paired.",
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
  const [status, phase] = [statusOf(entrant), phaseOf(tournament)];
  if (phase === "finished" || phase === "cancelled") return `The tournament is ${phase}.`;
  if (table && !table.finished) return `You are at table ${table.number}.`;
  if (status in OUT_OF_THE_FIELD) return OUT_OF_THE_FIELD[status];
  if (phase === "running") return mayPlayOn(tournament) ? "Wait here for the next round." : "Wait here for the final standings.";
  if (entrant.checkedIn) return "You are checked in. Your table will show here.";
  if (tournament.checkInOpen) return "You have a place. Check in when you are here.";
  return tournament.settings.checkInRequired ? "You have a place. Check-in has not opened yet." : "You have a place.";
}

const mayPlayOn = ({ finishingEarly, roundNumber, settings }) =>
  !finishingEarly && (roundNumber < settings.rounds || settings.topCut > 0 || !settings.rounds);

function placeView({ roundNumber, settings }, { rank, points }, table) {
  const awaitsFirstResult = !roundNumber || (roundNumber === 1 && table?.finished === false);
  if (awaitsFirstResult || !rank) return nothing;
  const score = settings.rounds ? `, with ${counted(Number(pointsWords(points)), "point")}` : "";
  return html`<p class="your-place">Your place: <b>${ordinal(rank)}</b>${score}</p>`;
}

function mayCheckIn(tournament, entrant) {
  const status = statusOf(entrant);
  if (phaseOf(tournament) === "running") return status === "absent" || (status === "waiting" && !entrant.checkedIn);
  return tournament.checkInOpen && !entrant.checkedIn && (status === "playing" || status === "waiting");
}

export function entryView(desk) {
  const { tournament } = desk;
  const { yourGameId } = tournament;
  const { yourLine: entrant, yourTable: table } = desk.outline;
  const [status, phase] = [statusOf(entrant), phaseOf(tournament)];
  const open = phase === "registration" || phase === "running";
  if (!entrant || (status === "dropped" && phase === "registration")) {
    return !open || (tournament.youJudge && phase === "running")
      ? nothing
      : html`<section class="panel entry" aria-label="Take part">${joiningView(desk)}</section>`;
  }
  const withdraw = () =>
    ask(
      "Withdraw?",
      () => html`<p>You forfeit a game that has not been dealt. After the start, only a judge can bring you back.</p>`,
      "Yes, withdraw",
      () => desk.act("withdrawFromTournament"),
    );
  return html`
    <section class="panel entry ${yourGameId ? "called" : ""}" aria-label="Your part">
      <div class="stack tight">
        <p role="status"><b>${named(entrantName(entrant))}:</b> ${whereYouStand(tournament, entrant, table)}</p>
        ${placeView(tournament, entrant, table)}
        <div class="row">
          ${yourGameId && html`<a class="button primary large" href="#/game/${yourGameId}">Go to my table</a>`}
          ${open && mayCheckIn(tournament, entrant) ? html`<button class="primary" @click=${doing(() => desk.act("checkIn"))}>Check in</button>` : nothing}
          ${open && ["playing", "waiting"].includes(status) ? html`<button @click=${withdraw}>Withdraw</button>` : nothing}
        </div>
      </div>
      ${open && table ? tableView({ ...table, gameIds: yourGameId ? [] : table.gameIds }, tournament) : nothing}
    </section>
  `;
}
