// What each seat has, and its clock.
import { countDown } from "../shell/count-down.js";
import { classes, html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { counted, duration, word } from "../shell/words.js";
import { bottle, cardButton, portrait } from "./cards.js";
import { amount, die, icon, stock } from "./pieces.js";
import { spaceView } from "./space.js";

export const DEPARTURES = {
  DEPARTURE_REASON_RESIGNED: "resigned",
  DEPARTURE_REASON_OUT_OF_TIME: "out of time",
  DEPARTURE_REASON_NO_SHOW: "did not join",
};

const isToAct = ({ game, board }, seat) => !game.result && board.turn.seatToAct === seat;

export function clockView(scene, seat) {
  const { timeLeftMs, paused } = scene.game.clocks ?? {};
  if (!timeLeftMs || !scene.game.seats[seat].playerId) return nothing;
  const running = scene.deadlineMs && isToAct(scene, seat);
  const time = running ? countDown(scene.deadlineMs) : duration(Number(timeLeftMs[seat]));
  return html`<span class="clock ${running ? "running" : ""}"
    >${paused ? icon("pause") : nothing}${time}</span
  >`;
}

function scoreView(scene, seat) {
  const { points, more } = scene.score(seat);
  const words = `${points} VP${more ? ", and hidden Potions" : ""}`;
  return html`<span class="score" role="img" aria-label=${words} title=${words}
    >${icon("points")}${points}${more ? "+" : ""}</span
  >`;
}

function status(scene, seat) {
  const { playerId, departureReason } = scene.game.seats[seat];
  if (departureReason) return DEPARTURES[departureReason];
  if (seat === scene.game.yourSeat) return "you";
  return playerId && scene.connected && !scene.connected.includes(seat) ? "away" : "";
}

function chip(scene, type, id, note = "") {
  const art = type === "potion" ? bottle : portrait;
  const content = (card) =>
    html`${art(card)}<span>${card.name}</span>${note && html`<small>${note}</small>`}`;
  return cardButton(scene, type, id, `chip ${note}`, content);
}

function textChip(picture, name, note, words) {
  const explain = () => openSheet(name, () => html`<p>${words}</p>`);
  return html`<button class="chip" title=${words} @click=${explain}>
    ${picture}<span>${name}</span><small>${note}</small>
  </button>`;
}

function forestChip(card) {
  const seasons = card.seasons.map(word);
  const words = `A claimed ${seasons.join(" and ")} Forest, worth ${card.points} VP.`;
  return textChip(seasons.map(icon), card.name, `${card.points} VP`, words);
}

function densView(scene, { creatures = [], released = [] }) {
  const inUse = (card) => creatures.includes(card.id) || scene.stacks.has(card.space.id);
  const dens = [...creatures, ...released]
    .map(scene.ruleset.creature)
    .filter((card) => card.space && inUse(card));
  if (!dens.length) return nothing;
  const den = (card) =>
    html`<div class="stall">
      ${spaceView(scene, card.space, card.name)}
      <p>${card.name}</p>
    </div>`;
  return html`<div class="dens">${dens.map(den)}</div>`;
}

/** The cards that no longer ask for a decision, folded away until they are wanted. */
function keepsakesView(scene, holdings, hand) {
  const { forests = [], released = [], handSize = 0, drunkCount = 0, creatures = [] } = holdings;
  const tally = [
    amount("forest", forests.length, `${counted(forests.length, "Forest")} claimed`),
    amount(
      "reserve",
      handSize + drunkCount,
      `${counted(handSize, "Potion")} in hand, ${drunkCount} drunk`,
    ),
    amount(
      "train",
      creatures.length + released.length,
      counted(creatures.length + released.length, "Creature"),
    ),
  ];
  return html`
    <details>
      <summary>${stock(holdings.ingredients)}<span class="stock tally">${tally}</span></summary>
      <p class="quiet">
        ${counted(handSize, "Potion")} in hand, ${drunkCount} drunk, ${holdings.score?.tokens ?? 0}
        VP in tokens.
      </p>
      <div class="chips">
        ${forests.map((id) => forestChip(scene.ruleset.forest(id)))}
        ${hand?.drunk?.map((id) => chip(scene, "potion", id, "drunk"))}
        ${released.map((id) => chip(scene, "creature", id, "released"))}
      </div>
    </details>
  `;
}

function seatView(scene, holdings, seat) {
  const { pool = [], creatures = [], reserved = [] } = holdings;
  const hand = scene.hand(seat);
  const character = holdings.character && scene.ruleset.character(holdings.character);
  const note = status(scene, seat);
  const flags = classes({ acting: isToAct(scene, seat), mine: seat === scene.game.yourSeat });
  const faces = pool.map((each) => word(each.face)).join(", ") || "none";
  return html`
    <section class="seat seat-${seat} ${flags}" aria-label="Seat ${seat + 1}">
      <header>
        <h2>${scene.who(seat)}</h2>
        ${note && html`<span class="tag">${note}</span>`} ${clockView(scene, seat)}
        ${scoreView(scene, seat)}
      </header>
      <div class="pool">
        <span class="dice" role="img" aria-label="Dice left: ${faces}"
          >${pool.length ? pool.map(die) : "No dice left"}</span
        >
        ${isToAct(scene, seat) ? html`<span class="tag bright">to move</span>` : nothing}
      </div>
      ${keepsakesView(scene, holdings, hand)}
      <div class="chips">
        ${character ? textChip(icon("crown"), character.name, "", character.text.text) : nothing}
        ${creatures.map((id) => chip(scene, "creature", id))}
        ${hand?.potions?.map((id) => chip(scene, "potion", id))}
        ${reserved.map((id) => chip(scene, "potion", id, "reserved"))}
      </div>
      ${densView(scene, holdings)}
    </section>
  `;
}

export const seatsView = (scene) =>
  html`<div class="seats">
    ${scene.board.seats.map((holdings, seat) => seatView(scene, holdings, seat))}
  </div>`;

/** The scores in one line, for a screen on which the seats are far down the page. */
export const scoreStrip = (scene) => html`
  <div class="score-strip">
    ${scene.board.seats.map(
      (_, seat) => html`
        <span class="seat-${seat} ${isToAct(scene, seat) ? "acting" : ""}"
          >${scene.who(seat)}${scoreView(scene, seat)}</span
        >
      `,
    )}
  </div>
`;
