// Small turns of phrase.
import { html } from "./screen.js";

const ORDINAL_ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

/** An enum value's name: `word(Face, Face.LEAF)` gives "leaf". One that is new to us gives "". */
export const word = (names, value) => names[value]?.toLowerCase() ?? "";

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count, noun, plural = `${noun}s`) =>
  `${count} ${count === 1 ? noun : plural}`;

export const percent = (share) => `${Math.round(share * 100)}%`;

export const ordinal = (number) => `${number}${ORDINAL_ENDINGS[ordinals.select(number)]}`;

export const dateOf = (timeMs) =>
  new Date(Number(timeMs)).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** A name, kept apart so that one that runs right to left can't reorder its sentence. */
export const named = (name) => html`<bdi>${name}</bdi>`;

export const namedList = (names) => names.map((name, index) => [index ? ", " : "", named(name)]);

export function duration(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  if (hours) return `${hours}h ${minutes % 60}m`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}
