// Potions and Creatures: their faces, their explanations, and the market and piles.
import { Choice_Kind } from "../../vendor/brewhouse.js";
import { classes, html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { capitalised, word } from "../shell/words.js";
import { aboutMarket, aboutPiles, explained } from "./explanations.js";
import { finalMark, pointsBadge, seasonTag, seasonWord, tokens } from "./pieces.js";
import { spaceDetails } from "./space.js";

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
    ><svg aria-hidden="true"><use href="#art-${name}"></use></svg
  ></span>
`;

export const bottle = (card) =>
  picture(BOTTLES[(card.points + 2) % BOTTLES.length], `brew-${word(Choice_Kind, card.power)}`);

export function portrait(card) {
  const match = PORTRAITS.find(([, pattern]) => pattern.test(card.name));
  return picture(
    (match ?? PORTRAITS[card.id % PORTRAITS.length])[0],
    `fur-${seasonWord(card.season)}`,
  );
}

export const potionFace = (card) => html`
  ${bottle(card)} ${pointsBadge(card.points)}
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
// What a card means where it lies.
const PLACE_NOTES = {
  market: "Pay the ingredients that it shows to brew it. It then scores its VP, drunk or not.",
  hand: "It has been brewed, and scores its VP. Its owner can drink it once.",
  reserved: "It is reserved: only this seat can brew it, and until then it scores nothing.",
  drunk: "It has been drunk, and still scores its VP.",
  pile: "Train it to gain its power. It scores too, and more with a Forest of its season.",
  active: "Its power is at work. It scores too, and more with a Forest of its season.",
  released: "It has been released: its power is gone, but it still scores.",
};

/** A card in full, with a button for each thing that can be done with it now. */
export function cardDetails(scene, type, id) {
  const { moves } = scene;
  const offers = moves?.onCard(type, id) ?? [];
  const button = (offer) => html`
    <button
      class="option"
      data-action=${offer.index}
      ?disabled=${moves.frozen}
      @click=${() => moves.make(offer)}
    >
      <span>${offer.label.text} ${finalMark(offer)}</span>${tokens(offer.fields.payment)}
    </button>
  `;
  return html`
    <div class="card wide">${FACES[type](scene.ruleset[type](id))}</div>
    ${offers.length ? html`<div class="stack tight">${offers.map(button)}</div>` : nothing}
  `;
}

/** A card that explains itself when clicked, and says so when it can be used. */
export function cardButton(scene, { type, id, place, look = "card" }, content = FACES[type]) {
  const [offer] = scene.moves?.onCard(type, id) ?? [];
  const card = scene.ruleset[type](id);
  const details = () => html`
    ${cardDetails(scene, type, id)}
    <p class="quiet">${PLACE_NOTES[place]}</p>
    ${card.space && spaceDetails(scene, card.space)}
  `;
  return html`
    <button
      class="${look} ${classes({ lit: offer, advised: scene.advised.has(`${type}:${id}`) })}"
      data-card="${type}:${id}"
      title=${card.text.text}
      @click=${() => openSheet(capitalised(type), details)}
    >
      ${content(card)}
      ${offer ? html`<span class="verb">${capitalised(offer.kind)}${finalMark(offer)}</span>` : nothing}
    </button>
  `;
}

export function marketView(scene) {
  const { potions, revealed, deckSize } = scene.board.market;
  const card = (id) => cardButton(scene, { type: "potion", id, place: "market" });
  return html`
    <section class="shelf" aria-labelledby="market">
      <header>
        <h2 id="market">${explained(aboutMarket, "Potion market")}</h2>
        <span>${revealed ? "The last is from the deck" : `${deckSize} in the deck`}</span>
      </header>
      <div class="cards">${[...potions, revealed].filter(Boolean).map(card)}</div>
    </section>
  `;
}

export function pilesView(scene) {
  const about = () => aboutPiles(scene.ruleset);
  const pileView = ({ season, top, size }) => {
    if (!top) return explained(about, html`${seasonTag(season)} None left`, "card gone");
    const face = (card) => html`${creatureFace(card)}<span class="left">${size} left</span>`;
    return cardButton(scene, { type: "creature", id: top, place: "pile" }, face);
  };
  return html`
    <section class="shelf" aria-labelledby="piles">
      <header><h2 id="piles">${explained(about, "Creatures to train")}</h2></header>
      <div class="cards">${scene.board.piles.piles.map(pileView)}</div>
    </section>
  `;
}
