// Names for player ids and bots, and signing in under one.
import { redraw } from "../shell/screen.js";
import { call } from "./calls.js";
import { accessToken, displaceSession, keepPlayer, me } from "./session.js";

const LARGEST_BATCH = 200;

export const BOTS = {
  BOT_LEVEL_RANDOM: { names: ["Sprout", "Pip", "Moss"], skill: "easy" },
  BOT_LEVEL_HEURISTIC: { names: ["Bramble", "Thistle", "Sorrel"], skill: "medium" },
  BOT_LEVEL_SEARCH: { names: ["Oak", "Yew", "Elm"], skill: "hard" },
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
  return names.get(id) ?? entrantNames.get(id) ?? "Unknown player";
}

/** A player from a roster has no account until they use their code, but their event knows them. */
export async function learnEntrantNames(tournamentId, signal) {
  const { tournament } = await call("TournamentService/GetTournament", { tournamentId }, signal);
  for (const { playerId, name } of tournament.entrants ?? []) entrantNames.set(playerId, name);
  redraw();
}

/** The names of those in a game's or a table's seats.  */
export function seatNames(seats) {
  return seats.map((seat) => {
    if (seat.playerId) return playerName(seat.playerId);
    const alike = seats.filter((other) => other.botLevel === seat.botLevel);
    return `${BOTS[seat.botLevel]?.names[alike.indexOf(seat)] ?? "A"} bot`;
  });
}

/** Signs in as a new guest, or renames the signed-in player if the name is another. */
export async function signInAs(typed) {
  const displayName = typed.trim();
  if (!(await accessToken())) {
    displaceSession(await call("PlayerService/CreateGuest", { displayName }));
  } else if (displayName && displayName !== me().displayName) {
    keepPlayer((await call("PlayerService/RenamePlayer", { displayName })).player);
    names.delete(me().id);
  }
}

async function fetchWanted() {
  const playerIds = wanted.splice(0, LARGEST_BATCH);
  if (wanted.length) queueMicrotask(fetchWanted);
  try {
    const { players = [] } = await call("PlayerService/BatchGetPlayers", { playerIds });
    for (const id of playerIds) names.set(id, null);
    for (const player of players) names.set(player.id, player.displayName);
    redraw();
  } catch {
    // The next drawing asks again.
    for (const id of playerIds) names.delete(id);
  }
}
