// What each seat has, and its clock.
import { DepartureReason } from "../../vendor/brewhouse.js";
import { icon } from "../shell/art.js";
import { countDown } from "../shell/count-down.js";
import { classes, html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { counted, duration, named } from "../shell/words.js";
import { bottle, cardButton, portrait } from "./cards.js";
import {
  aboutCharacter,
  aboutClock,
  aboutDice,
  aboutIngredients,
  aboutScore,
  aboutSeat,
  aboutSource,
  explained,
} from "./explanations.js";
import { amount, die, faceWord, seasonWord, stock } from "./pieces.js";
import { spaceView } from "./space.js";

export const DEPARTURES = {
  [DepartureReason.RESIGNED]: "resigned",
  [DepartureReason.OUT_OF_TIME]: "out of time",
  [DepartureReason.NO_SHOW]: "did not join",
};

const isToAct = ({ game, board }, seat) => !game.result && board.turn.seatToAct === seat;

export function clockView(scene, seat) {
  const { timeLeftMs, paused } = scene.game.clocks ?? {};
  if (!timeLeftMs?.length || !scene.game.seats[seat].playerId) return nothing;
  const running = scene.deadlineMs && isToAct(scene, seat);
  const time = running
    ? countDown(scene.deadlineMs, scene.waiting)
    : duration(Number(timeLeftMs[seat]));
  const content = [paused ? icon("pause") : nothing, time];
  return explained(() => aboutClock(scene), content, classes({ clock: true, running }));
}

export function stockView({ ingredients }) {
  return explained(() => aboutIngredients(ingredients), stock(ingredients));
}

function scoreView(scene, seat) {
  const { points, more } = scene.score(seat);
  const words = `${points} VP${more ? ", and hidden Potions" : ""}`;
  return html`<span class="score" role="img" aria-label=${words} title=${words}
    >${icon("points")}${points}${more ? "+" : ""}</span
  >`;
}

function status(scene, seat) {
  const { departureReason } = scene.game.seats[seat];
  if (departureReason) return DEPARTURES[departureReason];
  if (seat === scene.game.yourSeat) return "you";
  return scene.isAway(seat) ? "away" : "";
}

/** Chips for the cards that lie in one `place`, which is named on them unless it is the usual one. */
function chips(scene, type, ids, place) {
  const art = type === "potion" ? bottle : portrait;
  const note = ["hand", "active"].includes(place) ? nothing : html`<small>${place}</small>`;
  const content = (card) => html`${art(card)}<span>${card.name}</span>${note}`;
  const look = classes({ chip: true, [place]: note !== nothing });
  return ids?.map((id) => cardButton(scene, { type, id, place, look }, content));
}

const textChip = (about, picture, name, note) => html`
  <button class="chip" aria-haspopup="dialog" @click=${about}>
    ${picture}<span>${name}</span><small>${note}</small>
  </button>
`;

function forestChip({ name, seasons, points }) {
  const pictures = seasons.map(seasonWord).map(icon);
  return textChip(() => aboutSource("forests"), pictures, name, `${points} VP`);
}

function densView(scene, { creatures, released }) {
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

/** How many cards a seat has. It opens those that no longer ask for a decision. */
function tallyView(scene, holdings, seat) {
  const { forests, released, handSize, drunkCount, creatures } = holdings;
  const counts = [
    ["forest", forests.length, `${counted(forests.length, "Forest")} claimed`],
    [
      "reserve",
      handSize + drunkCount,
      `${counted(handSize, "Potion")} in hand, ${drunkCount} drunk`,
    ],
    [
      "train",
      creatures.length + released.length,
      `${counted(creatures.length, "Creature")} at work, ${released.length} released`,
    ],
  ];
  const details = () => html`
    ${counts.map(([picture, , words]) => html`<p>${icon(picture)} ${words}</p>`)}
    <div class="chips">
      ${forests.map(scene.ruleset.forest).map(forestChip)}
      ${chips(scene, "potion", scene.hand(seat)?.drunk, "drunk")}
      ${chips(scene, "creature", released, "released")}
    </div>
  `;
  const about = () => openSheet(html`Cards of ${named(scene.names[seat])}`, details);
  return explained(
    about,
    counts.map((count) => amount(...count)),
    "stock tally",
  );
}

function poolView(scene, { pool }, seat) {
  const faces = pool.map((each) => faceWord(each.face)).join(", ") || "none";
  const content = html`
    <span class="dice" role="img" aria-label="Dice left: ${faces}"
      >${pool.length ? pool.map(die) : "No dice left"}</span
    >
    ${isToAct(scene, seat) ? html`<span class="tag bright">to move</span>` : nothing}
  `;
  return explained(() => aboutDice(pool), content, "pool");
}

function seatView(scene, holdings, seat) {
  const { creatures, reserved, score } = holdings;
  const hand = scene.hand(seat);
  const character = scene.ruleset.character(holdings.character);
  const note = status(scene, seat);
  const about = () => aboutSeat(scene, seat);
  const flags = classes({ acting: isToAct(scene, seat), open: hand });
  return html`
    <section class="seat seat-${seat} ${flags}" aria-label="Seat ${seat + 1}">
      <header>
        <h2>${explained(about, scene.who(seat))}</h2>
        ${note && explained(about, note, "tag")} ${clockView(scene, seat)}
        ${explained(() => aboutScore(scene, seat), scoreView(scene, seat), "total")}
      </header>
      ${poolView(scene, holdings, seat)}
      <div class="holdings">${stockView(holdings)}${tallyView(scene, holdings, seat)}</div>
      <div class="chips">
        ${character && textChip(() => aboutCharacter(scene, seat, character), icon("crown"), character.name, "Character")}
        ${score.tokens ? textChip(() => aboutSource("tokens"), icon("points"), "VP tokens", score.tokens) : nothing}
        ${chips(scene, "creature", creatures, "active")}
        ${chips(scene, "potion", hand?.potions, "hand")}
        ${chips(scene, "potion", reserved, "reserved")}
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
    ${scene.board.seats.map((_, seat) =>
      explained(
        () => aboutScore(scene, seat),
        [scene.who(seat), scoreView(scene, seat)],
        classes({ [`seat-${seat}`]: true, acting: isToAct(scene, seat) }),
      ),
    )}
  </div>
`;
