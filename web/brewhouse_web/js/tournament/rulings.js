// The rulings on one table, and on one entrant.
import { doing, numberField, selectField, textField } from "../shell/forms.js";
import { html, nothing } from "../shell/screen.js";
import { closeSheet, openSheet } from "../shell/sheet.js";
import { named } from "../shell/words.js";
import { entrantName, phaseOf, statusOf } from "./describe.js";
import { effect, rulingButton } from "./ruling-form.js";
import { durationField, secondsFrom } from "./time-fields.js";

export const TIME_CALL = "ends once every seat has had as many turns as the others.";

function menuButton(title, buttons) {
  const view = () => html`<div class="stack tight">${buttons().filter(Boolean)}</div>`;
  return html`<button class="small" @click=${() => openSheet(title, view)}>Rule…</button>`;
}

function resultButton(desk, round, { number: table, seats, gameId, finished }) {
  const row = (seat) => html`
    <fieldset class="pair">
      <legend>${named(entrantName(seat))}</legend>
      ${numberField("Place, or 0 for a forfeit", `rank${seat.entrant}`, finished ? seat.rank : "", 0, seats.length)}
      ${numberField("VP", `score${seat.entrant}`, seat.score, 0, 9999)}
    </fieldset>
  `;
  const fields = [gameId && !finished ? effect("This calls off the game that is being played.") : nothing, seats.map(row)];
  const placing = (values, { entrant }) => {
    const rank = Number(values[`rank${entrant}`]);
    return { entrant, rank, score: rank && Number(values[`score${entrant}`]) };
  };
  const result = (values) => ({ round, table, placings: seats.map((seat) => placing(values, seat)) });
  return rulingButton(desk, "setResult", "Set the result", fields, result);
}

function addTimeButton(desk, { number: table, seats }) {
  const byPost = desk.tournament.settings.game.timeControl?.kind.case === "correspondence";
  const fields = [
    selectField("For", "entrant", [[0, "Everyone"], ...seats.map((seat) => [seat.entrant, entrantName(seat)])]),
    durationField("Time to add", "added", byPost ? 86_400 : 300),
  ];
  const added = (values) => ({ table, entrant: Number(values.entrant), seconds: secondsFrom(values, "added") });
  return rulingButton(desk, "addTime", "Add time", fields, added);
}

export function tableRulings(desk, round, table) {
  const { number, gameId, finished, needsRuling, endTimeMs, timeCalled } = table;
  const latest = round === desk.tournament.roundNumber;
  const playing = latest && !finished && !needsRuling;
  const here = () => ({ round, table: number });
  const voids = effect("This voids the table's games and its result, and it plays afresh.");
  return menuButton(`Table ${number}`, () => [
    resultButton(desk, round, table),
    playing && (gameId || endTimeMs) && addTimeButton(desk, table),
    playing && !timeCalled && rulingButton(desk, "callTime", "Call time here", effect(`The game ${TIME_CALL}`), here),
    latest && (gameId || finished) && rulingButton(desk, "replay", "Play it again", voids, here),
  ]);
}

export function entrantRulings(desk, entrant) {
  const { number } = entrant;
  const [status, phase] = [statusOf(entrant), phaseOf(desk.tournament)];
  const [before, open] = [phase === "registration", phase === "registration" || phase === "running"];
  const name = named(entrantName(entrant));
  const button = (kind, verb, words, value = number) =>
    rulingButton(desk, kind, verb, effect([name, ` ${words}`]), () => value);
  const checkIn = doing(() => desk.act("checkIn", { entrant: number }).then(closeSheet));
  const admission = before ? "gets a place, whatever the cap." : "joins the field from the next round on.";
  return menuButton(name, () => [
    before && !entrant.checkedIn && html`<button @click=${checkIn}>Check in</button>`,
    open && ["waiting", "absent", "dropped"].includes(status) && button("admit", "Admit", admission, { entrant: number }),
    open &&
      ["playing", "waiting"].includes(status) &&
      button("drop", "Drop", "is not paired again, and forfeits a game that has not been dealt."),
    rulingButton(desk, "rename", "Rename", textField("New name", "name", { value: entrant.name }), () => ({ entrant: number })),
    open && button("issueCode", "Issue a new entry code", "gets a code that opens their seat on another device."),
    status !== "disqualified" && button("disqualify", "Disqualify", "resigns any game, and leaves the standings."),
  ]);
}
