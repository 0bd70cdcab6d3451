// Playing or watching one game.
import { call, follow } from "../api/calls.js";
import { learnEntrantNames } from "../api/players.js";
import { joinGame, joinIsUnanswered, keepLatestReceipt } from "../api/receipts.js";
import { loadRuleset } from "../api/rulesets.js";
import { boardView } from "../board/board.js";
import { hasEvent } from "../board/recent.js";
import { resultView } from "../board/result.js";
import { Scene } from "../board/scene.js";
import { guideView } from "../guide.js";
import { enterTable } from "../lobby/table-page.js";
import { countDown } from "../shell/count-down.js";
import { ask, doing } from "../shell/forms.js";
import { noticeView, waitingView } from "../shell/frame.js";
import { drawNow, html, nothing, prefersStillness, setTitle } from "../shell/screen.js";
import { closeSheet, openSheet, sheetIsOpen } from "../shell/sheet.js";
import { clearToast, toast, toastError } from "../shell/toast.js";
import { dockView } from "./dock.js";
import { LiveGame } from "./live-game.js";
import { Moves } from "./moves.js";

const ROUND_NEWS = /^event\.(round_|forest_claimed|forest_discarded)/;

export async function gamePage(visit, gameId) {
  const { signal } = visit;
  const { game } = await call("GameService/GetGame", { gameId }, signal);
  if (game.tournamentId) learnEntrantNames(game.tournamentId, signal).catch(toastError);
  const seat = game.seats[game.yourSeat];
  if (seat && !seat.departureReason && !game.result && (!seat.joined || joinIsUnanswered(gameId))) {
    await joinGame(game, signal).catch(toastError);
  }
  const page = new GamePage(gameId, await loadRuleset(game.rulesetHash, signal), signal);
  page.live.watch().catch(visit.fail);
  addEventListener("keydown", (event) => page.onKey(event), { signal });
  addEventListener("pointerdown", () => (page.byKeyboard = false), { signal });
  return () => page.view();
}

class GamePage {
  byKeyboard = false;
  #moves = null;
  #rematchOffer = null;

  constructor(gameId, ruleset, signal) {
    this.gameId = gameId;
    this.ruleset = ruleset;
    this.signal = signal;
    this.live = new LiveGame(gameId, signal, (before) => this.#onView(before));
  }

  view() {
    const { game } = this.live;
    if (!game) return waitingView("Setting the table…");
    const scene = this.#scene();
    const result = game.result ? resultView(scene, this.#endButtons()) : nothing;
    if (!game.board) {
      return game.result
        ? html`<div class="page">
            <h1>No game was played</h1>
            ${result}
          </div>`
        : joiningView(scene);
    }
    const dock = game.result ? nothing : dockView(scene, this.live.sending);
    return boardView(scene, { above: result, aside: this.#toolsView(), dock });
  }

  onKey(event) {
    this.byKeyboard = true;
    if (event.key === "Escape" && !sheetIsOpen()) this.#moves?.back();
  }

  #scene() {
    const { game, entries, deadlineMs, connected } = this.live;
    const scene = new Scene(game, this.ruleset, entries, this.#moves);
    return Object.assign(scene, { deadlineMs, connected: game.result ? null : connected });
  }

  #onView(before) {
    const { game, entries } = this.live;
    const submit = (offer) => this.#submit(offer, game.version);
    this.#moves = new Moves(game, submit, () => {
      clearToast();
      this.#guideToNextClick();
    });
    setTitle(game.result ? "Game over" : game.legalActions ? "Your move" : "Game");

    const news = entries.slice(before?.version ?? entries.length);
    const roundTurned = news.some((entry) => hasEvent(entry, "roundStarted"));
    if (roundTurned && before.board) this.#announceRound();
    if (game.yourSeat !== undefined && (roundTurned || game.result)) {
      keepLatestReceipt(this.gameId).catch(toastError);
    }
    if (game.result) this.#onEnd();
    else if (game.legalActions) this.#guideToNextClick();
  }

  #onEnd() {
    const { game } = this.live;
    clearToast();
    scrollTo(0, 0);
    if (game.yourSeat === undefined || game.tournamentId) return;
    let afterCursor = "";
    const hear = ({ notice, cursor }) => {
      afterCursor = cursor;
      if (notice?.rematchOffer?.gameId === this.gameId) this.#rematchOffer = notice.rematchOffer;
    };
    follow("NoticeService/WatchNotices", () => ({ afterCursor }), hear, this.signal).catch(
      toastError,
    );
  }

  #announceRound() {
    const scene = this.#scene();
    const start = scene.entries.findLastIndex((entry) => hasEvent(entry, "roundEnded"));
    const lines = scene.entries.slice(start).flatMap((entry) => entry.lines ?? []);
    toast(
      lines
        .filter((line) => ROUND_NEWS.test(line.key))
        .map((line) => html`<p>${scene.say(line)}</p>`),
    );
  }

  async #submit(offer, version) {
    closeSheet();
    clearToast();
    // A sheet can stay open while the game moves on.
    if (version !== this.live.game.version)
      return toast("The game has moved on. Choose again.", "refusal");
    return this.live.submit(offer.action).catch((error) => {
      this.#moves.back();
      toastError(error);
    });
  }

  /** Brings what can be clicked next into sight, and under the keyboard's focus. */
  #guideToNextClick() {
    drawNow();
    if (sheetIsOpen()) return;
    const lit = [...document.querySelectorAll(".space.lit:not(.costly)")];
    if (this.byKeyboard && !this.#moves.marked.size) {
      const next = [".space.lit", ".options.many button", ".held:enabled", ".options button"];
      (lit[0] ?? next.map((selector) => document.querySelector(selector)).find(Boolean))?.focus();
      return;
    }
    const floor = document.querySelector(".dock")?.getBoundingClientRect().top;
    const inSight = (space) => {
      const { top, bottom } = space.getBoundingClientRect();
      return top >= 0 && bottom <= floor;
    };
    if (lit.length && !lit.some(inSight)) {
      lit[0].scrollIntoView({ block: "center", behavior: prefersStillness() ? "auto" : "smooth" });
    }
  }

  #endButtons() {
    const { gameId, signal } = this;
    const { yourSeat, tournamentId, board } = this.live.game;
    const rematch = doing(async () =>
      enterTable((await call("TableService/Rematch", { gameId }, signal)).table),
    );
    const words = this.#rematchOffer ? "Accept the rematch" : "Rematch";
    return html`
      ${tournamentId && html`<a class="button primary" href="#/tournament/${tournamentId}">Back to the tournament</a>`}
      ${yourSeat === undefined || tournamentId || !board ? nothing : html`<button class="primary" @click=${rematch}>${words}</button>`}
      ${board && html`<a class="button" href="#/replay/${gameId}">Replay</a>`}
      <a class="button" href="#/">Lobby</a>
    `;
  }

  #toolsView() {
    const { gameId } = this;
    const { seats, yourSeat, result, tournamentId, restored } = this.live.game;
    const playing = !result && seats[yourSeat] && !seats[yourSeat].departureReason;
    const resign = () =>
      ask(
        "Resign this game?",
        () => html`<p>You will be placed behind everyone who stays.</p>`,
        "Yes, resign",
        () => call("GameService/ResignGame", { gameId }),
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
        ${restored && html`<span class="tag">Restored from a backup</span>`}
      </div>
    `;
  }
}

function joiningView(scene) {
  const row = (seat, number) =>
    html`<li>
      ${scene.who(number)}<span class="tag">${seat.joined ? "seated" : "on the way"}</span>
    </li>`;
  return noticeView(
    "Waiting for the players",
    html`
      <ul class="list">
        ${scene.game.seats.map(row)}
      </ul>
      ${scene.deadlineMs ? html`<p class="quiet">Joining closes in ${countDown(scene.deadlineMs)}.</p>` : nothing}
    `,
  );
}
