// The Forests and the Village.
import { html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { counted, word } from "../shell/words.js";
import { amount, die, dieWords, icon, pointsBadge, seasonTag } from "./pieces.js";
import { spaceDetails, spaceView } from "./space.js";

const CAPTIONS = {
  KIND_GATHER: "pick an ingredient",
  KIND_TRAIN: "train a Creature",
  KIND_RESERVE: "reserve a Potion",
  KIND_TRADE: "trade ingredients",
  KIND_SCORCH: "scorch a space",
  KIND_SCORCH_FOREST: "scorch a Forest",
  KIND_MOVE: "move a die",
};

export const landscape = (card) => html`
  <span class="landscape view-${card.id % 4}"
    >${card.seasons.map((season) => html`<span class=${word(season)}></span>`)}</span
  >
`;

function explainPlace(scene, title, words, spaces) {
  openSheet(
    title,
    () =>
      html`<p>${words}</p>
        ${spaces.map((space) => spaceDetails(scene, space))}`,
  );
}

function forestView(scene, slot) {
  if (!slot.forest) return html`<div class="forest gone">This Forest has left the row.</div>`;
  const card = scene.ruleset.forest(slot.forest);
  const held = slot.controller !== undefined;
  const about = `Worth ${card.points} VP to whoever controls it when the round ends.`;
  return html`
    <section class="forest ${held ? `led seat-${slot.controller}` : ""}" aria-label=${card.name}>
      <button
        class="forest-face"
        @click=${() => explainPlace(scene, card.name, about, card.spaces)}
      >
        ${landscape(card)}
        <span class="forest-name">${card.name}</span>
        <span class="seasons">${card.seasons.map(seasonTag)}</span>
        ${pointsBadge(card.points)}
      </button>
      <div class="spaces">
        ${card.spaces.map((space, index) => spaceView(scene, space, `${card.name} space ${index + 1}`))}
      </div>
      <p class="control">
        ${held ? html`${icon("crown")}${scene.who(slot.controller)}<span>leads</span>` : "Nobody leads"}
      </p>
    </section>
  `;
}

export const forestsView = (scene) => html`
  <section class="forests of-${scene.board.forests.length}" aria-label="Forests">
    ${scene.board.forests.map((slot) => forestView(scene, slot))}
  </section>
`;

function caption(space) {
  const steps = [...new Set(space.choices)].map((kind) => CAPTIONS[kind]);
  if (space.clearsElements) steps.unshift("clear Element dice");
  if (space.gives) steps.unshift("gather");
  return steps.join(", ");
}

function supplyView({ board: { supply = {}, turn }, names }) {
  const { scorchTokens = 0 } = supply;
  // The dice from claimed Forests are set aside too, which is no news.
  const setAside = (!turn.roundOver && supply.setAside) || [];
  const aside = setAside.map((each) => dieWords(each, names)).join(", ");
  return html`
    <span class="supply">
      ${aside && html`<span class="dice" role="img" aria-label="Set aside: ${aside}">Set aside ${setAside.map(die)}</span>`}
      ${amount("scorch", scorchTokens, `${counted(scorchTokens, "scorch token")} left`)}
    </span>
  `;
}

export function villageView(scene) {
  const night = scene.board.village?.night;
  const spaces = night ? scene.ruleset.nightSpaces : scene.ruleset.daySpaces;
  const title = `The Village by ${night ? "Night" : "Day"}`;
  const about = "Dice here win no Forest, but there is always room for one.";
  return html`
    <section class="village ${night ? "night" : "day"}" aria-label="Village">
      <header>
        <button class="place-name" @click=${() => explainPlace(scene, title, about, spaces)}>
          ${icon(night ? "moon" : "summer")}${title}
        </button>
        ${supplyView(scene)}
      </header>
      <div class="stalls">
        ${spaces.map(
          (space, index) => html`
            <div class="stall">
              ${spaceView(scene, space, `Village space ${index + 1}`)}
              <p>${caption(space)}${space.faces ? nothing : html`<small>any die</small>`}</p>
            </div>
          `,
        )}
      </div>
    </section>
  `;
}
