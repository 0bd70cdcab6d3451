// A player's rating after each of their games.
import { html, svg } from "../shell/screen.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [32, 310, 10, 110];
const STEP = 50;

const dayOf = ({ timeMs }) => new Date(Number(timeMs)).toLocaleDateString([], { dateStyle: "medium" });

export function ratingChart(points) {
  const values = points.map(({ value }) => value);
  const low = Math.floor(Math.min(...values) / STEP) * STEP;
  const high = Math.floor(Math.max(...values) / STEP) * STEP + STEP;
  const x = (index) => LEFT + (index / (points.length - 1)) * (RIGHT - LEFT);
  const y = (value) => BOTTOM - ((value - low) / (high - low)) * (BOTTOM - TOP);
  const rule = (value) =>
    svg`<path class="rule" d="M${LEFT} ${y(value)}H${RIGHT}" /><text x=${LEFT - 5} y=${y(value) + 4} text-anchor="end">${value}</text>`;
  return html`
    <section class="panel chart rating-chart">
      <header><h2>Rating, game by game</h2></header>
      <svg viewBox="0 0 316 130" role="img" aria-label="From ${values[0]} to ${values.at(-1)}">
        ${[low, (low + high) / 2, high].map(rule)}
        <path class="line" d="M${values.map((value, index) => `${x(index)} ${y(value)}`).join("L")}" />
        <text x=${LEFT} y=${BOTTOM + 16}>${dayOf(points[0])}</text>
        <text x=${RIGHT} y=${BOTTOM + 16} text-anchor="end">${dayOf(points.at(-1))}</text>
      </svg>
    </section>
  `;
}
