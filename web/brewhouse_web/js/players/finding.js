// Finds the account that somebody has typed or pasted.
import { client } from "../client.js";
import { learnName } from "./names.js";

const ID = /^[a-z2-7]{24}$/;

/** Takes a handle, a link to a player's page, or a player id. */
export async function findPlayerId(typed) {
  const who = typed.trim().replace(/^.*#\/(player\/)?/, "");
  const [player] = ID.test(who)
    ? (await client.player.batchGetPlayers({ playerIds: [who] })).players
    : [(await client.player.findPlayer({ handle: who })).player];
  if (!player) throw new Error(`No player has the id ${who}.`);
  learnName(player);
  return player.id;
}
