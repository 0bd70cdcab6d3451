// Points out on the board a move that the expert advises, in a hint or in a review.
import { prefersStillness } from "../shell/screen.js";

/** What an action concerns, as "space:3", "potion:12" and so on. */
export function targetsOf(action, stacks) {
  const { die, otherDie, dice = [], ...fields } = action?.kind.value ?? {};
  const named = ["face", "space", "potion", "creature", "forest"].filter((name) => fields[name]);
  const under = [...stacks].filter(([, stack]) => stack.some(({ id }) => id === die || id === otherDie));
  return new Set([
    ...named.map((name) => `${name}:${fields[name]}`),
    ...under.map(([space]) => `space:${space}`),
    ...dice.map((id) => `die:${id}`),
  ]);
}

/** Brings the mark into the part of the window that the dock leaves free. */
export function scrollToAdvice(otherwise) {
  document.querySelector(".options .advised")?.scrollIntoView({ block: "nearest" });
  const mark = document.querySelector(":is(.table, .side) .advised") ?? otherwise;
  if (!mark) return;
  const { top, bottom } = mark.getBoundingClientRect();
  const floor = document.querySelector(".dock").getBoundingClientRect().top;
  if (top >= 0 && bottom <= floor) return;
  scrollBy({ top: (top + bottom - floor) / 2, behavior: prefersStillness() ? "auto" : "smooth" });
}
