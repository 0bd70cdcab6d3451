// The latest view of a tournament, and the calls that change it.
import { Code } from "../../vendor/brewhouse.js";
import { client, follow, until } from "../client.js";
import { redraw, setTitle } from "../shell/screen.js";
import { toastError } from "../shell/toast.js";
import { isBetweenRounds, phaseOf } from "./describe.js";

const REST_MS = 1000;
const FINAL_REFUSALS = [Code.NotFound, Code.InvalidArgument];

const rest = (ms = REST_MS) => new Promise((resolve) => setTimeout(resolve, ms));

export class Desk {
  tournament = null;
  /** What lies beyond the page: how long the lists are, and the player's own line and table. */
  outline = {};
  /** A round before or after the latest, while one is being looked at. */
  otherRound = null;
  bracket = null;
  #stream = null;
  #catchingUp = false;

  /** Without a `page`, it has all the standings and all the tables, and no bracket. */
  constructor(tournamentId, visit, page) {
    Object.assign(this, { tournamentId, visit, page });
    visit.signal.addEventListener("abort", () => this.#stream.abort());
  }

  /** Follows the tournament as whoever is signed in now. Nobody is there to reload a projector, so it never gives up. */
  async watch() {
    this.#stream?.abort();
    const { signal } = (this.#stream = new AbortController());
    const request = { tournamentId: this.tournamentId, page: this.page, changesOnly: true };
    for (; !signal.aborted; await rest(5 * REST_MS)) {
      try {
        await follow(client.tournament.watchTournament(request, { signal }), (news) => this.#hear(news));
      } catch (error) {
        if (!this.tournament || FINAL_REFUSALS.includes(error.code)) return this.visit.fail(error);
        toastError(error);
      }
    }
  }

  act(method, more) {
    return client.tournament[method]({ tournamentId: this.tournamentId, ...more }, until(this.visit.signal));
  }

  /** All of a round. For a judge, the next one is as it would be paired now. */
  async wholeRound(round, tournament = this.tournament) {
    const preview = tournament.youJudge && isBetweenRounds(tournament) && round === tournament.roundNumber + 1;
    return (await this.act("getTournamentRound", preview ? { preview } : { round })).round;
  }

  /** `tournament` is for a caller who has a later view than the stream has brought. */
  async showRound(number, tournament = this.tournament) {
    this.otherRound = number === tournament.roundNumber ? null : await this.wholeRound(number, tournament);
    if (this.tournament.version > tournament.version) this.#catchUp();
  }

  turnTo(offsets) {
    this.page = { ...this.page, ...offsets };
    this.watch();
  }

  #hear({ tournament, outline = {} }) {
    if (!tournament) return;
    Object.assign(this, { tournament, outline });
    if (this.otherRound?.number === tournament.roundNumber) this.otherRound = null;
    // A knockout's next round may have no tables as far on as this page.
    if (this.page?.tableOffset && !tournament.round?.tables.length) this.turnTo({ tableOffset: 0 });
    setTitle(tournament.yourGameId ? "Your table is ready" : tournament.name);
    if (this.page) this.#catchUp();
  }

  /** Fetches what the stream does not carry, until that is as new as the stream. */
  async #catchUp() {
    if (this.#catchingUp) return;
    this.#catchingUp = true;
    let seen;
    while (seen !== this.tournament && !this.visit.signal.aborted) {
      seen = this.tournament;
      await Promise.all([this.#refreshRound(), this.#refreshBracket()]).catch(toastError);
      redraw();
      await rest();
    }
    this.#catchingUp = false;
  }

  async #refreshRound() {
    const shown = this.otherRound;
    const fresh = shown && (await this.wholeRound(shown.number).catch(noneIfGone));
    if (this.otherRound === shown) this.otherRound = fresh;
  }

  async #refreshBracket() {
    const { round, roundNumber, settings, entrantsHidden } = this.tournament;
    const isNext = isBetweenRounds(this.tournament) && roundNumber >= settings.rounds;
    const drawn = !entrantsHidden && phaseOf(this.tournament) !== "registration" && (round?.knockout || isNext);
    this.bracket = drawn ? (await this.act("getBracket").catch(noneIfGone))?.bracket : null;
  }
}

function noneIfGone(error) {
  if (![Code.OutOfRange, Code.FailedPrecondition].includes(error.code)) throw error;
  return null;
}
