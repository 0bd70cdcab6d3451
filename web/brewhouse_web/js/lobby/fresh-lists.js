// Keeps one page of each of the lobby's lists up to date.
import { Code } from "../../vendor/brewhouse.js";
import { client, until } from "../client.js";
import { me } from "../players/sign-in.js";
import { redraw } from "../shell/screen.js";
import { toastError } from "../shell/toast.js";

const REFRESH_MS = 5000;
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
  ticket: [client.matchmaking.getMyTicket, {}],
};

export class FreshLists {
  /** By list, its latest reply. There is none until the server has answered. */
  replies = {};
  /** By list, the tokens of the pages that lead to the one on show. */
  #tokens = {};
  #closedToUs = new Set();

  constructor(signal) {
    this.signal = signal;
    this.#keepFresh();
  }

  isOnFirstPage(name) {
    return !this.#tokens[name]?.length;
  }

  async turn(name, forward) {
    const tokens = this.#tokens[name] ?? [];
    const next = this.replies[name].nextPageToken;
    if (forward && tokens.at(-1) === next) return;
    this.#tokens[name] = forward ? [...tokens, next] : tokens.slice(0, -1);
    await this.#refresh(name);
  }

  async #keepFresh() {
    while (!this.signal.aborted) {
      if (!document.hidden) {
        const signedIn = await client.signIns.reload();
        const names = Object.keys({ ...PUBLIC_LISTS, ...(signedIn && MY_LISTS) });
        await Promise.all(names.map((name) => this.#refresh(name)));
      }
      await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    }
  }

  async #refresh(name) {
    if (this.#closedToUs.has(name)) return;
    const [call, request] = PUBLIC_LISTS[name] ?? MY_LISTS[name];
    const pageToken = this.#tokens[name]?.at(-1);
    try {
      const reply = await call({ ...request, ...(pageToken && { pageToken }) }, until(this.signal));
      if (pageToken === this.#tokens[name]?.at(-1)) this.replies[name] = reply;
    } catch (error) {
      // A device that came in with an entry code may not ask for some of them.
      if (error.code === Code.PermissionDenied) this.#closedToUs.add(name);
      else if (me() || name in PUBLIC_LISTS) toastError(error);
    }
    redraw();
  }
}
