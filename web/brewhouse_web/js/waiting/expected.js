// The tickets and tables that this tab waits on, so that their games find it on any page.
// Only this tab goes to such a game, since the first device to come is the one that pledges.
import { Code, TableState, TicketState } from "../../vendor/brewhouse.js";
import { client } from "../client.js";
import { chosenTerms } from "../fairness/joining.js";
import { tabMemory } from "../shell/preferences.js";
import { goTo } from "../shell/screen.js";

/** By id, "ticket" or "table". */
const expected = tabMemory("expected", {});

function note(id, kind) {
  const { [id]: _, ...others } = expected.get();
  expected.set(kind ? { ...others, [id]: kind } : others);
}

/** Remembers a ticket for as long as it waits, and gives its game's id, if it has one. */
export function noteTicket(ticket) {
  const { id, gameId, state, botFill, playerCounts } = ticket;
  note(id, state === TicketState.WAITING && "ticket");
  // A game with a bot in it is never rated.
  const settings = { ...ticket.settings, rated: botFill ? undefined : ticket.settings.rated };
  if (gameId) chosenTerms.set(gameId, { settings, seatCounts: playerCounts });
  return gameId;
}

/** The same for a table. */
export function noteTable(table) {
  const { id, gameId, state, seats } = table;
  note(id, state === TableState.OPEN && "table");
  // The seats have the last word on Characters, and a bot among them on the rating.
  const settings = { ...table.settings, characters: undefined, rated: undefined };
  if (gameId) chosenTerms.set(gameId, { settings, seatCounts: [seats.length] });
  return gameId;
}

export function enterTable(table, options) {
  goTo(noteTable(table) ? `/game/${table.gameId}` : `/table/${table.id}`, options);
}

/** The games that they have become since the last look. Looking keeps a ticket in the queue. */
export async function expectedGameIds() {
  const look = async ([id, kind]) => {
    try {
      if (kind === "ticket") return noteTicket((await client.matchmaking.getTicket({ ticketId: id })).ticket);
      return noteTable((await client.table.getTable({ tableId: id })).table);
    } catch (error) {
      if (error.code === Code.NotFound) note(id);
    }
  };
  return (await Promise.all(Object.entries(expected.get()).map(look))).filter(Boolean);
}
