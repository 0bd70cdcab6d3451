// The scores through a game, as a step chart.
import { hasEvent } from "../board/recent.js";
import { html, svg } from "../shell/screen.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [26, 306, 10, 130];
const POINTS_PER_RULE = 20;

/** `steps` come from ListScores, and `entries` are the whole log. */
export function chartView(scene, steps, entries) {
  const [first, last] = [steps[0].version, entries.length];
  const total = (step, seat) => step.scores[seat].total;
  const highest = Math.max(1, ...steps.flatMap((step) => step.scores.map((score) => score.total)));
  const rules = Math.ceil(highest / POINTS_PER_RULE);
  const x = (version) => LEFT + ((version - first) / Math.max(1, last - first)) * (RIGHT - LEFT);
  const y = (points) => BOTTOM - (points / (rules * POINTS_PER_RULE)) * (BOTTOM - TOP);
  const now = steps.findLast((step) => step.version <= scene.game.version);
  const nowX = x(scene.game.version);
  const seats = scene.names.map((_, seat) => seat);

  const rule = (_, index) => {
    const points = index * POINTS_PER_RULE;
    return svg`<path class="rule" d="M${LEFT} ${y(points)}H${RIGHT}" /><text x=${LEFT - 6} y=${y(points) + 4} text-anchor="end">${points}</text>`;
  };
  const round = ({ version }, index) =>
    svg`<path class="rule" d="M${x(version)} ${TOP}V${BOTTOM}" /><text x=${x(version) + 2} y=${BOTTOM + 14}>Round ${index + 1}</text>`;
  const line = (seat) => {
    const path = steps.map((step) => `H${x(step.version)}V${y(total(step, seat))}`).join("");
    return svg`<g class="seat-${seat}">
      <path class="line" d="M${LEFT} ${BOTTOM}${path}H${RIGHT}" />
      <use href="#art-seat-${seat}" x=${nowX - 6} y=${y(total(now, seat)) - 6} width="12" height="12" />
    </g>`;
  };
  return html`
    <section class="panel chart" aria-labelledby="chart">
      <header><h2 id="chart">Scores, with Potions</h2></header>
      <svg viewBox="0 0 316 150" role="img" aria-label="Each seat's VP from the deal to the end">
        ${Array.from({ length: rules + 1 }, rule)}
        ${entries.filter((entry) => hasEvent(entry, "roundStarted")).map(round)}
        <path class="now" d="M${nowX} ${TOP}V${BOTTOM}" />
        ${seats.map(line)}
      </svg>
      <div class="row">
        ${seats.map((seat) => html`<span>${scene.who(seat)} ${total(now, seat)}</span>`)}
      </div>
    </section>
  `;
}
