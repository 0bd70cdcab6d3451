// The forms for a judge's rulings. Each asks for a reason, which goes on the record.
import { newRequestId } from "../api/bytes.js";
import { ask, doing, numberField, selectField, textField } from "../shell/forms.js";
import { html, nothing } from "../shell/screen.js";
import { closeSheet, openSheet } from "../shell/sheet.js";
import { named, word } from "../shell/words.js";
import { showCodes } from "./codes.js";
import { entrantName, phaseOf } from "./describe.js";

/** A button that asks for a ruling. `rulingFrom` makes it from the form's values. */
export function rulingButton(desk, verb, fields, rulingFrom) {
  const form = () => html`${fields} ${textField("Reason, for the record", "reason")}`;
  const rule = async (values) => {
    const { reason, name } = values;
    const { code } = await desk.act("MakeRuling", {
      requestId: newRequestId(),
      ruling: rulingFrom(values),
      reason,
      name,
    });
    return code && (() => showCodes([code]));
  };
  return html`<button @click=${() => ask(verb, form, "Make the ruling", rule)}>${verb}</button>`;
}

export const effect = (words) => html`<p>${words}</p>`;

const menuButton = (title, label, buttons) => html`
  <button
    class="small"
    @click=${() => openSheet(title, () => html`<div class="stack tight">${buttons}</div>`)}
  >
    ${label}
  </button>
`;

function resultFields(seats) {
  const row = (seat) => html`
    <fieldset class="pair">
      <legend>${named(entrantName(seat))}</legend>
      ${numberField("Place, or 0 for a forfeit", `rank${seat.entrant}`, seat.rank ?? "", 0, seats.length)}
      ${numberField("VP", `score${seat.entrant}`, seat.score ?? 0, 0, 1000)}
    </fieldset>
  `;
  return seats.map(row);
}

export function tableRulings(desk, round, { number: table, seats, gameId, finished }) {
  const latest = round === desk.tournament.roundNumber;
  const placings = (values) =>
    seats.map(({ entrant }) => ({
      entrant,
      rank: Number(values[`rank${entrant}`]),
      score: Number(values[`score${entrant}`]),
    }));
  const timeFields = [
    selectField("For", "entrant", [
      [0, "Everyone"],
      ...seats.map((seat) => [seat.entrant, entrantName(seat)]),
    ]),
    numberField("Minutes", "minutes", 5, 1, 360),
  ];
  const addTime = ({ entrant, minutes }) => ({
    addTime: { table, entrant: Number(entrant), seconds: minutes * 60 },
  });
  const voids = effect("This voids the game and its result, and starts a new game.");
  return menuButton(`Table ${table}`, "Rule…", [
    rulingButton(desk, "Set the result", resultFields(seats), (values) => ({
      setResult: { round, table, placings: placings(values) },
    })),
    latest && gameId && !finished ? rulingButton(desk, "Add time", timeFields, addTime) : nothing,
    latest && gameId
      ? rulingButton(desk, "Play it again", voids, () => ({ replay: { round, table } }))
      : nothing,
  ]);
}

export function entrantRulings(desk, entrant) {
  const { number } = entrant;
  const status = word(entrant.status);
  const name = named(entrantName(entrant));
  const button = (verb, words, ruling) =>
    rulingButton(desk, verb, effect([name, ` ${words}`]), () => ruling);
  const checkIn = doing(() => desk.act("CheckIn", { entrant: number }).then(closeSheet));
  const awaited = phaseOf(desk.tournament) === "registration" && !entrant.checkedIn;
  return menuButton(name, "Rule…", [
    awaited ? html`<button @click=${checkIn}>Check in</button>` : nothing,
    ["waiting", "absent", "dropped"].includes(status)
      ? button("Admit", "joins the field from the next round on.", { admit: { entrant: number } })
      : button("Drop", "finishes any game, and is not paired again.", { drop: number }),
    button("Issue a new entry code", "gets a code that opens their seat on another device.", {
      issueCode: number,
    }),
    button("Disqualify", "resigns any game, and leaves the standings for good.", {
      disqualify: number,
    }),
  ]);
}
