// What the things on the board mean. Each `about…` opens a sheet. Cards and spaces bring their own
// texts from the server, and are explained where they are drawn.
import { Face } from "../../vendor/brewhouse.js";
import { icon } from "../shell/art.js";
import { html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { capitalised, counted, duration, named } from "../shell/words.js";
import { amountWords, die, faceWord, INGREDIENTS } from "./pieces.js";

const FORAGE_DIE =
  "A Forage die goes on a space with its symbol, and counts for its owner in that Forest.";
const ELEMENT_DIE =
  "An Element die goes on any empty Forest space, and counts against everyone there.";
const ELEMENT_POWERS = {
  [Face.WATER]: "Water gathers extra.",
  [Face.FIRE]: "Fire can also cover a die.",
  [Face.WIND]: "Wind can also take the place of your own die, which you get back.",
};

/** Where VP come from: the field of a `Score`, its name, its icon and its meaning. */
export const SOURCES = [
  ["forests", "Forests", "forest", "Each claimed Forest scores what it shows."],
  ["potions", "Potions", "reserve", "Each brewed Potion scores what it shows, drunk or not."],
  ["creatures", "Creatures", "train", "Each scores, and more with a Forest of its season."],
  [
    "tokens",
    "VP tokens",
    "points",
    "Each is 1 VP, and can't be lost. Some Creatures give them, and drunk Potions are exchanged for them if the deck runs out.",
  ],
  ["ingredients", "Leftovers", "gather", "Ingredients that are not spent score a little."],
];

/** Something on the board that calls `about` when it is tapped. */
export const explained = (about, content, look = "") =>
  html`<button class="plain ${look}" aria-haspopup="dialog" @click=${about}>${content}</button>`;

const tell = (title, ...parts) =>
  openSheet(title, () =>
    parts.map((part) => (typeof part === "string" ? html`<p>${part}</p>` : part)),
  );

const row = (picture, name, words, figure = nothing) => html`
  <div class="explained">
    ${picture}
    <p><b>${name}</b> <span class="quiet">${words}</span></p>
    ${figure}
  </div>
`;

export function dieRow(each) {
  const power = ELEMENT_POWERS[each.face];
  const words = power ? `${ELEMENT_DIE} ${power}` : FORAGE_DIE;
  return row(die(each), capitalised(faceWord(each.face)), words);
}

export const oneOfEachFace = (dice) => [...new Map(dice.map((each) => [each.face, each])).values()];

export const aboutDice = (dice) =>
  tell(
    "Dice",
    "A seat places one of its dice in each turn. All are rolled again when the next round begins.",
    oneOfEachFace(dice).map(dieRow),
  );

export const aboutRound = ({ board, ruleset }) =>
  tell(
    `Round ${board.turn.round} of ${ruleset.rounds}`,
    "A round ends when every die has been placed. Each Forest then goes to whoever leads it, new Forests are dealt, and the Village turns between Day and Night.",
    "After the last round, the most victory points (VP) win.",
  );

export function aboutScore(scene, seat) {
  const { more, bySource } = scene.score(seat);
  const source = ([field, name, picture, words]) =>
    row(
      icon(picture),
      name,
      words,
      html`<b>${more && field === "potions" ? "?" : bySource[field]}</b>`,
    );
  tell(
    html`Victory points (VP) of ${named(scene.names[seat])}`,
    SOURCES.map(source),
    more ? "The + stands for Potions, which are hidden until the game ends." : nothing,
    html`<p class="quiet">${scene.ruleset.scoring.map(({ text }) => text).join(" ")}</p>`,
  );
}

export function aboutSource(field) {
  const [, name, , words] = SOURCES.find(([each]) => each === field);
  tell(name, words);
}

export const aboutIngredients = (heap) =>
  tell(
    "Ingredients",
    "Dice gather them, and they pay for Potions. What is left at the end scores a little.",
    INGREDIENTS.map((kind) =>
      row(
        icon(kind),
        amountWords(kind, heap?.[kind] ?? 0),
        kind === "berry" ? "A Berry pays in place of any other ingredient." : nothing,
      ),
    ),
  );

export const aboutCharacter = (scene, seat, card) =>
  tell(
    card.name,
    html`<p>
      A Character is an ability that one seat is dealt at the start, and keeps all game. This one
      belongs to ${scene.who(seat)}, and says:
    </p>`,
    html`<p><b>${card.text.text}</b></p>`,
  );

export function aboutSeat(scene, seat) {
  const { playerId, departureReason } = scene.game.seats[seat];
  tell(
    scene.who(seat),
    `This seat is ${playerId ? "a player's" : "a bot's"}. Its Forage dice have this colour and shape.`,
    departureReason
      ? "The player has left, and is placed behind all who stay. A stand-in moves for them."
      : nothing,
    scene.isAway(seat) ? "They don't have the game open just now." : nothing,
    playerId ? html`<a href="#/player/${playerId}">See their page</a>, to add, block or report them.` : nothing,
  );
}

export function aboutClock({ game }) {
  const { case: kind, value } = game.settings.timeControl.kind;
  tell(
    "The clock",
    kind === "live"
      ? `Each player has ${duration(value.bankSeconds * 1000)} for the game, and gains ${value.incrementSeconds} s with each turn.`
      : nothing,
    kind === "correspondence" ? `Each player has ${counted(value.daysPerTurn, "day")} for a turn.` : nothing,
    game.clocks.timeCalled ? "Time is called, so each player has only what their clock shows for the last lap." : nothing,
    "It runs until the move has been sent. Whoever runs out of time leaves the game.",
    "It says “waiting” while there is no word from the server. Time for which the server was down is given back, but time without a connection of your own is not.",
    game.clocks.paused ? "A judge has stopped the clocks." : nothing,
  );
}

export const aboutSupply = ({ scorchTokens }) =>
  tell(
    "Beside the board",
    row(
      icon("scorch"),
      `${counted(scorchTokens, "scorch token")} left`,
      "One closes an empty Forest space for the rest of the round.",
    ),
    row(icon("clear"), "Dice that are set aside", "They count nowhere until the next round."),
  );

export const aboutMarket = () =>
  tell(
    "Potion market",
    "Once in a turn you may brew one of these, by paying its ingredients. The deck then fills its place.",
    "A brewed Potion scores its VP, and you can drink it once for its power.",
  );

export const aboutPiles = ({ creatureLimit }) =>
  tell(
    "Creatures to train",
    html`<p>
      A die on a space that shows ${icon("train")} lets you take the top Creature of a pile. There
      is a pile for each season.
    </p>`,
    `You keep the powers of up to ${creatureLimit}, and every Creature scores.`,
  );
