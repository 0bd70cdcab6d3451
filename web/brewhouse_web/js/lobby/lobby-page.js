// The front page.
import { call } from "../api/calls.js";
import { signInAs } from "../api/players.js";
import { listRulesets } from "../api/rulesets.js";
import { accessToken, me, otherSessions, switchTo } from "../api/session.js";
import { bottle, portrait } from "../board/cards.js";
import { doing, submitting, textField } from "../shell/forms.js";
import { goTo, html, nothing, redraw } from "../shell/screen.js";
import { toastError } from "../shell/toast.js";
import { named } from "../shell/words.js";
import { listsView } from "./lists.js";
import { nameField } from "./settings.js";
import { askForBots, askForQueue, askForTable, playBotNow } from "./starting.js";

const REFRESH_MS = 5000;
const ROWS = 8;

// Each list's call, its request, and the field of the reply that holds it.
const PUBLIC_LISTS = {
  live: ["GameService/ListLiveGames", { limit: ROWS }, "games"],
  tables: ["TableService/ListTables", { pageSize: ROWS }, "tables"],
  leaders: ["RatingService/ListLeaderboard", { pageSize: ROWS, includeProvisional: true }, "rows"],
};
const MY_LISTS = {
  myGames: ["GameService/ListMyGames", {}, "games"],
  myTables: ["TableService/ListMyTables", {}, "tables"],
  finished: ["HistoryService/ListPlayerGames", { pageSize: ROWS }, "games"],
  ticket: ["MatchmakingService/GetMyTicket", {}, "ticket"],
};

async function keepFresh(lists, signal) {
  const closedToUs = new Set();
  const refresh = async ([name, [method, request, field]]) => {
    if (closedToUs.has(name)) return;
    try {
      lists[name] = (await call(method, request, signal))[field];
      redraw();
    } catch (error) {
      // A device that came in with an entry code may not ask for some of them.
      if (error.code === "permission_denied") closedToUs.add(name);
      else if (error.code !== "unauthenticated") toastError(error);
    }
  };
  while (!signal.aborted) {
    if (!document.hidden) {
      const signedIn = await accessToken().catch(me);
      await Promise.all(
        Object.entries({ ...PUBLIC_LISTS, ...(signedIn && MY_LISTS) }).map(refresh),
      );
    }
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}

/** A handler that first signs in under the name that has been typed. */
const asPlayer = (task) =>
  doing(async (control) => {
    await signInAs(document.querySelector(".hero [name=name]").value);
    await task(control);
  });

function switchButton(session) {
  const switchBack = () => {
    switchTo(session);
    location.reload();
  };
  const where = session.tournamentId ? "(entry code)" : nothing;
  return html`<button class="small" @click=${switchBack}>
    Switch to ${named(session.player.displayName)} ${where}
  </button>`;
}

function heroView() {
  const rename = (event) => me() && signInAs(event.target.value).then(redraw, toastError);
  return html`
    <section class="hero">
      <div>
        <h1>Bring the seasons<br />back to the forest</h1>
        <p>
          Place your dice, brew Potions, train Creatures and win Forests, in a game of Brew for two
          to four.
        </p>
        <form class="joined" @submit=${asPlayer(playBotNow)} @change=${rename}>
          ${nameField()}<button class="primary large">Play a bot</button>
        </form>
        <p class="aside">
          New here? <a href="#/how-to-play">Learn it in two minutes.</a>
          ${otherSessions().map(switchButton)}
        </p>
      </div>
    </section>
  `;
}

export function lobbyPage({ signal }) {
  const lists = {};
  keepFresh(lists, signal);
  const way = (picture, title, words, open) => html`
    <button class="way" @click=${asPlayer(async () => open(await listRulesets(signal)))}>
      ${picture}<span><b>${title}</b><small>${words}</small></span>
    </button>
  `;
  const joinByCode = submitting(async ({ code }) => {
    await signInAs(document.querySelector(".hero [name=name]").value);
    goTo(`/join/${encodeURIComponent(code.trim())}`);
  });
  return () => html`
    ${heroView()}
    <div class="page">
      <div class="ways">
        ${way(portrait({ name: "fox", season: "SEASON_FALL" }), "Find players", "Casual or rated games", askForQueue)}
        ${way(bottle({ points: 4, power: "KIND_SWAP" }), "Make a table", "Invite friends by link or code", askForTable)}
        ${way(portrait({ name: "owl", season: "SEASON_WINTER" }), "Choose your bots", "Up to three, from easy to hard", askForBots)}
        <form class="way joined" @submit=${joinByCode}>
          ${textField("Got a table's code?", "code")}<button>Join</button>
        </form>
      </div>
      ${listsView(lists)}
    </div>
  `;
}
