// The banner that stays on every page once the server has been caught out.
import { client } from "../client.js";
import { ask } from "../shell/forms.js";
import { html, redraw } from "../shell/screen.js";
import { saveReceipts } from "./check.js";

client.receipts.subscribe(redraw);

const dismiss = (gameId) =>
  ask(
    "Put this warning away?",
    () => html`<p>Your receipts stay in this browser, and on the game's replay page.</p>`,
    "Yes, put it away",
    () => client.receipts.dismiss(gameId),
  );

export const alarmsView = () =>
  client.receipts.alarms.map(
    ({ gameId, sentence }) => html`
      <section class="alarm row" role="alert">
        <p><b>${sentence}</b> <a href="#/replay/${gameId}">See the game as it now stands</a></p>
        <button class="small" @click=${() => saveReceipts(gameId)}>Download my proof</button>
        <button class="small" @click=${() => dismiss(gameId)}>Put away</button>
      </section>
    `,
  );
