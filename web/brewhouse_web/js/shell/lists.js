// Lists in panels.
import { client } from "../client.js";
import { icon } from "./art.js";
import { doing } from "./forms.js";
import { html, nothing } from "./screen.js";

export const linkRow = (href, title, detail, tag, bright = false) => html`
  <li>
    <a href=${href}>
      <span><b>${title}</b><small>${detail}</small></span>
      <span class="tag ${bright ? "bright" : ""}">${tag}</span>
    </a>
  </li>
`;

/** A list is said to be `empty` only once the server has answered. */
export function listPanel(picture, title, rows, empty, pager) {
  const offline = client.connection.state === "reconnecting";
  const trouble = rows.length ? "Offline, so this may be out of date." : "Offline. Trying again…";
  const note = offline ? trouble : rows.length ? "" : (empty ?? "Asking the server…");
  return html`
    <section class="panel" aria-label=${title}>
      <header><h2>${icon(picture)} ${title}</h2></header>
      ${note && html`<p class="empty">${note}</p>`}
      ${rows.length ? html`<ul class="list">${rows}</ul>` : nothing} ${pager}
    </section>
  `;
}

export function pagerView(lists, name, back, forth) {
  const button = (words, forward) =>
    html`<button class="small" @click=${doing(() => lists.turn(name, forward))}>${words}</button>`;
  const buttons = [
    !lists.isOnFirstPage(name) && button(back, false),
    lists.replies[name]?.nextPageToken && button(forth, true),
  ].filter(Boolean);
  return buttons.length ? html`<div class="row pager">${buttons}</div>` : nothing;
}

export const panel = (title, body) =>
  html`<section class="panel stack tight" aria-label=${title}><h2>${title}</h2>${body}</section>`;
