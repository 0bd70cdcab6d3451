// A place for dice: what is printed on it, what lies on it, and what a click there would do.
import { Choice_Kind } from "../../vendor/brewhouse.js";
import { icon } from "../shell/art.js";
import { classes, html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { word } from "../shell/words.js";
import { dieRow, oneOfEachFace } from "./explanations.js";
import { die, dieWords, faceWord, finalMark, INGREDIENTS, tokens } from "./pieces.js";

const DICE_SHOWN = 4;
const CHOICE_ICONS = { [Choice_Kind.SCORCH_FOREST]: "scorch" };

const takesWords = ({ faces }) => faces.map(faceWord).join(" or ") || "any die";

export function reward(space) {
  const choices = [...new Set(space.choices)].map((kind) =>
    icon(CHOICE_ICONS[kind] ?? word(Choice_Kind, kind)),
  );
  return html`<span class="reward"
    >${tokens(space.gives)}${choices}${space.clearsElements ? icon("clear") : nothing}</span
  >`;
}

export function symbol({ faces }) {
  return html`<span class="symbol ${faces.length > 1 ? "several" : ""}"
    >${faces.length ? faces.map(faceWord).map(icon) : icon("any")}</span
  >`;
}

/** What a placement gives or costs, read from its label's arguments. */
function outcome(offer) {
  if (offer?.kind !== "place") return null;
  const { pay, effect = "" } = offer.label.arguments;
  if (pay) return html`<span class="outcome cost">−1${icon(pay)}</span>`;
  const gains = effect
    .split(",")
    .map((step) => step.split(":"))
    .filter(([kind]) => INGREDIENTS.includes(kind));
  if (gains.length !== 1 || effect.includes(";")) return null;
  const [[kind, count]] = gains;
  return html`<span class="outcome">+${count}${icon(kind)}</span>`;
}

function contentWords(scene, space) {
  if (scene.scorched.has(space.id)) return "Scorched: no die can go here this round.";
  const dice = (scene.stacks.get(space.id) ?? []).map((each) => dieWords(each, scene.names));
  if (!dice.length) return "Empty.";
  return `Holds ${dice.toReversed().join(space.unlimited ? ", " : " on top of ")}.`;
}

export const spaceDetails = (scene, space) => html`
  <div class="explained">
    <span class="socket">${symbol(space)}</span>
    <p>
      <b>Shows ${takesWords(space)}.</b> ${space.text?.text}
      <span class="quiet">${contentWords(scene, space)}</span>
    </p>
    ${reward(space)}
  </div>
`;

export function spaceView(scene, space, title) {
  const { moves } = scene;
  const target = `space:${space.id}`;
  const offers = moves?.through(target) ?? [];
  const best = offers.find((offer) => !offer.fields.pay) ?? offers[0];
  const dice = scene.stacks.get(space.id) ?? [];
  const scorched = scene.scorched.has(space.id);
  const flags = classes({
    lit: best,
    costly: best?.fields.pay,
    picked: moves?.hasPicked(target),
    touched: scene.touched.has(space.id),
    unsent: scene.unsent.has(space.id),
    advised: scene.advised.has(target),
    scorched,
    unlimited: space.unlimited && dice.length > 1,
  });
  const settled = moves?.settledBy(target);
  const offered = best?.kind === "place" ? `${best.label.text}.` : space.text.text;
  const words = [
    `${title}, ${takesWords(space)}.`,
    contentWords(scene, space),
    scene.unsent.has(space.id) && "Not sent yet.",
    scene.advised.has(target) && "The expert's choice.",
    offered,
    settled?.final && "This can't be undone.",
  ]
    .filter(Boolean)
    .join(" ");
  const explain = () =>
    openSheet(title, () => [spaceDetails(scene, space), oneOfEachFace(dice).map(dieRow)]);
  return html`
    <button
      class="space ${flags}"
      data-space=${space.id}
      tabindex=${best ? 0 : -1}
      aria-label=${words}
      title=${words}
      @click=${() => (best || moves?.hasPicked(target) ? moves.pick(target) : explain())}
    >
      <span class="socket">
        ${scorched ? icon("scorch") : symbol(space)}
        <span class="pile">${dice.slice(-DICE_SHOWN).map(die)}</span>
        ${dice.length > (space.unlimited ? DICE_SHOWN : 1) ? html`<span class="height">${dice.length}</span>` : nothing}
        ${finalMark(settled)}
      </span>
      ${scorched ? html`<span class="reward">scorched</span>` : (outcome(best) ?? reward(space))}
    </button>
  `;
}
