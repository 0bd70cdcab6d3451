// How to play: enough for a first game.
import { Face } from "../vendor/brewhouse.js";
import { creatureFace, potionFace } from "./board/cards.js";
import { die } from "./board/pieces.js";
import { listRulesets, loadRuleset } from "./board/rulesets.js";
import { reward, symbol } from "./board/space.js";
import { icon } from "./shell/art.js";
import { html, setTitle } from "./shell/screen.js";

const face = (name, seat) => die({ face: Face[name], seat });

const lesson = (picture, title, body) => html`
  <section class="lesson">
    <div class="figure">${picture}</div>
    <div>
      <h2>${title}</h2>
      ${body}
    </div>
  </section>
`;

const sampleSpace = (space) =>
  html`<span class="space"><span class="socket">${symbol(space)}</span>${reward(space)}</span>`;

export const guideView = (ruleset) => html`
  <div class="guide">
    ${lesson(
      ["spring", "summer", "fall", "winter"].map(icon),
      `Score the most in ${ruleset.rounds} rounds`,
      html`
        <p>
          Victory points (VP) come from Forests, Potions and Creatures. Each round you roll your
          dice, and everyone takes turns until all are placed.
        </p>
        <p>
          On your turn, <b>place one die</b>. Before or after, you may <b>brew one Potion</b> and
          <b>drink one</b>. Pick a die, and the places where it can go light up.
        </p>
      `,
    )}
    ${lesson(
      [face("LEAF", 0), icon("next"), sampleSpace({ faces: [Face.LEAF], gives: { herb: 1 } })],
      "Match a symbol, take the reward",
      html`
        <p>
          Dice in your colour are <b>Forage dice</b>: leaf, stone or branch. Put one on an empty
          Forest space with its symbol, and take what is shown below it: a ${icon("herb")} Herb, a
          ${icon("shroom")} Shroom, a ${icon("crystal")} Crystal or a ${icon("train")} Creature.
        </p>
        <p>
          A ${icon("berry")} Berry pays for any ingredient. You can also pay to <b>force</b> a die
          onto another symbol, for no reward.
        </p>
      `,
    )}
    ${lesson(
      [face("LEAF", 0), face("STONE", 0), face("BRANCH", 1)],
      "Have the most dice to win a Forest",
      html`
        <p>
          When the round ends, you claim each Forest where your dice outnumber every rival's, and
          also the Element dice. Only the top die of a stack counts, and a tie wins nothing. Each
          Forest says who leads it.
        </p>
      `,
    )}
    ${lesson(
      [face("WATER"), face("FIRE"), face("WIND")],
      "Element dice go on any Forest symbol",
      html`
        <p>Once placed they are nobody's, and count against everyone.</p>
        <p>
          ${icon("water")} <b>Water</b> gathers extra. ${icon("fire")} <b>Fire</b> can cover any
          die. ${icon("wind")} <b>Wind</b> can take the place of your own die, which you get back.
        </p>
      `,
    )}
    ${lesson(
      ruleset.daySpaces.slice(0, 2).map(sampleSpace),
      "The Village always has room",
      html`
        <p>
          It wins no Forest, but offers ingredients and favours that change between Day and Night.
          You may reserve a Potion for yourself there, or ${icon("scorch")} scorch Forest spaces so
          that nobody can use them.
        </p>
      `,
    )}
    ${lesson(
      html`<div class="card">${potionFace(ruleset.potions[0])}</div>`,
      "Brew Potions for points and tricks",
      html`
        <p>
          Pay a Potion's ingredients to brew it. Drink it whenever you like for its one-time power:
          it keeps its VP.
        </p>
      `,
    )}
    ${lesson(
      html`<div class="card">${creatureFace(ruleset.creatures[0])}</div>`,
      "Train Creatures for lasting powers",
      html`
        <p>
          You keep the powers of up to ${ruleset.creatureLimit} Creatures. One that you release
          still scores.
        </p>
      `,
    )}
    ${lesson(
      icon("crown"),
      "Characters, if the table wants them",
      html`
        <p>Each seat is then dealt a Character: an ability of its own, which it keeps all game.</p>
        ${ruleset.characters.map(({ name, text }) => html`<p><b>${name}.</b> ${text.text}</p>`)}
      `,
    )}
    ${lesson(
      [icon("undo"), icon("lock")],
      "Try a move, and undo it",
      html`
        <p>
          Nobody sees your steps until you take a <b>final</b> one, which shows a ${icon("lock")}
          lock: it rolls a die, turns up a card or ends your turn. Tap anything on the board to read
          what it is.
        </p>
      `,
    )}
    ${lesson(
      icon("points"),
      "The final score",
      html`
        ${ruleset.scoring.map(({ text }) => html`<p>${text}</p>`)}
        <p>A <b>VP token</b> is 1 VP that you can't lose. Some Creatures give them.</p>
      `,
    )}
  </div>
`;

export async function guidePage({ signal }) {
  const offers = await listRulesets(signal);
  const { hash } = offers.find(({ name }) => name === "standard") ?? offers[0];
  const ruleset = await loadRuleset(hash, signal);
  setTitle("How to play");
  return () => html`
    <header class="banner"><h1>How to play</h1></header>
    <div class="page narrow">
      <div class="panel">${guideView(ruleset)}</div>
      <a class="button primary large" href="#/">Play your first game</a>
      <p class="quiet">
        Brew was designed by Stevo Torres and is published by Pandasaurus Games. Brewhouse is not
        affiliated with either, and has its own cards and art.
      </p>
    </div>
  `;
}
