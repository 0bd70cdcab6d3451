// The lists of tournaments, entry codes, and the way to make a new one.
import { Role } from "../../vendor/brewhouse.js";
import { client, until } from "../client.js";
import { nameField } from "../lobby/settings.js";
import { me, myAccount, signInAs } from "../players/sign-in.js";
import { copyField, doing, submitting, textField } from "../shell/forms.js";
import { linkRow } from "../shell/lists.js";
import { goTo, html, nothing, setTitle } from "../shell/screen.js";
import { named } from "../shell/words.js";
import { formatWords, phaseOf, progressWords, zonedTime } from "./describe.js";
import { askToCreate } from "./editing.js";

const organises = (account) => [Role.ORGANISER, Role.ADMIN].includes(account?.role);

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

function organiserView(account, signal) {
  if (organises(account)) {
    return html`<button class="primary" @click=${doing(() => askToCreate(signal))}>New tournament</button>`;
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

function eventRow(event) {
  const open = phaseOf(event) === "registration";
  const { startTimeMs } = event.settings;
  const detail = `${open && startTimeMs ? `${zonedTime(startTimeMs)} · ` : ""}${formatWords(event)}`;
  return linkRow(`#/tournament/${event.id}`, named(event.name), detail, progressWords(event), open);
}

/** Loads a list's first page, and gives the function that draws the list. */
async function eventList(signal, title, mine) {
  const events = [];
  let pageToken;
  const loadMore = async () => {
    const page = await client.tournament.listTournaments({ pageToken, mine }, until(signal));
    events.push(...page.tournaments);
    pageToken = page.nextPageToken;
  };
  await loadMore();
  if (mine && !events.length) return () => nothing;
  return () => html`
    <section class="panel" aria-label=${title}>
      <header><h2>${title}</h2></header>
      ${events.length ? html`<ul class="list">${events.map(eventRow)}</ul>` : html`<p class="empty">No tournament has been announced yet.</p>`}
      ${pageToken ? html`<button @click=${doing(loadMore)}>Show older ones</button>` : nothing}
    </section>
  `;
}

export async function tournamentsPage({ signal }, code) {
  const account = await myAccount(until(signal));
  const isWhole = account?.devices.some((device) => device.current && !device.onlyTournamentId);
  const [mine, all] = await Promise.all([
    isWhole ? eventList(signal, "Your events", true) : () => nothing,
    eventList(signal, "Events", false),
  ]);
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
      <div class="stack">${mine()} ${all()}</div>
    </div>
  `;
}
