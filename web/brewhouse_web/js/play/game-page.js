// Playing or watching one game.
import { boardView } from "../board/board.js";
import { hasEvent } from "../board/recent.js";
import { resultView } from "../board/result.js";
import { loadRuleset } from "../board/rulesets.js";
import { Scene } from "../board/scene.js";
import { client, until } from "../client.js";
import { checkButton } from "../fairness/check.js";
import { chosenTerms, questionView } from "../fairness/joining.js";
import { guideView } from "../guide.js";
import { learnEntrantNames } from "../players/names.js";
import { countDown, LOW_MS } from "../shell/count-down.js";
import { ask, doing } from "../shell/forms.js";
import { noticeView } from "../shell/frame.js";
import { drawNow, html, nothing, redraw, setTitle } from "../shell/screen.js";
import { openSheet, sheetIsOpen } from "../shell/sheet.js";
import { clearToast, toast, toastError } from "../shell/toast.js";
import { enterTable } from "../waiting/expected.js";
import { waiting } from "../waiting/waiting.js";
import { dockView } from "./dock.js";
import { askingSwitch } from "./draft-view.js";
import { allowsHints, Hints } from "./hints.js";
import { Moves } from "./moves.js";
import { focusNextClick, scrollToNextClick } from "./next-click.js";
import { Pacing } from "./pacing.js";
import { Turn } from "./turn.js";

const ROUND_NEWS = /^event\.(round_|forest_claimed|forest_discarded)/;
const LOW_IN_A_SLOW_GAME_MS = 3_600_000;

export async function gamePage(visit, gameId) {
  const { signal } = visit;
  const closing = new AbortController();
  let session;
  signal.addEventListener("abort", () => {
    if (session && owesEntropy(session)) revealWhenDue(session).catch(toastError);
    // A game that is over is left to fetch its last receipt.
    else if (!session?.game.result) closing.abort();
  });
  session = await client.play(gameId, {
    includeText: true,
    includePresence: true,
    signal: closing.signal,
    chosen: chosenTerms.get(gameId),
    ask: (question) => visit.interrupt((answer) => questionView(question, answer)),
  });
  session.done.catch(visit.fail);
  const { tournamentId, rulesetHash } = session.game;
  if (tournamentId) learnEntrantNames(tournamentId, signal).catch(toastError);
  const ruleset = await loadRuleset(rulesetHash, signal);
  signal.throwIfAborted();
  const page = new GamePage(session, ruleset, signal);
  return () => page.view();
}

function owesEntropy({ game, isPledgedElsewhere }) {
  const seat = game.seats[game.yourSeat];
  const isLive = game.settings.timeControl.kind.case === "live";
  return isLive && !game.result && !isPledgedElsewhere && seat && !seat.joined && !seat.departureReason;
}

/** A player who has pledged, and waits on another page, would otherwise be a no-show. */
async function revealWhenDue(session) {
  await session.until(() => !owesEntropy(session));
  session.close();
  const link = `#/game/${session.game.id}`;
  if (session.game.result || location.hash === link) return;
  toast(html`Your game is starting. <a href=${link}>Go to it</a>`);
}

class GamePage {
  #pacing;
  /** There is one while the player is to act, and the board on show has caught up. */
  #turn = null;
  #hints;
  #byKeyboard = false;
  #lowTimer;
  #finished;
  #ratingChange;

  constructor(session, ruleset, signal) {
    Object.assign(this, { session, ruleset, signal, gameId: session.game.id });
    if (allowsHints(session.game) && !session.game.result) this.#hints = new Hints(signal);
    this.#pacing = new Pacing(session, signal, (before) => this.#onView(before));
    const unsubscribe = session.subscribe(() => {
      this.#pacing.hear(session);
      this.#update();
    });
    signal.addEventListener("abort", unsubscribe);
    signal.addEventListener("abort", () => this.#onLeaving());
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    addEventListener("pointerdown", () => (this.#byKeyboard = false), { signal });
    this.#onView(session.game);
    if (session.game.result?.standings.length) this.#learnCorrection().catch(toastError);
  }

  get #game() {
    return this.#pacing.shown.game;
  }

  view() {
    const scene = this.#scene();
    const { game } = scene;
    const result = game.result ? resultView(scene, this.#finished, this.#endButtons(), this.#ratingChange) : nothing;
    if (!game.board) {
      return game.result
        ? html`<div class="page">
            <h1>No game was played</h1>
            ${result}
          </div>`
        : joiningView(scene, this.session.isPledgedElsewhere);
    }
    const dock = game.result ? nothing : dockView(scene, this.#turn, this.#turn && this.#hints);
    return html`
      ${this.#turn && html`<button class="skip" @click=${focusNextClick}>Skip to your move</button>`}
      ${boardView(scene, { above: game.result ? result : timeCalledView(game), aside: this.#toolsView(), dock })}
    `;
  }

  #scene() {
    const { game, entries } = this.#pacing.shown;
    const draft = this.#turn?.draft;
    const deadline = game.clocks?.deadlineTimeMs;
    return new Scene(draft?.game ?? game, this.ruleset, entries, {
      moves: this.#turn?.moves ?? Moves.none(game),
      advice: this.#hints?.at(draft)?.chosen?.action,
      unsentEvents: draft?.preview?.events,
      connected: game.result ? undefined : this.session.connectedSeats,
      deadlineMs: deadline ? client.serverTime.toLocal(deadline) : undefined,
      timeIsLow: this.#msUntilLow() <= 0,
      waiting: client.connection.state === "reconnecting",
    });
  }

  #msUntilLow() {
    const live = this.#game.settings.timeControl.kind.case === "live";
    const leftMs = (this.session.deadlineMs ?? Infinity) - Date.now();
    return leftMs - (live ? LOW_MS : LOW_IN_A_SLOW_GAME_MS);
  }

  #update() {
    this.#turn?.update();
    const draft = this.#pacing.caughtUp ? this.session.draft : undefined;
    if (draft !== this.#turn?.draft) {
      this.#turn = draft ? new Turn(draft, this.signal, () => this.#leadOn()) : null;
      this.#turn?.update();
    }
    clearTimeout(this.#lowTimer);
    const waitMs = this.#msUntilLow();
    if (draft && waitMs > 0 && waitMs < Infinity) {
      this.#lowTimer = setTimeout(() => this.#update(), waitMs);
    }
    const turnTitle = this.#turn?.unsent ? "Move not sent" : "Your move";
    setTitle(this.#game.result ? "Game over" : this.#turn ? turnTitle : "Game");
    redraw();
  }

  #onView(before) {
    const { game, entries } = this.#pacing.shown;
    const roundTurned = entries.slice(before.version).some((one) => hasEvent(one, "roundStarted"));
    this.#update();
    if (roundTurned && before.board) this.#announceRound();
    if (game.result) this.#onEnd();
  }

  #onKey(event) {
    this.#byKeyboard = true;
    if (!this.#turn || sheetIsOpen()) return;
    const { draft, moves, asking } = this.#turn;
    const shortcut = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (shortcut === "y" || (shortcut === "z" && event.shiftKey)) draft.redo();
    else if (shortcut === "z" || (event.key === "Escape" && asking)) draft.undo();
    else if (event.key === "Escape") moves.back();
    else return;
    event.preventDefault();
  }

  #onLeaving() {
    clearTimeout(this.#lowTimer);
    if (this.#turn?.unsent) {
      toast(html`Your move has not been sent. <a href="#/game/${this.gameId}">Go back to it</a>`);
    }
  }

  #leadOn() {
    if (this.#turn?.moves.picks.length) clearToast();
    drawNow();
    if (sheetIsOpen()) return;
    // Dice are marked for a reroll one after another, so the focus stays among them.
    if (this.#byKeyboard && !this.#turn?.moves.marked.size) focusNextClick();
    else scrollToNextClick();
  }

  #onEnd() {
    const { yourSeat, result } = this.#game;
    clearToast();
    scrollTo(0, 0);
    this.#leadOn();
    if (yourSeat !== undefined && result.rated) this.#learnRatingChange().catch(toastError);
  }

  async #learnCorrection() {
    this.#finished = await client.result(this.gameId, { signal: this.signal });
    redraw();
  }

  /** A result reaches the ratings a moment after its game ends. */
  async #learnRatingChange() {
    const { seats, yourSeat } = this.#game;
    for (const waitMs of [500, 1000, 2000, 4000, 8000, 16000]) {
      await new Promise((resolve) => setTimeout(resolve, waitMs));
      const { games } = await client.history.listPlayerGames({}, until(this.signal));
      const listed = games.find(({ gameId }) => gameId === this.gameId);
      if (!listed) continue;
      this.#ratingChange = listed.ratingChanges.find((one) => one.playerId === seats[yourSeat].playerId);
      return redraw();
    }
  }

  #announceRound() {
    const scene = this.#scene();
    const start = scene.entries.findLastIndex((entry) => hasEvent(entry, "roundEnded"));
    const lines = scene.entries.slice(start).flatMap((entry) => entry.lines);
    toast(
      lines
        .filter((line) => ROUND_NEWS.test(line.key))
        .map((line) => html`<p>${scene.say(line)}</p>`),
    );
  }

  #endButtons() {
    const { gameId, signal } = this;
    const { yourSeat, tournamentId, board } = this.#game;
    const offer = waiting.invitations.find(({ table }) => table.rematchOfGameId === gameId);
    // Accepting an offer that has just been withdrawn must not make a new one.
    const rematch = doing(async () => {
      const { joinTable, rematch: offerRematch } = client.table;
      const options = until(signal);
      const asked = offer ? joinTable({ tableId: offer.tableId }, options) : offerRematch({ gameId }, options);
      enterTable((await asked).table);
    });
    const words = offer ? "Accept the rematch" : "Rematch";
    return html`
      ${tournamentId && html`<a class="button primary" href="#/tournament/${tournamentId}">Back to the tournament</a>`}
      ${yourSeat === undefined || tournamentId || !board ? nothing : html`<button class="primary" @click=${rematch}>${words}</button>`}
      ${board && html`<a class="button" href="#/replay/${gameId}">Replay</a>`}
      ${board && html`<a class="button" href="#/review/${gameId}">Review</a>`}
      ${board && checkButton(gameId, signal)}
      <a class="button" href="#/">Lobby</a>
    `;
  }

  #toolsView() {
    const { seats, yourSeat, result, tournamentId, restored } = this.#game;
    const playing = !result && seats[yourSeat] && !seats[yourSeat].departureReason;
    const elsewhere = this.session.madeElsewhere;
    const resign = () =>
      ask(
        "Resign this game?",
        () => html`<p>You will be placed behind everyone who stays.</p>`,
        "Yes, resign",
        () => this.session.resign(),
      );
    return html`
      <div class="row tools">
        <button
          class="small"
          @click=${() => openSheet("How to play", () => guideView(this.ruleset))}
        >
          Rules
        </button>
        ${tournamentId && html`<a class="button small" href="#/tournament/${tournamentId}">Tournament</a>`}
        ${playing ? html`<button class="small" @click=${resign}>Resign</button>` : nothing}
        ${restored ? html`<span class="tag">Restored from a backup, so it counts for nothing</span>` : nothing}
        ${elsewhere.length ? html`<span class="tag">${elsewhere.length} of your steps made on another device, last at version ${elsewhere.at(-1)}</span>` : nothing}
        ${playing ? askingSwitch() : nothing}
      </div>
    `;
  }
}

const timeCalledView = ({ clocks }) =>
  clocks?.timeCalled
    ? html`<p class="panel" role="status"><b>Time is called.</b> The game ends once this lap of turns is complete.</p>`
    : nothing;

function joiningView(scene, isPledgedElsewhere) {
  const row = (seat, number) =>
    html`<li>
      ${scene.who(number)}<span class="tag">${seat.joined || seat.pledged ? "seated" : "on the way"}</span>
    </li>`;
  return noticeView(
    "Waiting for the players",
    html`
      <ul class="list">
        ${scene.game.seats.map(row)}
      </ul>
      ${timeCalledView(scene.game)}
      ${isPledgedElsewhere ? html`<p><b>You began to join on another device, and only that one can go on.</b></p>` : nothing}
      ${scene.game.seats[scene.game.yourSeat]?.joined === false && !isPledgedElsewhere ? html`<p class="quiet">The game is dealt once everyone is here and you have this page open on this device.</p>` : nothing}
      ${scene.deadlineMs ? html`<p class="quiet">Time left to join: ${countDown(scene.deadlineMs, scene.waiting)}</p>` : nothing}
    `,
  );
}
