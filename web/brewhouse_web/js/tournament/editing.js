// The forms that create a tournament, edit one, and copy one to a new date.
import { TournamentFormat } from "../../vendor/brewhouse.js";
import { listRulesets } from "../board/rulesets.js";
import { client } from "../client.js";
import { SEAT_COUNTS, settingsFields, settingsFrom } from "../lobby/settings.js";
import { ask, checkField, numberField, selectField, textField } from "../shell/forms.js";
import { goTo, html } from "../shell/screen.js";
import { toast } from "../shell/toast.js";
import { phaseOf } from "./describe.js";
import { asText, sendOnce } from "./resending.js";
import { durationField, secondsFrom, startField, startFrom } from "./time-fields.js";

const FORMATS = [
  [TournamentFormat.SWISS, "Swiss"],
  [TournamentFormat.LEAGUE, "League"],
  [TournamentFormat.KNOCKOUT, "Knockout"],
];
const FLAGS = ["checkInRequired", "manualRounds", "invitationOnly", "cardboard", "thirdPlace", "unlisted"];
const COUNTS = ["format", "tableSize", "rounds", "topCut", "gamesPerSeries", "maxPlayers", "lateEntryRounds"];
const DURATIONS = ["checkInSeconds", "roundSeconds", "breakSeconds"];

/** What can no longer change is greyed out. */
function fields(rulesets, tournament = {}) {
  const { name, description = "", settings = { breakSeconds: 120 }, roundNumber, round } = tournament;
  const started = tournament.id && phaseOf(tournament) !== "registration";
  const flag = (label, key) => checkField(label, key, settings[key]);
  const count = (label, key, usual, min, max) => numberField(label, key, settings[key] || usual, min, max);
  const length = (label, key) => durationField(label, key, settings[key]);
  const group = (title, fixed, ...parts) =>
    html`<fieldset class="stack tight group" ?disabled=${fixed}><legend>${title}</legend>${parts}</fieldset>`;
  const pair = (...parts) => html`<div class="pair">${parts}</div>`;
  return [
    textField("Name", "name", { value: name }),
    html`<label class="field">
      Description, as plain text<textarea name="description" rows="3" maxlength="2000" dir="auto" .value=${description}></textarea>
    </label>`,
    group(
      "The start",
      started,
      startField(settings.startTimeMs),
      length("Check-in window, or 0", "checkInSeconds"),
      flag("Players must check in", "checkInRequired"),
    ),
    group(
      "Games",
      roundNumber,
      pair(
        selectField("Format", "format", FORMATS, settings.format),
        selectField("Tables of", "tableSize", SEAT_COUNTS, settings.tableSize ?? 4),
      ),
      settingsFields(rulesets, { publicOnly: true, current: settings.game }),
      checkField("Rated", "rated", settings.game?.rated),
      flag("Played on cardboard: judges enter the results", "cardboard"),
    ),
    group(
      "Length",
      round?.knockout,
      pair(count("Rounds, unless a knockout", "rounds", 4, 1, 200), count("Top cut, or 0", "topCut", 0, 0, 2000)),
      flag("A game for third place, in a two-player knockout", "thirdPlace"),
    ),
    group(
      "Each round",
      false,
      count("Games in a series, such as 3 for best of three", "gamesPerSeries", 1, 1, 9),
      length("Time limit, or 0", "roundSeconds"),
      length("Break before the next", "breakSeconds"),
      flag("I start each round myself", "manualRounds"),
    ),
    group(
      "Entries",
      false,
      pair(count("Most players", "maxPlayers", 2000, 2, 2000), count("Rounds of late entry", "lateEntryRounds", 0, 0, 200)),
      flag("By invitation or roster only", "invitationOnly"),
      flag("Unlisted: only those with the link find it", "unlisted"),
    ),
  ];
}

function draftFrom(values) {
  const read = (keys, how) => Object.fromEntries(keys.map((key) => [key, how(key)]));
  const settings = {
    ...read(FLAGS, (key) => key in values),
    ...read(COUNTS, (key) => Number(values[key] ?? 0)),
    ...read(DURATIONS, (key) => secondsFrom(values, key) || 0),
    startTimeMs: startFrom(values),
    game: settingsFrom(values),
  };
  if (settings.format === TournamentFormat.KNOCKOUT) Object.assign(settings, { rounds: 0, topCut: 0 });
  return { name: values.name, description: values.description, settings };
}

/** The paths of an update mask, so that an edit leaves alone whatever was not touched. */
function changedPaths(old, fresh, prefix = "") {
  return Object.keys(fresh).flatMap((key) => {
    const path = prefix + key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    if (key === "settings" || key === "game") return changedPaths(old[key], fresh[key], `${path}.`);
    return asText(old[key]) === asText(fresh[key]) ? [] : [path];
  });
}

async function create(request) {
  const { tournament } = await sendOnce(request, (requestId) => client.tournament.createTournament({ ...request, requestId }));
  goTo(`/tournament/${tournament.id}`);
}

export async function askToCreate(signal) {
  const rulesets = await listRulesets(signal);
  ask("New tournament", () => fields(rulesets), "Open for entries", (values) => create(draftFrom(values)));
}

export async function askToEdit(desk) {
  const form = fields(await listRulesets(desk.visit.signal), desk.tournament);
  ask("Edit the event", () => form, "Save", async (values) => {
    const draft = draftFrom(values);
    const paths = changedPaths(untouched, draft);
    if (paths.length) await desk.act("updateTournament", { ...draft, updateMask: { paths } });
    return () => toast(paths.length ? "Your changes are saved." : "Nothing was changed.");
  });
  const untouched = draftFrom(Object.fromEntries(new FormData(document.querySelector("dialog form"))));
}

export function askToCopy({ id, name }) {
  const form = () => html`
    <p>The new event gets this one's settings, description, judges and invitations, but not its players.</p>
    ${textField("Name", "name", { value: name })} ${startField(0)}
  `;
  ask("Copy to a new date", form, "Open for entries", (values) =>
    create({ copyOfTournamentId: id, name: values.name, settings: { startTimeMs: startFrom(values) } }),
  );
}
