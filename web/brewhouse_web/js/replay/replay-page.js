// Stepping through a game, and taking its proof home.
import { boardView } from "../board/board.js";
import { hasEvent } from "../board/recent.js";
import { resultView } from "../board/result.js";
import { loadRuleset } from "../board/rulesets.js";
import { Scene } from "../board/scene.js";
import { checkButton, saveReceipts, saveRecord } from "../fairness/check.js";
import { client, until } from "../client.js";
import { learnEntrantNames } from "../players/names.js";
import { icon } from "../shell/art.js";
import { copyField, doing, selectField } from "../shell/forms.js";
import { html, linkTo, nothing, redraw, setTitle } from "../shell/screen.js";
import { toastError } from "../shell/toast.js";
import { scoresView } from "./chart.js";
import { Playback } from "./playback.js";
import { mistakeView, reviewView } from "./review-view.js";
import { Review } from "./review.js";

const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1 };

async function wholeLog(gameId, signal) {
  const entries = [];
  const pages = client.game.listEntries.pages({ gameId, includeText: true }, until(signal));
  for await (const page of pages) entries.push(...page.entries);
  return entries;
}

export async function replayPage({ signal }, page, gameId, version, seatNumber) {
  const { game } = await client.game.getGame({ gameId }, until(signal));
  if (game.tournamentId) learnEntrantNames(game.tournamentId, signal).catch(toastError);
  if (!game.board) throw new Error("This game has no moves to replay.");
  const [ruleset, entries, { steps }] = await Promise.all([
    loadRuleset(game.rulesetHash, signal),
    wholeLog(gameId, signal),
    game.result ? client.game.listScores({ gameId }, until(signal)) : {},
  ]);
  const receipts = await client.receipts.file(gameId);
  const deal = entries.find((entry) => hasEvent(entry, "roundStarted")).version;
  const seat = seatNumber <= game.seats.length ? seatNumber - 1 : undefined;
  const playback = new Playback(game, deal, seat, signal);
  const review = new Review(gameId, signal);
  if (page === "review" && game.result) {
    playback.page = page;
    review.fetch();
  }
  await playback.show(Number(version ?? deal));
  setTitle("Replay");
  let finished;
  const show = (result) => {
    finished = result;
    redraw();
  };
  if (game.result?.standings.length) client.result(gameId, { signal }).then(show, toastError);

  const onKey = ({ key, target, altKey }) => {
    if (key in KEY_STEPS && !altKey && !target.closest("input, select, dialog"))
      playback.jump(playback.wanted + KEY_STEPS[key]);
  };
  addEventListener("keydown", onKey, { signal });

  return () => {
    // Looking from a seat doesn't make it ours.
    const view = { ...playback.game, yourSeat: game.yourSeat };
    const scene = new Scene(view, ruleset, entries.slice(0, view.version), {
      advice: review.mistakeAt(view.version)?.betterAction,
    });
    return boardView(scene, {
      above: [
        game.result ? reviewView(scene, review, playback, entries) : nothing,
        scene.game.result ? resultView(scene, finished) : nothing,
      ],
      aside: [
        steps ? scoresView(scene, steps, entries) : nothing,
        proofView(game, playback, receipts, signal),
      ],
      dock: controlsView(scene, playback, review),
    });
  };
}

function seatPicker({ names }, playback) {
  const choices = [["", "All hands open"], ...names.entries()];
  const look = ({ target: { value } }) => playback.lookFrom(value ? Number(value) : undefined);
  return html`<div class="seen-by" @change=${look}>
    ${selectField("Seen by", "seat", choices, playback.seat ?? "")}
  </div>`;
}

function controlsView(scene, playback, review) {
  const { first, last, wanted, playing } = playback;
  const button = (name, words, step) => html`
    <button class="round" data-repeats aria-label=${words} @click=${() => playback.jump(step())}>
      ${icon(name)}
    </button>
  `;
  return html`
    <section class="dock replay" aria-label="Replay controls">
      ${mistakeView(scene, review, playback)}
      <div class="row">
        ${button("first", "To the deal", () => first)}
        ${button("previous", "Step back", () => playback.wanted - 1)}
        <button
          class="round primary"
          aria-label=${playing ? "Pause" : "Play"}
          @click=${() => (playing ? playback.pause() : playback.play())}
        >
          ${icon(playing ? "pause" : "play")}
        </button>
        ${button("next", "Step forward", () => playback.wanted + 1)}
        ${button("last", "To the end", () => last)}
      </div>
      <input
        type="range"
        aria-label="Version"
        min=${first}
        max=${last}
        .value=${String(wanted)}
        @input=${(event) => playback.jump(Number(event.target.value))}
      />
      <span class="position">${wanted} / ${last}</span>
      ${playback.over ? seatPicker(scene, playback) : nothing}
    </section>
  `;
}

function proofView({ id, result }, playback, receipts, signal) {
  const command = `brewhouse verify ${id}.jsonl${receipts && ` --receipt ${id}.receipts.jsonl`}`;
  return html`
    <section class="panel stack tight" aria-label="Share and check">
      ${copyField("Link to this move", linkTo(playback.path))}
      <div class="row">
        ${result ? html`<button class="small" @click=${doing(async () => saveRecord(id, await client.record(id, { signal, corrected: true })))}>Download the record</button>${checkButton(id, signal)}` : html`<a class="button small" href="#/game/${id}">Go to the live game</a>`}
        ${receipts && html`<button class="small" @click=${() => saveReceipts(id)}>Download my receipts</button>`}
      </div>
      ${result ? html`<p class="quiet">Check every roll offline: <code>${command}</code></p>` : nothing}
    </section>
  `;
}
