// The Forests and the Village.
import { Choice_Kind } from "../../vendor/brewhouse.js";
import { icon } from "../shell/art.js";
import { classes, html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { counted } from "../shell/words.js";
import { aboutSupply, explained } from "./explanations.js";
import { amount, die, dieWords, pointsBadge, seasonTag, seasonWord } from "./pieces.js";
import { spaceDetails, spaceView } from "./space.js";

const CAPTIONS = {
  [Choice_Kind.GATHER]: "pick an ingredient",
  [Choice_Kind.TRAIN]: "train a Creature",
  [Choice_Kind.RESERVE]: "reserve a Potion",
  [Choice_Kind.TRADE]: "trade ingredients",
  [Choice_Kind.SCORCH]: "scorch a space",
  [Choice_Kind.SCORCH_FOREST]: "scorch a Forest",
  [Choice_Kind.MOVE]: "move a die",
};

export const landscape = (card) => html`
  <span class="landscape view-${card.id % 4}"
    >${card.seasons.map((season) => html`<span class=${seasonWord(season)}></span>`)}</span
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
  const flags = classes({ [`led seat-${slot.controller}`]: held, advised: scene.advised.has(`forest:${card.id}`) });
  const explain = () => {
    const seasons = card.seasons.map(seasonWord).join(" or ");
    const words = html`Worth ${card.points} VP to whoever leads it when the round ends, and a home
    for a ${seasons} Creature. To lead, have more top dice here than any rival, and more than the
    Element dice. ${held ? scene.who(slot.controller) : "Nobody"} leads it now.`;
    explainPlace(scene, card.name, words, card.spaces);
  };
  return html`
    <section class="forest ${flags}" aria-label=${card.name}>
      <button class="forest-face" @click=${explain}>
        ${landscape(card)}
        <span class="forest-name">${card.name}</span>
        <span class="seasons">${card.seasons.map(seasonTag)}</span>
        ${pointsBadge(card.points)}
      </button>
      <div class="spaces">
        ${card.spaces.map((space, index) => spaceView(scene, space, `${card.name} space ${index + 1}`))}
      </div>
      <button class="plain control" tabindex="-1" @click=${explain}>
        ${held ? html`${icon("crown")}${scene.who(slot.controller)}<span>leads</span>` : "Nobody leads"}
      </button>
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

function supplyView({ board: { supply }, names }) {
  const { scorchTokens, setAside } = supply;
  const aside = setAside.map((each) => dieWords(each, names)).join(", ");
  const content = html`
    ${aside && html`<span class="dice" role="img" aria-label="Set aside: ${aside}">Set aside ${setAside.map(die)}</span>`}
    ${amount("scorch", scorchTokens, `${counted(scorchTokens, "scorch token")} left`)}
  `;
  return explained(() => aboutSupply(supply), content, "supply");
}

export function villageView(scene) {
  const night = scene.board.village.night;
  const spaces = night ? scene.ruleset.nightSpaces : scene.ruleset.daySpaces;
  const title = `The Village by ${night ? "Night" : "Day"}`;
  const about =
    "Dice here win no Forest, but there is always room for one. Day and Night take turns, round by round.";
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
              <p>${caption(space)}${space.faces.length ? nothing : html`<small>any die</small>`}</p>
            </div>
          `,
        )}
      </div>
    </section>
  `;
}
