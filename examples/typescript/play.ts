// Queues, and plays a whole game with undo. Restart the server meanwhile, and it plays on.
//   In sdk/typescript: npm install && npm pack
//   Here:              npm install && npm run build && npm run play -- [SERVER]
import { BotLevel, Client, memoryStorage } from "@brewhouse/sdk";
import { WebSocket } from "ws";

// An app passes localStorage or AsyncStorage, so that its player stays signed in.
const client = await Client.open({
  baseUrl: process.argv[2] ?? "http://127.0.0.1:8080",
  storage: memoryStorage(),
  WebSocket,
});
const { connection, signIns } = client;
connection.subscribe(() => console.log(`(${connection.state}, by ${connection.transport})`));

if (!signIns.current) await client.player.createGuest({ displayName: "TypeScript" });
const gameId = await client.findGame({
  playerCounts: [2],
  botFill: { afterSeconds: 1, level: BotLevel.RANDOM },
});
const session = await client.play(gameId, { includeText: true });

for (let draft; (draft = await session.nextTurn());) {
  const { legalActions, actionLabels, board } = draft.game;
  const choice = Math.floor(Math.random() * legalActions.length);
  if (!(await draft.add(choice))) continue;
  console.log(`Round ${board?.turn?.round}: ${actionLabels[choice].text}`);

  // Nothing has been sent yet, so the player can still think again.
  if (Math.random() < 0.25 && draft.undo()) console.log("Undone.");
  else if (draft.final) await draft.submit();
}

console.log(`Game ${gameId} is over.`);
for (const { rank, playerId, score } of session.game.result?.standings ?? []) {
  console.log(
    `${rank}. ${playerId === signIns.current?.player.id ? "me" : "the other"}: ${score} VP`,
  );
}
client.close();
