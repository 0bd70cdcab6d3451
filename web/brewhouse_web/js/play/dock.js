// The player's tray: what is being asked, their dice, and the answers that aren't on the board.
import { ActionSchema, equals, Ingredient } from "../../vendor/brewhouse.js";
import { cardDetails, creatureFace, potionFace } from "../board/cards.js";
import { aboutDice } from "../board/explanations.js";
import { die, faceWord, finalMark, tokens } from "../board/pieces.js";
import { clockView, stockView } from "../board/seats.js";
import { icon } from "../shell/art.js";
import { classes, html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { capitalised, ordinal, word } from "../shell/words.js";
import { questionView, undoView, unsentView } from "./draft-view.js";
import { hintButton, hintView } from "./hints.js";

const YOU = { has: "You have", chooses: "Choose", must: "You must", may: "You may" };
const FIRST_CLICKS = {
  place: "Pick one of your dice.",
  turnDie: "Pick one of your dice.",
  reroll: "Pick one or more of your dice.",
  scorch: "Pick a glowing space.",
  move: "Pick a glowing die on the board.",
  swap: "Pick a glowing die on the board.",
  setAside: "Pick a glowing die on the board.",
  takeBack: "Pick a glowing die on the board.",
};
const SECOND_CLICKS = {
  place: "Pick a glowing space.",
  move: "Now pick the space that it goes to.",
  swap: "Now pick the die to swap it with.",
};

function promptView(scene, turn) {
  const { game, moves } = scene;
  if (turn?.busy && scene.waiting) return html`<b>Waiting for the server…</b>`;
  if (turn?.sending) return html`<b>Sending your move…</b>`;
  if (!moves.offers.length) return html`<b>${scene.say(game.prompt)}</b>`;
  const asked = game.prompt.text.replace(/^Seat \d (\w+)/, (_, verb) => YOU[verb] ?? `You ${verb}`);
  const hints = moves.picks.length ? SECOND_CLICKS : FIRST_CLICKS;
  const hint = moves.offers.map((offer) => hints[offer.kind]).find(Boolean);
  const choosing = moves.picks.length && !moves.aiming;
  const priced = moves.heldDie && moves.through().some((offer) => offer.fields.pay);
  const advice = priced ? "Pick a glowing space, or pay for a dashed one." : hint;
  const inSight = moves.picks.length ? moves.through() : moves.ready;
  const key = inSight.some((offer) => offer.final) ? html`${icon("lock")} means no undo.` : nothing;
  return html`<b>${asked}</b>
    <span>${choosing ? "Choose below, or go back." : advice} ${key}</span>`;
}

function poolView({ game, board, moves, advised }) {
  const button = (each) => {
    const [face, usable] = [faceWord(each.face), moves.canHold(each)];
    return html`
      <button
        class=${classes({ held: true, usable, advised: advised.has(`face:${each.face}`) || advised.has(`die:${each.id}`) })}
        data-face=${face}
        data-die=${each.id}
        aria-label="${capitalised(face)} die"
        aria-pressed=${usable ? moves.heldDie === each.id || moves.marked.has(each.id) : nothing}
        @click=${() => (usable ? moves.hold(each) : aboutDice([each]))}
      >
        ${die(each)}<small>${face}</small>
      </button>
    `;
  };
  return html`<div class="hand" role="group" aria-label="Your dice">
    ${board.seats[game.yourSeat].pool.map(button)}
  </div>`;
}

/** Tells apart the dice of one stack, which can have the same label. */
function depthNote({ stacks }, { die: first, otherDie }) {
  const notes = [first, otherDie].flatMap((id) => {
    const dice = [...stacks.values()].find((stack) => stack.some((each) => each.id === id)) ?? [];
    const depth = dice.length - dice.findIndex((each) => each.id === id);
    return dice.length > 1 ? [depth === 1 ? "top die" : `${ordinal(depth)} from the top`] : [];
  });
  return notes.length ? ` (${notes.join("; ")})` : "";
}

function optionPicture({ ingredient, give, take, toFace, pay, payment }) {
  const token = (kind) => icon(word(Ingredient, kind));
  if (give) return [token(give), icon("next"), token(take)];
  if (toFace) return icon(faceWord(toFace));
  return ingredient || pay ? token(ingredient || pay) : tokens(payment);
}

function optionView(scene, offer) {
  const { kind, fields, label, index } = offer;
  const { creature, potion } = fields;
  const make = () => scene.moves.make(offer);
  const advised = scene.advice && equals(ActionSchema, scene.advice, offer.action) ? "advised" : "";
  if (creature || potion) {
    const face = creature
      ? creatureFace(scene.ruleset.creature(creature))
      : potionFace(scene.ruleset.potion(potion));
    return html`<button class="card wide ${advised}" data-action=${index} @click=${make}>
      ${face}<span class="verb">${capitalised(kind)}${finalMark(offer)}</span>
    </button>`;
  }
  return html`
    <button class="${kind === "endTurn" ? "primary" : "option"} ${advised}" data-action=${index} @click=${make}>
      ${optionPicture(fields)}<span>${scene.say(label)}${depthNote(scene, fields)}</span>
      ${finalMark(offer)}
    </button>
  `;
}

function potionsButton(scene, kind) {
  const ids = [...new Set(scene.moves.ofKind(kind).map((offer) => offer.fields.potion))];
  if (!ids.length) return nothing;
  const open = () =>
    openSheet(`${capitalised(kind)} a Potion`, () =>
      ids.map((id) => cardDetails(scene, "potion", id)),
    );
  return html`<button class=${classes({ option: true, advised: scene.advice?.kind.case === kind })} data-opens=${kind} @click=${open}>
    ${icon("reserve")}${capitalised(kind)}…
  </button>`;
}

function purseView(scene, turn) {
  const seat = scene.game.yourSeat;
  return html`<div class="purse">
    ${stockView(scene.board.seats[seat])}${clockView(scene, seat)}${turn && undoView(turn)}
  </div>`;
}

function choicesView(scene, turn, hints) {
  const { moves } = scene;
  const options = [...moves.ready, moves.reroll].filter(Boolean);
  const many = options.some((offer) => offer.kind !== "endTurn");
  // A die in hand is put back by clicking it, so it needs no button.
  const midway = moves.picks.length > (moves.heldDie ? 1 : 0) && !moves.frozen;
  return html`
    <p class="prompt" aria-live="polite">${promptView(scene, turn)}</p>
    ${hints && hintButton(hints, turn)} ${poolView(scene)} ${purseView(scene, turn)}
    <div class="options ${many ? "many" : ""}">
      ${potionsButton(scene, "brew")}${potionsButton(scene, "drink")}${options.map((offer) => optionView(scene, offer))}
      ${midway ? html`<button data-back @click=${() => moves.back()}>Back</button>` : nothing}
    </div>
  `;
}

/** There is a `turn` while the player is to act, and then `hints` if the game allows them. */
export function dockView(scene, turn, hints) {
  if (scene.game.yourSeat === undefined) {
    return html`<section class="dock" aria-label="Play">
      <p class="prompt"><span class="tag">Watching</span> ${promptView(scene)}</p>
    </section>`;
  }
  return html`
    <section
      class="dock ${turn ? "yours" : ""}"
      aria-label="Your move"
      aria-busy=${Boolean(turn?.busy)}
    >
      ${turn && unsentView(scene, turn)} ${hints && !turn.asking ? hintView(scene, hints, turn) : nothing}
      ${turn?.asking ? [questionView(turn), purseView(scene, turn)] : choicesView(scene, turn, hints)}
    </section>
  `;
}
