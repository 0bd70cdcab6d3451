// A tournament in large type, for a room.
import { html, prefersStillness } from "../shell/screen.js";
import { bannerView } from "./banner.js";
import { roundTitle, standingsTitle } from "./describe.js";
import { Desk } from "./desk.js";
import { pairingsView, standingsView } from "./results.js";

const PAGE_TURN_MS = 8000;

export function projectorPage(visit, tournamentId) {
  const desk = new Desk(tournamentId, visit);
  desk.watch();
  const timer = setInterval(turnPages, PAGE_TURN_MS);
  visit.signal.addEventListener("abort", () => clearInterval(timer));
  return () => desk.tournament && projectorView({ ...desk.tournament, yourEntrant: undefined });
}

function projectorView(tournament) {
  const { id, round } = tournament;
  const panel = (kind, title, body) => html`
    <section class="panel">
      <h2>${title}</h2>
      <div class="pages ${kind}" tabindex="0" role="group" aria-label=${title}>${body}</div>
    </section>
  `;
  return html`
    <div class="projector">
      ${bannerView(tournament, html`<a class="button small" href="#/tournament/${id}">Leave this view</a>`)}
      <div class="halves">
        ${round && panel("of-tables", roundTitle(round), pairingsView(round, tournament))}
        ${panel("of-players", standingsTitle(tournament), standingsView(tournament))}
      </div>
    </div>
  `;
}

/** A list flows into columns that run off to the side, so no table is cut in two. Only the keyboard holds a page. */
function turnPages() {
  for (const list of document.querySelectorAll(".projector .pages:not(:focus-visible)")) {
    const atEnd = list.scrollLeft + list.clientWidth >= list.scrollWidth - 2;
    const pageWidth = list.getBoundingClientRect().width + parseFloat(getComputedStyle(list).columnGap);
    const left = atEnd ? 0 : (Math.round(list.scrollLeft / pageWidth) + 1) * pageWidth;
    list.scrollTo({ left, behavior: prefersStillness() ? "auto" : "smooth" });
  }
}
