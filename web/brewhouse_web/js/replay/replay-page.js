// Stepping through a game, and taking its proof home.
import { call, follow, listAll } from "../api/calls.js";
import { learnEntrantNames } from "../api/players.js";
import { receiptsFile } from "../api/receipts.js";
import { loadRuleset } from "../api/rulesets.js";
import { boardView } from "../board/board.js";
import { icon } from "../board/pieces.js";
import { hasEvent } from "../board/recent.js";
import { resultView } from "../board/result.js";
import { Scene } from "../board/scene.js";
import { copyField, doing, download } from "../shell/forms.js";
import { html, linkTo, nothing, setTitle } from "../shell/screen.js";
import { toastError } from "../shell/toast.js";
import { chartView } from "./chart.js";
import { Playback } from "./playback.js";

const JSON_LINES = "application/jsonl";
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export async function replayPage({ signal }, gameId, version) {
  const { game } = await call("GameService/GetGame", { gameId }, signal);
  if (game.tournamentId) learnEntrantNames(game.tournamentId, signal).catch(toastError);
  if (!game.board) throw new Error("This game has no moves to replay.");
  const [ruleset, entries, { steps }] = await Promise.all([
    loadRuleset(game.rulesetHash, signal),
    listAll("GameService/ListEntries", { gameId, includeText: true }, "entries", signal),
    game.result ? call("GameService/ListScores", { gameId }, signal) : {},
  ]);
  const deal = entries.find((entry) => hasEvent(entry, "roundStarted")).version;
  const playback = new Playback(gameId, deal, game.version, signal);
  await playback.show(Number(version ?? deal));
  setTitle("Replay");

  const onKey = ({ key, target, altKey }) => {
    if (key in KEY_STEPS && !altKey && !target.closest("input, dialog"))
      playback.jump(playback.wanted + KEY_STEPS[key]);
  };
  addEventListener("keydown", onKey, { signal });

  return () => {
    const scene = new Scene(playback.game, ruleset, entries.slice(0, playback.game.version));
    return boardView(scene, {
      above: scene.game.result ? resultView(scene) : nothing,
      aside: [
        steps ? chartView(scene, steps, entries) : nothing,
        proofView(game, playback, signal),
      ],
      dock: controlsView(playback),
    });
  };
}

function controlsView(playback) {
  const { first, last, wanted, playing } = playback;
  const button = (name, words, step) => html`
    <button class="round" data-repeats aria-label=${words} @click=${() => playback.jump(step())}>
      ${icon(name)}
    </button>
  `;
  return html`
    <section class="dock replay" aria-label="Replay controls">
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
    </section>
  `;
}

async function saveRecord(gameId, signal) {
  let record = "";
  // An export can't be resumed, so each attempt starts it again.
  const request = () => {
    record = "";
    return { gameId };
  };
  await follow("GameService/ExportGame", request, ({ lines }) => (record += lines), signal);
  if (!signal.aborted) download(`${gameId}.jsonl`, record, JSON_LINES);
}

function proofView({ id, result }, playback, signal) {
  const receipts = receiptsFile(id);
  const saveReceipts = () => download(`${id}.receipts.jsonl`, receipts, JSON_LINES);
  const command = `brewhouse verify ${id}.jsonl${receipts && ` --receipt ${id}.receipts.jsonl`}`;
  return html`
    <section class="panel stack tight" aria-label="Share and check">
      ${copyField("Link to this move", linkTo(`/replay/${id}/${playback.wanted}`))}
      <div class="row">
        ${result ? html`<button class="small" @click=${doing(() => saveRecord(id, signal))}>Download the record</button>` : html`<a class="button small" href="#/game/${id}">Go to the live game</a>`}
        ${receipts && html`<button class="small" @click=${saveReceipts}>Download my receipts</button>`}
      </div>
      ${result ? html`<p class="quiet">Check every roll offline: <code>${command}</code></p>` : nothing}
    </section>
  `;
}
