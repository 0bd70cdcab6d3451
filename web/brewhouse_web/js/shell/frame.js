// What is around every page.
import { client } from "../client.js";
import { cauldron, icon } from "./art.js";
import { theme } from "./preferences.js";
import { html, nothing } from "./screen.js";
import { sheetIsOpen, sheetView } from "./sheet.js";
import { toastView } from "./toast.js";

const CONNECTION_WORDS = { live: "Live", reconnecting: "Reconnecting…", idle: "" };
const LINKS = [
  ["#/", "Play"],
  ["#/tournaments", "Tournaments"],
  ["#/friends", "Friends"],
  ["#/how-to-play", "How to play"],
];

const root = document.documentElement;
root.dataset.theme = theme.get();

export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = other === system ? "" : other;
  theme.set(root.dataset.theme);
}

const link = ([href, words]) => html`
  <a href=${href} aria-current=${(location.hash || "#/") === href ? "page" : nothing}>${words}</a>
`;

export function frame(page, banners, calling) {
  const connection = client.connection.state;
  return html`
    <header class="top">
      <a class="brand" href="#/" aria-label="Brewhouse">${cauldron}<b>Brewhouse</b></a>
      <nav aria-label="Pages">${LINKS.map(link)}</nav>
      <span class="connection ${connection}" role="status">${CONNECTION_WORDS[connection]}</span>
      ${calling}
      <a class="button round" href="#/account" aria-label="Account">${icon("person")}</a>
      <button class="round theme" aria-label="Switch between light and dark" @click=${switchTheme}>
        ${icon("theme")}
      </button>
    </header>
    <main tabindex="-1">${banners}${page ?? waitingView("Warming the cauldron…")}</main>
    ${sheetView()} ${sheetIsOpen() ? nothing : toastView()}
  `;
}

/** A page that is one short message. */
export const noticeView = (title, body) => html`
  <section class="notice panel">
    ${cauldron}
    <h1>${title}</h1>
    ${body}
  </section>
`;

export const waitingView = (words) => html`
  <div class="notice waiting">
    ${cauldron}
    <p>${words}</p>
  </div>
`;
