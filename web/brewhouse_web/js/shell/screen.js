// Draws the whole document from the current state. lit-html writes every value as text.
import { render } from "../../vendor/lit-html.js";

export { html, nothing, svg } from "../../vendor/lit-html.js";

let screen = () => null;
let due = false;

export function setScreen(view) {
  screen = view;
}

export function drawNow() {
  due = false;
  render(screen(), document.body);
}

/** Asks for one drawing, however many changes come before it. */
export function redraw() {
  if (due) return;
  due = true;
  setTimeout(() => due && drawNow());
}

export function setTitle(title) {
  document.title = `${title} · Brewhouse`;
}

export function goTo(path, { replace = false } = {}) {
  if (replace) location.replace(`#${path}`);
  else location.hash = path;
}

export const linkTo = (path) => new URL(`#${path}`, location.href).href;

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** A class attribute from the keys whose values are true. */
export const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
