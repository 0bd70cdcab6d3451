// The player's tray: what is being asked, their dice, and the answers that aren't on the board.
import { cardDetails, creatureFace, potionFace } from "../board/cards.js";
import { die, icon, stock, tokens } from "../board/pieces.js";
import { clockView } from "../board/seats.js";
import { html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { capitalised, ordinal, word } from "../shell/words.js";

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

function promptView(scene) {
  const { game, moves } = scene;
  if (!moves.offers.length) return html`<b>${scene.say(game.prompt)}</b>`;
  const asked = game.prompt.text.replace(/^Seat \d (\w+)/, (_, verb) => YOU[verb] ?? `You ${verb}`);
  const hints = moves.picks.length ? SECOND_CLICKS : FIRST_CLICKS;
  const hint = moves.offers.map((offer) => hints[offer.kind]).find(Boolean);
  const choosing = moves.picks.length && !moves.aiming;
  const priced = moves.heldDie && moves.through().some((offer) => offer.action.place?.pay);
  const advice = priced ? "Pick a glowing space, or pay for a dashed one." : hint;
  return html`<b>${asked}</b> <span>${choosing ? "Choose below, or go back." : advice}</span>`;
}

function poolView({ game, board, moves }) {
  const button = (each) => html`
    <button
      class="held"
      data-face=${word(each.face)}
      data-die=${each.id}
      aria-label="${capitalised(word(each.face))} die"
      aria-pressed=${moves.heldDie === each.id || moves.marked.has(each.id)}
      ?disabled=${!moves.canHold(each)}
      @click=${() => moves.hold(each)}
    >
      ${die(each)}<small>${word(each.face)}</small>
    </button>
  `;
  return html`<div class="hand" role="group" aria-label="Your dice">
    ${board.seats[game.yourSeat].pool?.map(button)}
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

function optionPicture({ kind, action }) {
  const { ingredient, give, take, toFace, pay, payment } = action[kind];
  if (give) return [icon(word(give)), icon("next"), icon(word(take))];
  const single = ingredient ?? toFace ?? pay;
  return single ? icon(word(single)) : tokens(payment);
}

function optionView(scene, offer) {
  const { kind, action, label, index } = offer;
  const { creature, potion } = action[kind];
  const make = () => scene.moves.make(offer);
  if (creature || potion) {
    const face = creature
      ? creatureFace(scene.ruleset.creature(creature))
      : potionFace(scene.ruleset.potion(potion));
    return html`<button class="card wide" data-action=${index} @click=${make}>
      ${face}<span class="verb">${capitalised(kind)}</span>
    </button>`;
  }
  return html`
    <button class=${kind === "endTurn" ? "primary" : "option"} data-action=${index} @click=${make}>
      ${optionPicture(offer)}<span>${scene.say(label)}${depthNote(scene, action[kind])}</span>
    </button>
  `;
}

function potionsButton(scene, kind) {
  const ids = [...new Set(scene.moves.ofKind(kind).map((offer) => offer.action[kind].potion))];
  if (!ids.length) return nothing;
  const open = () =>
    openSheet(`${capitalised(kind)} a Potion`, () =>
      ids.map((id) => cardDetails(scene, "potion", id)),
    );
  return html`<button class="option" data-opens=${kind} @click=${open}>
    ${icon("reserve")}${capitalised(kind)}…
  </button>`;
}

export function dockView(scene, sending) {
  const { game, board, moves } = scene;
  if (game.yourSeat === undefined) {
    return html`<section class="dock" aria-label="Play">
      <p class="prompt"><span class="tag">Watching</span> ${promptView(scene)}</p>
    </section>`;
  }
  const options = [...moves.ready, moves.reroll].filter(Boolean);
  const many = options.some((offer) => offer.kind !== "endTurn");
  // A die in hand is put back by clicking it, so it needs no button.
  const midway = moves.picks.length > (moves.heldDie ? 1 : 0);
  return html`
    <section
      class="dock ${moves.offers.length ? "yours" : ""}"
      aria-label="Your move"
      aria-busy=${sending}
    >
      <p class="prompt" aria-live="polite">${promptView(scene)}</p>
      ${poolView(scene)}
      <div class="purse">
        ${stock(board.seats[game.yourSeat].ingredients)}${clockView(scene, game.yourSeat)}
      </div>
      <div class="options ${many ? "many" : ""}">
        ${potionsButton(scene, "brew")}${potionsButton(scene, "drink")}${options.map((offer) => optionView(scene, offer))}
        ${midway ? html`<button data-back @click=${() => moves.back()}>Back</button>` : nothing}
      </div>
    </section>
  `;
}
