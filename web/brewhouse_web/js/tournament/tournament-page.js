// One tournament, live: for a player, for a judge, and for a projector.
import { client, follow, until } from "../client.js";
import { settingsWords } from "../lobby/settings.js";
import { countDown } from "../shell/count-down.js";
import { doing, download } from "../shell/forms.js";
import { html, nothing, prefersStillness, setTitle } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { dateOf, named } from "../shell/words.js";
import { formatWords, phaseOf, progressWords } from "./describe.js";
import { entryView } from "./entry.js";
import { judgingView } from "./judging.js";
import { pairingsView, standingsView } from "./results.js";
import { entrantRulings, tableRulings } from "./rulings.js";

const PAGE_TURN_MS = 8000;
const FIRST_PAGE = { entrantOffset: 0, entrantLimit: 50, tableOffset: 0, tableLimit: 24 };

/** The latest view of a tournament, and the calls that change it. */
class Desk {
  tournament = null;
  /** What lies beyond the page: how long the lists are, and the player's own line and table. */
  outline = {};
  /** A round before the latest, while one is being looked at. */
  earlierRound = null;
  #stream = null;

  /** Without a `page`, it has all the standings and all the tables. */
  constructor(tournamentId, visit, page) {
    this.page = page;
    this.tournamentId = tournamentId;
    this.visit = visit;
    visit.signal.addEventListener("abort", () => this.#stream.abort());
  }

  /** Follows the tournament as whoever is signed in now. */
  watch() {
    const { tournamentId } = this;
    this.#stream?.abort();
    this.#stream = new AbortController();
    const request = { tournamentId, page: this.page, changesOnly: true };
    const stream = client.tournament.watchTournament(request, { signal: this.#stream.signal });
    follow(stream, (news) => this.#hear(news)).catch(this.visit.fail);
  }

  async act(method, more) {
    const request = { tournamentId: this.tournamentId, ...more };
    const reply = await client.tournament[method](request, until(this.visit.signal));
    if (reply.record && this.earlierRound) await this.showRound(this.earlierRound.number);
    return reply;
  }

  async showRound(round) {
    const latest = round === this.tournament.roundNumber;
    this.earlierRound = latest ? null : (await this.act("getTournamentRound", { round })).round;
  }

  turnTo(offsets) {
    this.page = { ...this.page, ...offsets };
    this.watch();
  }

  #hear({ tournament, outline = {} }) {
    if (!tournament) return;
    this.tournament = tournament;
    this.outline = outline;
    // A knockout's next round may have no tables as far on as this page.
    if (this.page?.tableOffset && !tournament.round?.tables.length) this.turnTo({ tableOffset: 0 });
    setTitle(tournament.yourGameId ? "Your table is ready" : tournament.name);
  }
}

export function tournamentPage(visit, tournamentId, projector) {
  const desk = new Desk(tournamentId, visit, projector ? undefined : FIRST_PAGE);
  desk.watch();
  if (projector) {
    const timer = setInterval(turnPages, PAGE_TURN_MS);
    visit.signal.addEventListener("abort", () => clearInterval(timer));
  }
  return () => desk.tournament && (projector ? projectorView(desk.tournament) : deskView(desk));
}

function bannerView(tournament, buttons) {
  const { name, nextRoundTimeMs, settings } = tournament;
  return html`
    <header class="banner">
      <div>
        <h1>${named(name)}</h1>
        <p>${formatWords(tournament)} · ${settingsWords(settings.game)}</p>
      </div>
      <div class="row">
        <span class="tag bright">${progressWords(tournament)}</span>
        ${nextRoundTimeMs ? html`<span class="tag bright">Next round: ${countDown(client.serverTime.toLocal(nextRoundTimeMs))}</span>` : nothing}
        ${buttons}
      </div>
    </header>
  `;
}

const roundTitle = (round) => `Round ${round.number}${round.knockout ? ", knockout" : ""}`;

function standingsTitle(tournament) {
  return (
    { registration: "Players", finished: "Final standings" }[phaseOf(tournament)] ?? "Standings"
  );
}

/** Buttons for the other pages of the `entrant` or the `table` list, if it has any. */
function pagerView(desk, list, noun) {
  const [offset, limit] = [desk.page[`${list}Offset`], desk.page[`${list}Limit`]];
  const count = desk.outline[`${list}Count`] ?? 0;
  if (count <= limit) return nothing;
  const step = (words, to) => html`
    <button
      class="small"
      ?disabled=${to < 0 || to >= count}
      @click=${() => desk.turnTo({ [`${list}Offset`]: to })}
    >
      ${words} ${noun}
    </button>
  `;
  return html`
    <div class="row">
      ${step("Previous", offset - limit)}
      <span>${offset + 1} to ${Math.min(offset + limit, count)} of ${count}</span>
      ${step("Next", offset + limit)}
    </div>
  `;
}

function roundView(desk) {
  const { tournament } = desk;
  const round = desk.earlierRound ?? tournament.round;
  if (!round) return nothing;
  const step = (words, number) => html`
    <button
      class="small"
      ?disabled=${number < 1 || number > tournament.roundNumber}
      @click=${doing(() => desk.showRound(number))}
    >
      ${words}
    </button>
  `;
  const controls = tournament.youJudge ? (table) => tableRulings(desk, round.number, table) : null;
  return html`
    <section class="panel" aria-labelledby="round">
      <header>
        <h2 id="round">${roundTitle(round)}</h2>
        ${tournament.roundNumber > 1 ? html`<div class="row">${step("Earlier", round.number - 1)}${step("Later", round.number + 1)}</div>` : nothing}
      </header>
      ${pairingsView(round, tournament, controls)}
      ${desk.earlierRound ? nothing : pagerView(desk, "table", "tables")}
    </section>
  `;
}

function recordsView(desk) {
  const saveCsv = (file) =>
    doing(async () =>
      download(`${file}.csv`, (await desk.act("exportTournamentCsv"))[file], "text/csv"),
    );
  const showRulings = doing(async () => {
    const { rulings } = await desk.act("listRulings");
    const row = ({ summary, reason, timeMs }) =>
      html`<li>
        <span><b>${summary}</b><small>${dateOf(timeMs)} ${reason && named(reason)}</small></span>
      </li>`;
    openSheet("Rulings", () =>
      rulings.length
        ? html`<ul class="list">
            ${rulings.map(row)}
          </ul>`
        : html`<p>No judge has made a ruling.</p>`,
    );
  });
  return html`
    <div class="row">
      <button class="small" @click=${showRulings}>Rulings</button>
      <button class="small" @click=${saveCsv("standings")}>Standings as CSV</button>
      <button class="small" @click=${saveCsv("pairings")}>Pairings as CSV</button>
    </div>
  `;
}

function deskView(desk) {
  const { tournament } = desk;
  const controls = tournament.youJudge ? (entrant) => entrantRulings(desk, entrant) : null;
  return html`
    ${bannerView(tournament, html`<a class="button small" href="#/tournament/${tournament.id}/projector">Projector view</a>`)}
    <div class="page">
      ${entryView(desk)} ${judgingView(desk)}
      <div class="halves">
        ${roundView(desk)}
        <section class="panel" aria-labelledby="standings">
          <header><h2 id="standings">${standingsTitle(tournament)}</h2></header>
          ${standingsView(tournament, controls, desk.page.entrantOffset)}
          ${pagerView(desk, "entrant", "players")}
        </section>
      </div>
      ${tournament.entrantsHidden ? nothing : recordsView(desk)}
    </div>
  `;
}

function projectorView(tournament) {
  const forTheRoom = { ...tournament, yourEntrant: undefined };
  const { round } = tournament;
  const panel = (title, body) => html`
    <section class="panel">
      <h2>${title}</h2>
      <div class="scroller" tabindex="0" role="group" aria-label=${title}>${body}</div>
    </section>
  `;
  return html`
    <div class="projector">
      ${bannerView(tournament, html`<a class="button small" href="#/tournament/${tournament.id}">Leave this view</a>`)}
      <div class="halves">
        ${round && panel(roundTitle(round), pairingsView(round, forTheRoom))}
        ${panel(standingsTitle(tournament), standingsView(forTheRoom))}
      </div>
    </div>
  `;
}

/** Nobody scrolls a projector, so a long list turns its own pages. */
function turnPages() {
  for (const list of document.querySelectorAll(".projector .scroller:not(:hover, :focus)")) {
    const atEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 1;
    const top = atEnd ? 0 : list.scrollTop + list.clientHeight * 0.85;
    list.scrollTo({ top, behavior: prefersStillness() ? "auto" : "smooth" });
  }
}
