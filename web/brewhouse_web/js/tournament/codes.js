// Entry codes, as slips to print and cut apart.
import { html, linkTo, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { named } from "../shell/words.js";

export function showCodes(codes = [], preface = nothing) {
  const slip = ({ name, code }) => html`
    <li>
      <b>${named(name)}</b><span class="code">${code}</span
      ><small>${linkTo(`/enter/${code}`)}</small>
    </li>
  `;
  openSheet("Entry codes", () =>
    codes.length
      ? html`
          ${preface}
          <p class="unprinted">
            Each code signs one device in, once.
            <button class="small" @click=${() => print()}>Print</button>
          </p>
          <ul class="slips">
            ${codes.map(slip)}
          </ul>
        `
      : html`<p>No code is waiting to be used.</p>`,
  );
}
