// Visits each operator's game twice, and prints what came of it.
import { type CallError, Client, memoryStorage } from "@brewhouse/sdk";
import { WebSocket } from "ws";

const [gameId, ...urls] = process.argv.slice(2);

async function visit(client: Client) {
  const session = await client.play(gameId);
  for (let turn = 0; turn < 2; turn += 1) {
    const draft = await session.nextTurn();
    while (draft && !draft.final && (await draft.add(0)));
    await draft?.submit();
  }
  await session.nextTurn();
  session.close();
  await session.done;
  await client.game.listRulesets({});
}

for (const baseUrl of urls) {
  const storage = memoryStorage();
  let reason = "";
  for (let count = 0; count < 2 && !reason; count += 1) {
    const client = await Client.open({ baseUrl, storage, WebSocket });
    await visit(client).catch((error: CallError) => (reason = error.reason ?? String(error)));
    client.close();
  }
  const { receipts } = await Client.open({ baseUrl, storage });
  const alarms = receipts.alarms.length;
  console.log(JSON.stringify({ reason, alarms, receipts: await receipts.file(gameId) }));
}
