// Keeps one page of each of a page's lists up to date.
import { Code } from "../../vendor/brewhouse.js";
import { client, until } from "../client.js";
import { redraw } from "./screen.js";
import { toastError } from "./toast.js";

const REFRESH_MS = 5000;

export class FreshLists {
  /** By list, its latest reply. There is none until the server has answered. */
  replies = {};
  /** By list, the tokens of the pages that lead to the one on show. */
  #tokens = {};
  #closedToUs = new Set();

  /** Each list is named, and is its call and its request. `mine` need a sign-in. */
  constructor(signal, open, mine = {}) {
    Object.assign(this, { signal, open, mine });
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

  async refresh() {
    const signedIn = await client.signIns.reload();
    const names = Object.keys({ ...this.open, ...(signedIn && this.mine) });
    await Promise.all(names.map((name) => this.#refresh(name)));
  }

  async #keepFresh() {
    while (!this.signal.aborted) {
      if (!document.hidden) await this.refresh();
      await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    }
  }

  async #refresh(name) {
    if (this.#closedToUs.has(name)) return;
    const [call, request] = this.open[name] ?? this.mine[name];
    const pageToken = this.#tokens[name]?.at(-1);
    try {
      const reply = await call({ ...request, ...(pageToken && { pageToken }) }, until(this.signal));
      if (pageToken === this.#tokens[name]?.at(-1)) this.replies[name] = reply;
    } catch (error) {
      // A device that came in with an entry code may not ask for some of them.
      if (error.code === Code.PermissionDenied) this.#closedToUs.add(name);
      else if (client.signIns.current || name in this.open) toastError(error);
    }
    redraw();
  }
}
