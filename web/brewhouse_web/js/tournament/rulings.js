// The forms for a judge's rulings. Each asks for a reason, which goes on the record.
import { ask, doing, numberField, selectField, textField } from "../shell/forms.js";
import { html, nothing } from "../shell/screen.js";
import { closeSheet, openSheet } from "../shell/sheet.js";
import { named } from "../shell/words.js";
import { showCodes } from "./codes.js";
import { entrantName, phaseOf, statusOf } from "./describe.js";

/** A button that asks for a `kind` of ruling. `valueFrom` makes its content from the form's. */
export function rulingButton(desk, kind, verb, fields, valueFrom = () => ({})) {
  const form = () => html`${fields} ${textField("Reason, for the record", "reason")}`;
  const rule = async (values) => {
    const { reason, name } = values;
    const { code } = await desk.act("makeRuling", {
      ruling: { kind: { case: kind, value: valueFrom(values) } },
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
      ${numberField("Place, or 0 for a forfeit", `rank${seat.entrant}`, seat.rank || "", 0, seats.length)}
      ${numberField("VP", `score${seat.entrant}`, seat.score, 0, 1000)}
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
    table,
    entrant: Number(entrant),
    seconds: minutes * 60,
  });
  const voids = effect("This voids the game and its result, and starts a new game.");
  return menuButton(`Table ${table}`, "Rule…", [
    rulingButton(desk, "setResult", "Set the result", resultFields(seats), (values) => ({
      round,
      table,
      placings: placings(values),
    })),
    latest && gameId && !finished
      ? rulingButton(desk, "addTime", "Add time", timeFields, addTime)
      : nothing,
    latest && gameId
      ? rulingButton(desk, "replay", "Play it again", voids, () => ({ round, table }))
      : nothing,
  ]);
}

export function entrantRulings(desk, entrant) {
  const { number } = entrant;
  const status = statusOf(entrant);
  const name = named(entrantName(entrant));
  const button = (kind, verb, words, value = number) =>
    rulingButton(desk, kind, verb, effect([name, ` ${words}`]), () => value);
  const checkIn = doing(() => desk.act("checkIn", { entrant: number }).then(closeSheet));
  const awaited = phaseOf(desk.tournament) === "registration" && !entrant.checkedIn;
  return menuButton(name, "Rule…", [
    awaited ? html`<button @click=${checkIn}>Check in</button>` : nothing,
    ["waiting", "absent", "dropped"].includes(status)
      ? button("admit", "Admit", "joins the field from the next round on.", { entrant: number })
      : button("drop", "Drop", "finishes any game, and is not paired again."),
    button(
      "issueCode",
      "Issue a new entry code",
      "gets a code that opens their seat on another device.",
    ),
    button("disqualify", "Disqualify", "resigns any game, and leaves the standings for good."),
  ]);
}
