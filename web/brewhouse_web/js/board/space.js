// A place for dice: what is printed on it, what lies on it, and what a click there would do.
import { classes, html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { word } from "../shell/words.js";
import { die, dieWords, icon, INGREDIENTS, tokens } from "./pieces.js";

const DICE_SHOWN = 4;
const CHOICE_ICONS = { KIND_SCORCH_FOREST: "scorch" };

const takesWords = ({ faces }) => (faces ? faces.map(word).join(" or ") : "any die");

export function reward(space) {
  const choices = [...new Set(space.choices)].map((kind) => icon(CHOICE_ICONS[kind] ?? word(kind)));
  return html`<span class="reward"
    >${tokens(space.gives)}${choices}${space.clearsElements ? icon("clear") : nothing}</span
  >`;
}

export function symbol({ faces = ["any"] }) {
  return html`<span class="symbol ${faces.length > 1 ? "several" : ""}"
    >${faces.map((face) => icon(word(face)))}</span
  >`;
}

/** What a placement gives or costs, read from its label's arguments. */
function outcome(offer) {
  if (!offer?.action.place) return null;
  const { pay, effect = "" } = offer.label.arguments ?? {};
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
  const best = offers.find((offer) => !offer.action.place?.pay) ?? offers[0];
  const dice = scene.stacks.get(space.id) ?? [];
  const scorched = scene.scorched.has(space.id);
  const flags = classes({
    lit: best,
    costly: best?.action.place?.pay,
    picked: moves?.hasPicked(target),
    touched: scene.touched.has(space.id),
    scorched,
    unlimited: space.unlimited && dice.length > 1,
  });
  const offered = best?.action.place ? best.label.text : space.text?.text;
  const words = `${title}, ${takesWords(space)}. ${contentWords(scene, space)} ${offered}`;
  const explain = () => openSheet(title, () => spaceDetails(scene, space));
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
      </span>
      ${scorched ? html`<span class="reward">scorched</span>` : (outcome(best) ?? reward(space))}
    </button>
  `;
}
