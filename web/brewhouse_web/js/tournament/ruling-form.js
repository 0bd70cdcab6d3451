// Asks before a ruling is made: what it will do, and a reason, which goes on the record.
import { ask, textField } from "../shell/forms.js";
import { html } from "../shell/screen.js";
import { toast } from "../shell/toast.js";
import { dateOf } from "../shell/words.js";
import { showCodes } from "./codes.js";
import { sendOnce } from "./resending.js";

export const effect = (words) => html`<p>${words}</p>`;

/** `valueFrom` makes the content of this `kind` of ruling from the form's. */
export function askForRuling(desk, kind, title, fields, valueFrom = () => ({})) {
  const form = () => html`${fields} ${textField("Reason, for the record", "reason")}`;
  ask(title, form, "Make the ruling", (values) => {
    const { reason, name } = values;
    const ruling = { kind: { case: kind, value: valueFrom(values) } };
    return sendOnce([desk.tournamentId, ruling, name], async (requestId, isResent) => {
      const { code, record } = await desk.act("makeRuling", { requestId, ruling, reason, name });
      const words = `${record.summary}${isResent ? ` It was sent again, and counts once: ${dateOf(record.timeMs)}.` : ""}`;
      return () => (code ? showCodes([code]) : toast(words));
    });
  });
}

export const rulingButton = (desk, kind, verb, fields, valueFrom) =>
  html`<button @click=${() => askForRuling(desk, kind, verb, fields, valueFrom)}>${verb}</button>`;
