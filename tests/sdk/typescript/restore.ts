// Plays through a restore that loses even its joining. The test that runs it works the server.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Client, type Entry, memoryStorage } from "@brewhouse/sdk";
import { WebSocket } from "ws";
import { baseUrl, fullDraft, newGame, playTurns } from "./support.js";

async function ask(step: string) {
  console.log(step);
  await once(process.stdin, "data");
}

const client = await Client.open({ baseUrl, storage: memoryStorage(), WebSocket });
await client.player.createGuest();
const gameId = await newGame(client);
await ask("take_copy");

const session = await client.play(gameId);
let watched: Entry[] = [];
const watching = (async () => {
  for await (const { entry, restarted } of client.game.watchGame({ gameId, includePayload: true })) {
    if (restarted) watched = [];
    if (entry) watched.push(entry);
  }
})();
await playTurns(session, 3);
const lost = await fullDraft(session);
const lostGameId = await newGame(client);
const feed = client.changes({ fromStart: true });
while ((await feed.next()).value!.change?.gameId !== lostGameId);
await ask("go_back");

while ((await feed.next()).value!.rewoundTo === undefined);
await feed.return();

await session.until(() => session.restarts);
assert.deepEqual([lost.state, await lost.submit()], ["dropped", false]);
await playTurns(session, 6);
await session.resign();
await Promise.all([session.done, watching]);
const { entries } = await client.game.listEntries({ gameId, includePayload: true });
assert.deepEqual([session.restarts, session.entries, watched], [1, entries, entries]);
writeFileSync(process.argv[3], await client.receipts.file(gameId));
client.close();
process.stdin.destroy();
