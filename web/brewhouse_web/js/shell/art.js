// Fetches all the art once and keeps it in the page, so that drawing never needs the network.
import { html } from "./screen.js";

const SPRITES = ["pieces", "cards"];
const PICTURES = [
  "banner",
  "cauldron",
  "glade",
  "treeline",
  "spring",
  "summer",
  "fall",
  "winter",
  "village-day",
  "village-night",
];
const RETRY_MS = 3000;

/** Its symbols can then be used as `#art-ID`. */
async function keepSprite(file) {
  const sprite = new DOMParser().parseFromString(await file.text(), "image/svg+xml").firstChild;
  for (const symbol of sprite.children) symbol.id = `art-${symbol.id}`;
  sprite.setAttribute("display", "none");
  document.body.prepend(sprite);
}

/** A style sheet can then use it as `var(--art-NAME)`. */
function keepPicture(file, name) {
  const url = URL.createObjectURL(file);
  document.documentElement.style.setProperty(`--art-${name}`, `url("${url}")`);
}

async function load(name, keep) {
  try {
    const response = await fetch(`art/${name}.svg`);
    if (!response.ok) throw new Error(response.statusText);
    await keep(await response.blob(), name);
  } catch {
    setTimeout(load, RETRY_MS, name, keep);
  }
}

/** Resolves once each file has been tried. One that failed is tried again until it comes. */
export const loadArt = () =>
  Promise.all([
    ...SPRITES.map((name) => load(name, keepSprite)),
    ...PICTURES.map((name) => load(name, keepPicture)),
  ]);

export const icon = (name) =>
  html`<svg class="icon" aria-hidden="true"><use href="#art-${name}"></use></svg>`;

export const cauldron = html`<span class="cauldron"></span>`;
