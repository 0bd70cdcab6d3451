// The form that seats a round by hand.
import { html } from "../shell/screen.js";
import { named } from "../shell/words.js";
import { entrantName, statusOf } from "./describe.js";
import { askForRuling, effect } from "./ruling-form.js";

const BYE = 0;

/** Everyone who may have a seat, with the one that they have now. Somebody admitted since the pairing has none. */
function placesIn({ tables, byes }, entrants) {
  const places = [
    ...tables.flatMap(({ number, seats }) => seats.map((seat, at) => ({ ...seat, table: number, seat: at + 1 }))),
    ...byes.map((seat) => ({ ...seat, table: BYE })),
  ];
  const placed = new Set(places.map(({ entrant }) => entrant));
  const others = entrants.filter((each) => statusOf(each) === "playing" && !placed.has(each.number));
  return [...places, ...others.map(({ number, name }) => ({ entrant: number, name }))];
}

function seatingFrom(values, places) {
  const seatOf = (entrant) => Number(values[`seat${entrant}`] || Infinity);
  const chosen = places.map(({ entrant }) => entrant).filter((entrant) => values[`table${entrant}`] !== "");
  const at = Object.groupBy(
    chosen.toSorted((a, b) => seatOf(a) - seatOf(b)),
    (entrant) => Number(values[`table${entrant}`]),
  );
  const length = Math.max(...Object.keys(at));
  return { tables: Array.from({ length }, (_, index) => ({ entrants: at[index + 1] ?? [] })), byes: at[BYE] ?? [] };
}

export async function askToReseat(desk, number) {
  const [round, { tournament }] = await Promise.all([desk.wholeRound(number), desk.act("getTournament")]);
  if (round.knockout) throw new Error("A knockout's bracket decides its seats.");
  const places = placesIn(round, tournament.entrants);
  const cell = (place, part, min, max) => html`
    <td class="field">
      <input type="number" name="${part}${place.entrant}" value=${place[part] ?? ""} min=${min} max=${max} aria-label="${entrantName(place)}'s ${part}" />
    </td>
  `;
  const row = (place) => html`
    <tr>
      <th scope="row">${named(entrantName(place))}</th>
      ${cell(place, "table", BYE, places.length)} ${cell(place, "seat", 1, 4)}
    </tr>
  `;
  const fields = html`
    ${effect(`Table 0 is a bye, and the first seat starts.${round.planned ? "" : " A table that changes starts a new game."}`)}
    <table class="seating">
      <thead><tr><th scope="col">Player</th><th scope="col">Table</th><th scope="col">Seat</th></tr></thead>
      <tbody>${places.map(row)}</tbody>
    </table>
  `;
  askForRuling(desk, "reseat", `Reseat round ${number}`, fields, (values) => ({ round: number, ...seatingFrom(values, places) }));
}
