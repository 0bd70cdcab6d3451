// Each seat's score or chance through a game, as a step chart.
import { hasEvent } from "../board/recent.js";
import { html, svg } from "../shell/screen.js";
import { percent } from "../shell/words.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [26, 306, 10, 130];
const POINTS_PER_RULE = 20;

/**
 * `steps` each have a `version` and `values` by seat, and `entries` are the whole log. There are
 * `rules` gaps of `perRule` up the side, and a dot on a seat's line at each of the `dots`.
 */
function stepChart(scene, steps, entries, { label, rules, perRule, words = String, dots = [] }) {
  const [first, last] = [steps[0].version, entries.length];
  const x = (version) => LEFT + ((version - first) / Math.max(1, last - first)) * (RIGHT - LEFT);
  const y = (value) => BOTTOM - (value / (rules * perRule)) * (BOTTOM - TOP);
  const valuesAt = (version) => (steps.findLast((step) => step.version <= version) ?? steps[0]).values;
  const now = valuesAt(scene.game.version);
  const nowX = x(scene.game.version);
  const seats = scene.names.map((_, seat) => seat);

  const rule = (_, index) => {
    const value = index * perRule;
    return svg`<path class="rule" d="M${LEFT} ${y(value)}H${RIGHT}" /><text x=${LEFT - 6} y=${y(value) + 4} text-anchor="end">${value}</text>`;
  };
  const round = ({ version }, index) =>
    svg`<path class="rule" d="M${x(version)} ${TOP}V${BOTTOM}" /><text x=${x(version) + 2} y=${BOTTOM + 14}>Round ${index + 1}</text>`;
  const line = (seat) => {
    const path = steps.map((step) => `H${x(step.version)}V${y(step.values[seat])}`).join("");
    return svg`<g class="seat-${seat}">
      <path class="line" d="M${LEFT} ${y(steps[0].values[seat])}${path}H${RIGHT}" />
      <use href="#art-seat-${seat}" x=${nowX - 6} y=${y(now[seat]) - 6} width="12" height="12" />
    </g>`;
  };
  const dot = ({ version, seat }) =>
    svg`<circle class="dot seat-${seat}" cx=${x(version)} cy=${y(valuesAt(version)[seat])} r="3.5" />`;
  return html`
    <svg viewBox="0 0 316 150" role="img" aria-label=${label}>
      ${Array.from({ length: rules + 1 }, rule)}
      ${entries.filter((entry) => hasEvent(entry, "roundStarted")).map(round)}
      <path class="now" d="M${nowX} ${TOP}V${BOTTOM}" />
      ${seats.map(line)} ${dots.map(dot)}
    </svg>
    <div class="row">${seats.map((seat) => html`<span>${scene.who(seat)} ${words(now[seat])}</span>`)}</div>
  `;
}

/** `scored` come from ListScores. */
export function scoresView(scene, scored, entries) {
  const steps = scored.map(({ version, scores }) => ({ version, values: scores.map(({ total }) => total) }));
  const highest = Math.max(1, ...steps.flatMap((step) => step.values));
  return html`
    <section class="panel chart" aria-labelledby="chart">
      <header><h2 id="chart">Scores, with Potions</h2></header>
      ${stepChart(scene, steps, entries, {
        label: "Each seat's VP from the deal to the end",
        rules: Math.ceil(highest / POINTS_PER_RULE),
        perRule: POINTS_PER_RULE,
      })}
    </section>
  `;
}

export function chancesChart(scene, review, entries) {
  const steps = review.steps.map(({ version, winChances }) => ({ version, values: winChances.map((chance) => chance * 100) }));
  return stepChart(scene, steps, entries, {
    label: "Each seat's chance of winning from the deal to the end, with a ring at each mistake",
    rules: 4,
    perRule: 25,
    words: (value) => percent(value / 100),
    dots: review.mistakes,
  });
}
