// The list of tournaments, entry codes, and making a new one.
import { Role, TournamentFormat } from "../../vendor/brewhouse.js";
import { listRulesets } from "../board/rulesets.js";
import { client, until } from "../client.js";
import { nameField, SEAT_COUNTS, settingsFields, settingsFrom } from "../lobby/settings.js";
import { me, myAccount, signInAs } from "../players/sign-in.js";
import {
  ask,
  checkField,
  copyField,
  doing,
  numberField,
  selectField,
  submitting,
  textField,
} from "../shell/forms.js";
import { linkRow } from "../shell/lists.js";
import { goTo, html, nothing, setTitle } from "../shell/screen.js";
import { named } from "../shell/words.js";
import { formatWords, phaseOf, progressWords } from "./describe.js";

const ORGANISING_ROLES = [Role.ORGANISER, Role.ADMIN];
const FORMATS = [
  [TournamentFormat.SWISS, "Swiss"],
  [TournamentFormat.LEAGUE, "League"],
  [TournamentFormat.KNOCKOUT, "Knockout"],
];

export function entryCodeForm(code = "") {
  const enter = submitting(async ({ entryCode }) => {
    const signIn = await client.player.signInWithEntryCode({ entryCode });
    const path = `/tournament/${signIn.tournamentId}`;
    // The page's stream belongs to whoever opened it.
    if (location.hash === `#${path}`) location.reload();
    else goTo(path);
  });
  return html`
    <form class="joined" @submit=${enter}>
      ${textField("Entry code", "entryCode", { value: code })}<button class="primary">Enter</button>
    </form>
  `;
}

async function create(values) {
  const format = Number(values.format);
  const knockout = format === TournamentFormat.KNOCKOUT;
  const settings = {
    format,
    tableSize: Number(values.tableSize),
    ...(!knockout && { rounds: Number(values.rounds), topCut: Number(values.topCut) }),
    breakSeconds: Number(values.breakMinutes) * 60,
    maxPlayers: Number(values.maxPlayers),
    checkInRequired: Boolean(values.checkIn),
    manualRounds: Boolean(values.manual),
    invitationOnly: Boolean(values.invitationOnly),
    cardboard: Boolean(values.cardboard),
    game: settingsFrom(values),
  };
  const request = { name: values.name, settings };
  goTo(`/tournament/${(await client.tournament.createTournament(request)).tournament.id}`);
}

function askToCreate(rulesets) {
  const fields = () => html`
    ${textField("Name", "name")}
    <div class="pair">
      ${selectField("Format", "format", FORMATS)}
      ${selectField("Tables of", "tableSize", SEAT_COUNTS, 4)}
      ${numberField("Rounds, unless a knockout", "rounds", 4, 1, 200)}
      ${numberField("Top cut, or 0", "topCut", 0, 0, 2000)}
      ${numberField("Break, in minutes", "breakMinutes", 2, 0, 1440)}
      ${numberField("Most players", "maxPlayers", 2000, 2, 2000)}
    </div>
    ${settingsFields(rulesets, { publicOnly: true })} ${checkField("Rated", "rated")}
    ${checkField("Players must check in", "checkIn")}
    ${checkField("I start each round myself", "manual")}
    ${checkField("By invitation or roster only", "invitationOnly")}
    ${checkField("Played on cardboard: judges enter the results", "cardboard")}
  `;
  ask("New tournament", fields, "Open for entries", create);
}

function organiserView(account, signal) {
  if (ORGANISING_ROLES.includes(account?.role)) {
    return html`<button
      class="primary"
      @click=${doing(async () => askToCreate(await listRulesets(signal)))}
    >
      New tournament
    </button>`;
  }
  if (!me()) {
    const signIn = submitting(({ name }) => signInAs(name));
    return html`<form class="joined" @submit=${signIn}>
      ${nameField()}<button>Get my id</button>
    </form>`;
  }
  return html`
    ${copyField("Your player id", me().id)}
    <p class="quiet">
      An admin makes you an organiser with <code>brewhouse admin grant ID organiser</code>. On your
      own server, run <code>brewhouse admin appoint ID</code>. Then reload this page.
    </p>
  `;
}

export async function tournamentsPage({ signal }, code) {
  const tournaments = [];
  let pageToken;
  const loadMore = async () => {
    const page = await client.tournament.listTournaments({ pageToken }, until(signal));
    tournaments.push(...page.tournaments);
    pageToken = page.nextPageToken;
  };
  await loadMore();
  const account = await myAccount(until(signal));
  const row = (each) =>
    linkRow(
      `#/tournament/${each.id}`,
      named(each.name),
      formatWords(each),
      progressWords(each),
      phaseOf(each) === "registration",
    );
  setTitle("Tournaments");
  return () => html`
    <header class="banner"><h1>Tournaments</h1></header>
    <div class="page split">
      <div class="stack">
        <section class="panel stack tight">
          <h2>Got a code from the organiser?</h2>
          ${entryCodeForm(code)}
        </section>
        <section class="panel stack tight">
          <h2>Run your own</h2>
          ${organiserView(account, signal)}
        </section>
      </div>
      <section class="panel">
        <header><h2>Events</h2></header>
        ${
          tournaments.length
            ? html`<ul class="list">
                ${tournaments.map(row)}
              </ul>`
            : html`<p class="empty">No tournament has been announced yet.</p>`
        }
        ${pageToken ? html`<button @click=${doing(loadMore)}>Show older ones</button>` : nothing}
      </section>
    </div>
  `;
}
