// Leads the player to what can be clicked next.
import { prefersStillness } from "../shell/screen.js";

const FREE_SPACES = ".space.lit:not(.costly)";
const FOCUS_ORDER = [
  "#result",
  "[data-confirm]",
  FREE_SPACES,
  ".space.lit",
  ".options.many [data-action]",
  ".held.usable",
  ".options [data-action]",
  ".dock button",
];

export function focusNextClick() {
  FOCUS_ORDER.map((selector) => document.querySelector(selector))
    .find(Boolean)
    ?.focus();
}

export function scrollToNextClick() {
  const lit = [...document.querySelectorAll(FREE_SPACES)];
  const floor = document.querySelector(".dock")?.getBoundingClientRect().top;
  const inSight = (space) => {
    const { top, bottom } = space.getBoundingClientRect();
    return top >= 0 && bottom <= floor;
  };
  if (lit.length && !lit.some(inSight)) {
    lit[0].scrollIntoView({ block: "center", behavior: prefersStillness() ? "auto" : "smooth" });
  }
}
