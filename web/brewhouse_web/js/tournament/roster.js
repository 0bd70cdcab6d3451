// Uploading a roster, and what was made of its columns and rows.
import { ask, doing, textField } from "../shell/forms.js";
import { html, nothing, redraw } from "../shell/screen.js";
import { showCodes } from "./codes.js";

const LARGEST_ROSTER_BYTES = 1 << 20;
const CHOICES = [
  ["nameColumn", "Heading over the names", "Name, or Given + Family"],
  ["ratingColumn", "Heading over the ratings", "Rating, or none"],
  ["sheet", "Sheet of a workbook", ""],
  ["encoding", "Encoding of a CSV file", "windows-1250"],
];

async function requestFrom(values) {
  const { file } = values;
  if (file.size > LARGEST_ROSTER_BYTES) throw new Error("A roster can be at most 1 MiB.");
  const choices = Object.fromEntries(CHOICES.map(([name]) => [name, values[name].trim()]));
  return { ...choices, file: new Uint8Array(await file.arrayBuffer()) };
}

const quoted = (texts) => texts.map((text, at) => html`${at ? ", " : ""}“<bdi>${text}</bdi>”`);

const unused = (what, texts) =>
  texts.length ? html`<p>${what} not used: ${quoted(texts)}.</p>` : nothing;

const folding = (summary, lines) =>
  lines.length
    ? html`<details>
        <summary>${summary}: ${lines.length}</summary>
        ${lines.map((line) => html`<div>${line}</div>`)}
      </details>`
    : nothing;

function reportView({ report, encoding }) {
  const player = ({ number, name, rating }) =>
    html`Row ${number}: <bdi>${name}</bdi>${rating === undefined ? "" : `, ${rating}`}`;
  const other = ({ number, reason, text }) => html`Row ${number} (${reason}): <bdi>${text}</bdi>`;
  return html`
    <div class="stack unprinted" role="status">
      <p>
        ${encoding ? `The file was read as ${encoding}.` : html`The sheet is ${quoted([report.sheet])}.`}
        Names are from ${quoted(report.nameColumns)}.
        ${report.ratingColumn ? html`Ratings are from ${quoted([report.ratingColumn])}.` : html`<b>No ratings were read.</b>`}
      </p>
      ${unused("Columns", report.unusedColumns)} ${unused("Sheets", report.unusedSheets)}
      ${folding("Players", report.rows.map(player))}
      ${folding("Rows not used", report.unusedRows.map(other))}
    </div>
  `;
}

export function askForRoster(desk) {
  let preview = null;
  const forget = () => {
    preview = null;
    redraw();
  };
  const check = doing(async ({ form }) => {
    preview = null;
    if (!form.reportValidity()) return;
    const request = await requestFrom(Object.fromEntries(new FormData(form)));
    preview = await desk.act("importRoster", { ...request, preview: true });
  });
  const fields = () => html`
    <p>
      A CSV or Excel file with a column of names and, if you like, of ratings. Each player gets an
      entry code.
    </p>
    <label class="field" @change=${forget}
      >Roster file<input type="file" name="file" accept=".csv,.tsv,.txt,.xlsx" required
    /></label>
    <button type="button" @click=${check}>Check the file first</button>
    ${preview ? reportView(preview) : nothing}
    <p>Leave these empty to have them found for you.</p>
    ${CHOICES.map(([name, label, hint]) => textField(label, name, { required: false, hint }))}
  `;
  ask("Upload a roster", fields, "Enter these players", async (values) => {
    const reply = await desk.act("importRoster", await requestFrom(values));
    return () => showCodes(reply.codes, reportView(reply));
  });
}
