// One tournament, live, for a player or a judge.
import { doing } from "../shell/forms.js";
import { html, nothing } from "../shell/screen.js";
import { bannerView } from "./banner.js";
import { bracketView } from "./bracket.js";
import { lastRoundToSee, roundTitle, scheduleWords, standingsTitle, zonedTime } from "./describe.js";
import { Desk } from "./desk.js";
import { entryView } from "./entry.js";
import { judgingView } from "./judging.js";
import { recordsView } from "./records.js";
import { pairingsView, standingsView } from "./results.js";
import { entrantRulings, tableRulings } from "./rulings.js";

const FIRST_PAGE = { entrantOffset: 0, entrantLimit: 50, tableOffset: 0, tableLimit: 24 };

export function tournamentPage(visit, tournamentId) {
  const desk = new Desk(tournamentId, visit, FIRST_PAGE);
  desk.watch();
  return () => desk.tournament && deskView(desk);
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
    <div class="row pager">
      ${step("Previous", offset - limit)}
      <span>${offset + 1} to ${Math.min(offset + limit, count)} of ${count}</span>
      ${step("Next", offset + limit)}
    </div>
  `;
}

function aboutView(tournament) {
  const { description, advice, youJudge } = tournament;
  const schedule = scheduleWords(tournament);
  const warnings = youJudge ? advice : [];
  if (!description && !schedule && !warnings.length) return nothing;
  return html`
    <section class="panel stack tight" aria-label="About this event">
      ${schedule && html`<p><b>${schedule}</b></p>`}
      ${description && html`<p class="description" dir="auto">${description}</p>`}
      ${warnings.map((words) => html`<p class="advice">${words}</p>`)}
    </section>
  `;
}

function roundView(desk) {
  const { tournament, otherRound } = desk;
  const round = otherRound ?? tournament.round;
  if (!round) return nothing;
  const last = lastRoundToSee(tournament);
  const step = (words, number) => html`
    <button class="small" ?disabled=${number < 1 || number > last} @click=${doing(() => desk.showRound(number))}>
      ${words}
    </button>
  `;
  const controls = tournament.youJudge && !round.planned ? (table) => tableRulings(desk, round.number, table) : null;
  const endTimeMs = !otherRound && tournament.roundEndTimeMs;
  return html`
    <section class="panel round-panel" aria-labelledby="round">
      <header>
        <h2 id="round">${roundTitle(round)}</h2>
        ${last > 1 ? html`<div class="row">${step("Earlier", round.number - 1)}${step("Later", round.number + 1)}</div>` : nothing}
      </header>
      ${round.planned ? html`<p class="quiet">It has not begun. A drop or a late entry may change it.</p>` : nothing}
      ${endTimeMs ? html`<p class="quiet">Time is called on ${zonedTime(endTimeMs)}.</p>` : nothing}
      ${pairingsView(round, tournament, controls)} ${otherRound ? nothing : pagerView(desk, "table", "tables")}
    </section>
  `;
}

function deskView(desk) {
  const { tournament, bracket } = desk;
  const controls = tournament.youJudge ? (entrant) => entrantRulings(desk, entrant) : null;
  const [about, entry] = [aboutView(tournament), entryView(desk)];
  return html`
    ${bannerView(tournament, html`<a class="button small" href="#/tournament/${tournament.id}/projector">Projector view</a>`)}
    <div class="page">
      ${tournament.yourEntrant ? [entry, about] : [about, entry]} ${judgingView(desk)}
      ${bracket ? bracketView(bracket, tournament) : nothing}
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
