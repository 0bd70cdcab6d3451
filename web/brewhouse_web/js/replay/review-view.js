// A review on the replay page: the chances, luck against choice, and the mistakes.
import { Code } from "../../vendor/brewhouse.js";
import { scrollToAdvice } from "../board/advice.js";
import { client } from "../client.js";
import { icon } from "../shell/art.js";
import { drawNow, html, nothing } from "../shell/screen.js";
import { toastError } from "../shell/toast.js";
import { percent } from "../shell/words.js";
import { chancesChart } from "./chart.js";

const points = (chance) => Math.round(chance * 100);

const costWords = ({ cost }) => `${points(cost) ? percent(cost) : "under 1%"} of a win`;

async function showMistake(playback, { version }) {
  playback.pause();
  await playback.show(version - 1).catch(toastError);
  drawNow();
  scrollToAdvice(document.querySelector(".forests"));
}

function swingsView(scene, swings) {
  const cell = (swing) => {
    const size = Math.abs(points(swing));
    const sign = size ? (swing > 0 ? "+" : "−") : "";
    return html`<td><div class="swing ${swing < 0 ? "down" : "up"}" .style=${`--size: ${size}%`}>${sign}${size}</div></td>`;
  };
  const row = ({ luck, choice }, seat) => html`<tr><th scope="row">${scene.who(seat)}</th>${cell(luck)}${cell(choice)}</tr>`;
  return html`
    <div>
      <h3>Luck or choice?</h3>
      <table class="swings">
        <thead><tr><td></td><th scope="col">Luck</th><th scope="col">Choice</th></tr></thead>
        <tbody>${swings.map(row)}</tbody>
      </table>
      <p class="quiet">
        Percentage points of chance, from an even start to the result. Luck is the deal, rolls and draws.
        Choice is what everyone played, and who left.
      </p>
    </div>
  `;
}

function mistakesView(scene, review, playback) {
  const { mistakes } = review.made;
  const row = (mistake) => html`
    <li>
      <button aria-current=${mistake === review.mistakeAt(scene.game.version)} @click=${() => showMistake(playback, mistake)}>
        <span>${scene.who(mistake.seat)} <span class="tag">cost ${costWords(mistake)}</span></span>
        <span>${scene.say(mistake.label)}</span>
      </button>
    </li>
  `;
  return html`
    <div>
      <h3>Mistakes, costliest first</h3>
      ${mistakes.length ? html`<ol class="mistakes scroller">${mistakes.map(row)}</ol>` : html`<p class="quiet">The expert found none.</p>`}
    </div>
  `;
}

function failureWords({ code, reason, message }) {
  if (code === Code.Unavailable && !reason) return `${navigator.onLine ? message : "You are offline."} The review needs the server.`;
  return `There is no review yet. ${message}`;
}

function unmadeView({ progress, error }, begin) {
  if (error) return html`<p role="alert">${failureWords(error)}</p><button @click=${begin}>Try again</button>`;
  if (progress === undefined) return html`<p>Was it luck or choice?</p><button class="primary" @click=${begin}>Review this game</button>`;
  const stalled = client.connection.state === "reconnecting";
  return html`
    <p role="status">${stalled ? "Waiting for the server…" : "The expert is going through the game…"}</p>
    <progress aria-label="Reviewed so far" value=${progress}></progress><span>${percent(progress)}</span>
  `;
}

export function reviewView(scene, review, playback, entries) {
  const begin = () => {
    playback.moveTo("review");
    review.fetch();
  };
  if (!review.made) return html`<section class="panel row unreviewed" aria-label="Review">${unmadeView(review, begin)}</section>`;
  return html`
    <section class="panel review" aria-labelledby="review">
      <header><h2 id="review">The expert's review</h2></header>
      <div class="chart"><h3>Chance of winning, in %</h3>${chancesChart(scene, review.made, entries)}</div>
      ${swingsView(scene, review.made.swings)} ${mistakesView(scene, review, playback)}
    </section>
  `;
}

/** For the dock, while the board is as it was just before a mistake. */
export function mistakeView(scene, review, playback) {
  const mistake = review.mistakeAt(scene.game.version);
  if (!mistake) return nothing;
  const { mistakes } = review.made;
  const place = mistakes.indexOf(mistake);
  const step = (name, words, by) => html`
    <button class="round" data-repeats aria-label=${words} @click=${() => showMistake(playback, mistakes.at((place + by) % mistakes.length))}>
      ${icon(name)}
    </button>
  `;
  return html`
    <div class="mistake">
      <div aria-live="polite">
        <p>${scene.who(mistake.seat)} <span class="tag">${place + 1} of ${mistakes.length}, cost ${costWords(mistake)}</span></p>
        <p><b>Played:</b> ${scene.say(mistake.label)}</p>
        <p class="better"><b>Better:</b> ${scene.say(mistake.betterLabel)}</p>
      </div>
      ${mistakes.length > 1 ? html`<nav aria-label="Mistakes">${step("previous", "Previous mistake", -1)}${step("next", "Next mistake", 1)}</nav>` : nothing}
    </div>
  `;
}
