// Potions and Creatures: their faces, their explanations, and the market and piles.
import { html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { capitalised, word } from "../shell/words.js";
import { pointsBadge, seasonTag, tokens } from "./pieces.js";

const BOTTLES = ["vial", "flask", "globe", "jar"];
// A host's own Creature that matches none of these gets a portrait by its id.
const PORTRAITS = Object.entries({
  owl: /owl/i,
  bird: /quail|wren|swift|kestrel|jay|magpie|goose|waxwing/i,
  frog: /toad|frog/i,
  moth: /\bbee|moth\b|firefly/i,
  snail: /snail/i,
  fox: /fox|wolf|lynx/i,
  hare: /hare|lamb/i,
  mouse: /mouse|vole|squirrel|ermine|hedgehog/i,
  bear: /bear|otter|badger|mole/i,
  stag: /antler|yak/i,
  boar: /boar/i,
  drake: /drake|salamander|newt/i,
});

const picture = (name, tint) => html`
  <span class="picture ${tint}"
    ><svg aria-hidden="true"><use href="art/cards.svg#${name}"></use></svg
  ></span>
`;

export const bottle = (card) =>
  picture(BOTTLES[(card.points + 2) % BOTTLES.length], `brew-${word(card.power)}`);

export function portrait(card) {
  const match = PORTRAITS.find(([, pattern]) => pattern.test(card.name));
  return picture((match ?? PORTRAITS[card.id % PORTRAITS.length])[0], `fur-${word(card.season)}`);
}

export const potionFace = (card) => html`
  ${bottle(card)} ${pointsBadge(card.points ?? 0)}
  <span class="card-name">${card.name}</span>
  <span class="card-kind">${tokens(card.cost)}</span>
  <span class="card-text">${card.text.text}</span>
`;

export const creatureFace = (card) => html`
  ${portrait(card)}
  <span class="card-name">${card.name}</span>
  <span class="card-kind">${seasonTag(card.season)}</span>
  <span class="card-text">${card.text.text}</span>
`;

const FACES = { potion: potionFace, creature: creatureFace };

/** A card in full, with a button for each thing that can be done with it now. */
export function cardDetails(scene, type, id) {
  const offers = scene.moves?.onCard(type, id) ?? [];
  const button = (offer) => html`
    <button class="option" data-action=${offer.index} @click=${() => scene.moves.make(offer)}>
      <span>${offer.label.text}</span>${tokens(offer.action.brew?.payment)}
    </button>
  `;
  return html`
    <div class="card wide">${FACES[type](scene.ruleset[type](id))}</div>
    ${offers.length ? html`<div class="stack tight">${offers.map(button)}</div>` : nothing}
  `;
}

/** A card that explains itself when clicked, and says so when it can be used. */
export function cardButton(scene, type, id, look, content = FACES[type]) {
  const [offer] = scene.moves?.onCard(type, id) ?? [];
  const explain = () => openSheet(capitalised(type), () => cardDetails(scene, type, id));
  const card = scene.ruleset[type](id);
  return html`
    <button
      class="${look} ${offer ? "lit" : ""}"
      data-card="${type}:${id}"
      title=${card.text.text}
      @click=${explain}
    >
      ${content(card)}
      ${offer ? html`<span class="verb">${capitalised(offer.kind)}</span>` : nothing}
    </button>
  `;
}

export function marketView(scene) {
  const { potions = [], revealed, deckSize = 0 } = scene.board.market ?? {};
  return html`
    <section class="shelf" aria-labelledby="market">
      <header>
        <h2 id="market">Potion market</h2>
        <span>${revealed ? "The last is from the deck" : `${deckSize} in the deck`}</span>
      </header>
      <div class="cards">
        ${[...potions, revealed].filter(Boolean).map((id) => cardButton(scene, "potion", id, "card"))}
      </div>
    </section>
  `;
}

export function pilesView(scene) {
  const pileView = ({ season, top, size }) => {
    if (!top) return html`<div class="card gone">${seasonTag(season)} None left</div>`;
    const face = (card) => html`${creatureFace(card)}<span class="left">${size} left</span>`;
    return cardButton(scene, "creature", top, "card", face);
  };
  return html`
    <section class="shelf" aria-labelledby="piles">
      <header><h2 id="piles">Creatures to train</h2></header>
      <div class="cards">${scene.board.piles.piles.map(pileView)}</div>
    </section>
  `;
}
