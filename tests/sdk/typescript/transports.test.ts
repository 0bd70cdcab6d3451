import assert from "node:assert/strict";
import { describe, it } from "node:test";
import * as sdk from "@brewhouse/sdk";
import { WebSocket } from "ws";
import { baseUrl, guest, newGame, playTurns, proxy, until } from "./support.js";

describe("transports", { concurrency: true, timeout: 120_000 }, () => {
  for (const transport of ["socket", "http"] as const) {
    for (const json of [false, true]) {
      it(`plays under a sub-path by ${transport}, json ${json}`, async (test) => {
        const client = await guest(test, { baseUrl: (await proxy(test)).url, transport, json });
        const session = await client.play(await newGame(client));
        await playTurns(session, 2);
        const { start } = (await session.nextTurn())!;
        assert.equal(client.connection.transport, transport);
        const at = { gameId: start.id, expectedVersion: start.version };
        await assert.rejects(client.game.submitActions({ ...at, actions: [{}] }), {
          name: "CallError",
          code: sdk.Code.InvalidArgument,
          reason: "MALFORMED_ACTION",
          metadata: { action_index: "0" },
        });
      });
    }

    it(`finds a dead connection by ${transport}`, async (test) => {
      const door = await proxy(test);
      const storage = sdk.memoryStorage();
      const direct = await guest(test, { storage });
      const client = await sdk.Client.open({
        ...{ baseUrl: door.url, storage, transport, WebSocket },
        ...{ silenceMs: 1000, timeoutMs: 3000 },
      });
      test.after(() => client.close());
      const session = await client.play(await newGame(direct));
      await session.nextTurn();
      door.silence();
      await direct.game.resignGame({ gameId: session.game.id });
      await session.done;
      assert.ok(session.game.result);
    });
  }

  for (const upgrades of ["no", "mute"] as const) {
    it(`falls back on HTTP, and returns, when upgrades are "${upgrades}"`, async (test) => {
      const door = Object.assign(await proxy(test), {
        upgrades: upgrades as "yes" | "no" | "mute",
      });
      const client = await guest(test, { baseUrl: door.url, retryMs: 0 });
      await playTurns(await client.play(await newGame(client)), 1);
      assert.equal(client.connection.transport, "http");
      door.upgrades = "yes";
      await until(
        async () => (await client.game.listKeys()) && client.connection.transport === "socket",
      );
    });
  }

  it("does not take a server that is down for a proxy that won't upgrade", async (test) => {
    const door = Object.assign(await proxy(test), { down: true as boolean });
    const client = await sdk.Client.open({
      baseUrl: door.url,
      storage: sdk.memoryStorage(),
      WebSocket,
    });
    test.after(() => client.close());
    await assert.rejects(client.game.listKeys({}, { retryMs: 0 }), { code: sdk.Code.Unavailable });
    door.down = false;
    await client.game.listKeys();
    assert.equal(client.connection.transport, "socket");
  });

  it("repeats a call whose reply was lost, and waits as long as it is told", async (test) => {
    const replies: { gameId: string; timeMs: number }[] = [];
    const fetch: typeof globalThis.fetch = async (url, init) => {
      const reply = await globalThis.fetch(url, init);
      if (!String(url).endsWith("CreateBotGame")) return reply;
      const count = replies.push({ ...(await reply.clone().json()), timeMs: Date.now() });
      if (count === 1) throw new TypeError("fetch failed");
      const retry = sdk.create(sdk.RetryInfoSchema, { retryDelay: { seconds: 1n } });
      const info = sdk.create(sdk.ErrorInfoSchema, { reason: "RATE_LIMITED" });
      const details = [
        {
          type: retry.$typeName,
          value: sdk.base64Encode(sdk.toBinary(sdk.RetryInfoSchema, retry)),
        },
        { type: info.$typeName, value: sdk.base64Encode(sdk.toBinary(sdk.ErrorInfoSchema, info)) },
      ];
      return count > 2
        ? reply
        : Response.json({ code: "resource_exhausted", details }, { status: 429 });
    };
    const client = await guest(test, { transport: "http", json: true, fetch });
    const gameId = await newGame(client);
    assert.deepEqual(
      replies.map((reply) => reply.gameId),
      [gameId, gameId, gameId],
    );
    assert.ok(replies[2].timeMs - replies[1].timeMs >= 1000);
  });

  it("refuses a misspelt field, in its types and when it runs", async (test) => {
    const client = await guest(test);
    // @ts-expect-error
    await assert.rejects(client.table.createTable({ settings: { privat: true } }), /"privat"/);
    // @ts-expect-error
    await assert.rejects(client.game.getGame({ atVersion: "x" }), { reason: "BAD_REQUEST" });
    // @ts-expect-error
    assert.equal(client.game.getGame.pages, undefined);
  });

  for (const json of [false, true]) {
    it(`carries Play for a plain Connect client, json ${json}`, async (test) => {
      const client = await guest(test);
      const session = await client.play(await newGame(client));
      const { id: gameId, version } = (await session.nextTurn())!.start;
      const transport = new sdk.SocketTransport({ baseUrl, json, WebSocket });
      test.after(() => transport.close());
      async function* requests() {
        yield { gameId, afterVersion: version };
        const choice = { case: "actionIndex", value: 0 } as const;
        yield { expectedVersion: version, requestId: "a", choice };
      }
      await client.player.getAccount();
      const headers = { authorization: `Bearer ${client.signIns.current!.accessToken}` };
      const replies = sdk.createClient(sdk.GameService, transport).play(requests(), { headers });
      for await (const { entry } of replies) {
        if (entry) return assert.equal(entry.version, version + 1);
      }
      assert.fail("The action had no answer.");
    });
  }
});
