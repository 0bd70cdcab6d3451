// Dice, tokens and the other small things on the table.
import { Face, Season } from "../../vendor/brewhouse.js";
import { icon } from "../shell/art.js";
import { html, nothing } from "../shell/screen.js";
import { capitalised, counted, word } from "../shell/words.js";

export const INGREDIENTS = ["herb", "shroom", "crystal", "berry"];

export const faceWord = (face) => word(Face, face);

export const seasonWord = (season) => word(Season, season);

/** Marks an offer that can't be undone. */
export const finalMark = (offer) =>
  offer?.final
    ? html`<span class="final" role="img" aria-label="Final" title="This can't be undone"
        >${icon("lock")}</span
      >`
    : nothing;

export const emblem = (seat) =>
  html`<span class="emblem seat-${seat}">${icon(`seat-${seat}`)}</span>`;

export const pointsBadge = (points) =>
  html`<span class="points" role="img" aria-label="${points} VP">${points}<small>VP</small></span>`;

export const seasonTag = (season) =>
  html`<span class="season"
    >${icon(seasonWord(season))}<span>${capitalised(seasonWord(season))}</span></span
  >`;

export function die({ face, seat }) {
  const colour = seat === undefined ? `element ${faceWord(face)}` : `seat-${seat}`;
  return html`<span class="die ${colour}"
    >${icon(faceWord(face))}${seat === undefined ? nothing : emblem(seat)}</span
  >`;
}

export const dieWords = ({ face, seat }, names) =>
  seat === undefined ? faceWord(face) : `${names[seat]}'s ${faceWord(face)}`;

export const amountWords = (kind, count) =>
  counted(count, capitalised(kind), kind === "berry" ? "Berries" : undefined);

export function amount(kind, count, words = amountWords(kind, count)) {
  return html`<span
    class="amount ${count ? "" : "none"}"
    role="img"
    aria-label=${words}
    title=${words}
    >${icon(kind)}${count}</span
  >`;
}

/** What a seat holds: every kind, with its number. */
export const stock = (heap = {}) =>
  html`<span class="stock">${INGREDIENTS.map((kind) => amount(kind, heap[kind] ?? 0))}</span>`;

/** A cost or a gain, token by token. */
export function tokens(heap = {}) {
  const kinds = INGREDIENTS.filter((kind) => heap[kind]);
  if (!kinds.length) return nothing;
  const words = kinds.map((kind) => amountWords(kind, heap[kind])).join(", ");
  const icons = kinds.flatMap((kind) => Array(heap[kind]).fill(kind)).map(icon);
  return html`<span class="tokens" role="img" aria-label=${words} title=${words}>${icons}</span>`;
}
