// Names for player ids and bots.
import { BotLevel } from "../../vendor/brewhouse.js";
import { client, until } from "../client.js";
import { redraw } from "../shell/screen.js";

const LARGEST_BATCH = 200;

export const BOTS = {
  [BotLevel.RANDOM]: { names: ["Sprout", "Pip", "Moss"], skill: "easy" },
  [BotLevel.HEURISTIC]: { names: ["Bramble", "Thistle", "Sorrel"], skill: "medium" },
  [BotLevel.SEARCH]: { names: ["Oak", "Yew", "Elm"], skill: "hard" },
  [BotLevel.EXPERT]: { names: ["Sage", "Juniper", "Hawthorn"], skill: "expert" },
};

const names = new Map();
const entrantNames = new Map();
const wanted = [];

/** A player's name. One that isn't known yet is fetched, and the page is drawn again. */
export function playerName(id) {
  if (!names.has(id)) {
    names.set(id, "…");
    if (wanted.push(id) === 1) queueMicrotask(fetchWanted);
  }
  return names.get(id) || entrantNames.get(id) || "Unknown player";
}

export function learnName({ id, displayName }) {
  names.set(id, displayName);
}

/** A player from a roster has no account until they use their code, but their event knows them. */
export async function learnEntrantNames(tournamentId, signal) {
  const { tournament } = await client.tournament.getTournament({ tournamentId }, until(signal));
  for (const { playerId, name } of tournament.entrants) entrantNames.set(playerId, name);
  redraw();
}

/** The names of those in a game's or a table's seats. */
export function seatNames(seats) {
  return seats.map((seat) => {
    if (seat.playerId) return playerName(seat.playerId);
    const alike = seats.filter((other) => other.botLevel === seat.botLevel);
    return `${BOTS[seat.botLevel]?.names[alike.indexOf(seat)] ?? "A"} bot`;
  });
}

async function fetchWanted() {
  const playerIds = wanted.splice(0, LARGEST_BATCH);
  if (wanted.length) queueMicrotask(fetchWanted);
  try {
    const { players } = await client.player.batchGetPlayers({ playerIds }, until());
    for (const id of playerIds) names.set(id, "");
    players.forEach(learnName);
    redraw();
  } catch {
    // The next drawing asks again.
    for (const id of playerIds) names.delete(id);
  }
}
