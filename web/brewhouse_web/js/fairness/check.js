// "Check this game": the verdict in a sentence, with the details and the proof behind it.
import { ListKeysResponseSchema, create, toJsonString } from "../../vendor/brewhouse.js";
import { client } from "../client.js";
import { doing, download } from "../shell/forms.js";
import { html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";

const JSON_LINES = "application/x-ndjson";

export const saveRecord = (gameId, record) => download(`${gameId}.jsonl`, record, JSON_LINES);

export const saveReceipts = async (gameId) =>
  download(`${gameId}.receipts.jsonl`, await client.receipts.file(gameId), JSON_LINES);

export const checkButton = (gameId, signal) =>
  html`<button @click=${doing(() => check(gameId, signal))}>Check this game</button>`;

async function check(gameId, signal) {
  const found = await client.check(gameId, { signal });
  const undone = await client.receipts.file(gameId, "undone");
  openSheet("Check this game", () => checkView(gameId, found, undone));
}

const claimsView = (heading, claims) =>
  claims.length
    ? html`<h3>${heading}</h3>
        <ul>
          ${claims.map((claim) => html`<li>${claim}</li>`)}
        </ul>`
    : nothing;

function checkView(gameId, { report, record, receipts, keys }, undone) {
  const { verdict, sentence, problem, badVersion, proven, unproven } = report;
  const keysFile = toJsonString(ListKeysResponseSchema, create(ListKeysResponseSchema, { keys }));
  const button = (words, save) => html`<button class="small" @click=${save}>${words}</button>`;
  return html`
    <p class="verdict ${verdict}" role="status">${sentence}</p>
    <details>
      <summary>The details</summary>
      ${problem ? html`<p>${badVersion ? `At version ${badVersion}: ` : ""}${problem}</p>` : nothing}
      ${claimsView("Proven", proven)} ${claimsView("Not proven", unproven)}
    </details>
    <p class="quiet">
      This page comes from the server that it checks. To trust nothing of the server's, save your
      proof and open it in a verifier that you got elsewhere, or keep
      <a href="vendor/verifier.html" download="brewhouse-verifier.html">this one</a> for later games.
    </p>
    <div class="row">
      ${button("Download the record", () => saveRecord(gameId, record))}
      ${receipts ? button("Download my receipts", () => saveReceipts(gameId)) : nothing}
      ${undone ? button("Download my receipts from before the restore", () => download(`${gameId}.before-restore.receipts.jsonl`, undone, JSON_LINES)) : nothing}
      ${button("Download the keys", () => download("keys.json", keysFile, "application/json"))}
    </div>
  `;
}
