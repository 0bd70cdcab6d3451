// The front page.
import { Choice_Kind, Season } from "../../vendor/brewhouse.js";
import { bottle, portrait } from "../board/cards.js";
import { listRulesets } from "../board/rulesets.js";
import { client } from "../client.js";
import { me, signInAs, switchButtons } from "../players/sign-in.js";
import { doing, submitting, textField } from "../shell/forms.js";
import { FreshLists } from "../shell/fresh-lists.js";
import { goTo, html, redraw } from "../shell/screen.js";
import { toastError } from "../shell/toast.js";
import { listsView } from "./lists.js";
import { nameField } from "./settings.js";
import { askForBots, askForQueue, askForTable, playBotNow } from "./starting.js";

const ROWS = 8;

// Each list's call, and its request.
const PUBLIC_LISTS = {
  live: [client.game.listLiveGames, { limit: ROWS }],
  tables: [client.table.listTables, { pageSize: ROWS }],
  leaders: [client.rating.listLeaderboard, { pageSize: ROWS, includeProvisional: true }],
};
const MY_LISTS = {
  myGames: [client.game.listMyGames, {}],
  myTables: [client.table.listMyTables, {}],
  finished: [client.history.listPlayerGames, { pageSize: ROWS }],
  tickets: [client.matchmaking.getMyTicket, {}],
};

/** A handler that first signs in under the name that has been typed. */
const asPlayer = (task) =>
  doing(async (control) => {
    await signInAs(document.querySelector(".hero [name=name]").value);
    await task(control);
  });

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
          ${me() ? "" : html`Played before? <a href="#/account">Sign in.</a>`} ${switchButtons()}
        </p>
      </div>
    </section>
  `;
}

export function lobbyPage({ signal }) {
  const lists = new FreshLists(signal, PUBLIC_LISTS, MY_LISTS);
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
        ${way(portrait({ name: "fox", season: Season.FALL }), "Find players", "Casual or rated games", askForQueue)}
        ${way(bottle({ points: 4, power: Choice_Kind.SWAP }), "Make a table", "Invite friends by link or code", askForTable)}
        ${way(portrait({ name: "owl", season: Season.WINTER }), "Choose your bots", "Up to three, from easy to expert", askForBots)}
        <form class="way joined" @submit=${joinByCode}>
          ${textField("Got a table's code?", "code")}<button>Join</button>
        </form>
      </div>
      ${listsView(lists)}
    </div>
  `;
}
