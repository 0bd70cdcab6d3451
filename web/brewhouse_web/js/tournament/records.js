// What a tournament leaves behind: its rulings, its spreadsheets and its archive.
import { playerName } from "../players/names.js";
import { doing, download } from "../shell/forms.js";
import { html, nothing } from "../shell/screen.js";
import { openSheet } from "../shell/sheet.js";
import { toast } from "../shell/toast.js";
import { counted, dateOf, named } from "../shell/words.js";
import { packArchive } from "./archive.js";
import { effect, rulingButton } from "./ruling-form.js";

async function showRulings(desk) {
  const { rulings } = await desk.act("listRulings");
  const { youJudge, appId } = desk.tournament;
  const revertButton = ({ version, summary }) =>
    rulingButton(desk, "revert", "Revert", effect(html`This undoes ruling ${version}: <b>${summary}</b>`), () => ({ version }));
  const row = (record) => {
    const { version, summary, reason, timeMs, judgeId, revertedBy } = record;
    const judge = judgeId === appId ? "the app" : named(playerName(judgeId));
    return html`
      <li>
        <span>
          <b>${revertedBy ? html`<s>${summary}</s>` : summary}</b>
          <small>Ruling ${version}, by ${judge}, ${dateOf(timeMs)}</small>
          ${reason && html`<small>${named(reason)}</small>`}
          ${revertedBy ? html`<small>Undone by ruling ${revertedBy}</small>` : nothing}
        </span>
        ${youJudge && !revertedBy ? revertButton(record) : nothing}
      </li>
    `;
  };
  openSheet("Rulings", () =>
    rulings.length
      ? html`<ul class="list rulings">${rulings.toReversed().map(row)}</ul>`
      : html`<p>No judge has made a ruling.</p>`,
  );
}

async function saveArchive(desk) {
  const { zip, lostIds } = await packArchive(desk);
  download(`tournament-${desk.tournamentId}.zip`, zip, "application/zip");
  if (lostIds.length) toast(`The archive lacks ${counted(lostIds.length, "game")} that the server could not read.`, "refusal");
}

export function recordsView(desk) {
  const saveCsv = (file) =>
    doing(async () => download(`${file}.csv`, (await desk.act("exportTournamentCsv"))[file], "text/csv"));
  return html`
    <div class="row">
      <button class="small" @click=${doing(() => showRulings(desk))}>Rulings</button>
      <button class="small" @click=${saveCsv("standings")}>Standings as CSV</button>
      <button class="small" @click=${saveCsv("pairings")}>Pairings as CSV</button>
      <button class="small" @click=${doing(() => saveArchive(desk))}>Download the archive</button>
    </div>
  `;
}
