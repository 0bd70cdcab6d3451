import assert from "node:assert/strict";
import { describe, it, type TestContext } from "node:test";
import * as sdk from "@brewhouse/sdk";
import { fullDraft, guest, newGame, open, playTurns, proxy, until } from "./support.js";

async function seated(test: TestContext) {
  const [door, storage] = [await proxy(test), sdk.memoryStorage()];
  const client = await guest(test, { baseUrl: door.url, storage });
  const gameId = await newGame(client);
  const session = await client.play(gameId, { includeText: true });
  return { door, storage, client, gameId, session };
}

/** Asserts that the log has the draft's actions, straight after its start. */
function assertMade(session: sdk.GameSession, { start, actions }: sdk.Draft) {
  const made = session.entries.slice(start.version, start.version + actions.length);
  assert.deepEqual(
    made.map((entry) => entry.content?.command.value),
    actions,
  );
}

describe("games", { concurrency: true, timeout: 120_000 }, () => {
  it("merges partial views into those that GetGame gives", async (test) => {
    const { client, gameId, session } = await seated(test);
    for (let turn = 0; turn < 8; turn++) {
      await session.nextTurn();
      const { game } = await client.game.getGame({ gameId, includeText: true });
      assert.deepEqual({ ...session.game, serverTimeMs: 0n }, { ...game, serverTimeMs: 0n });
      await playTurns(session, 1);
    }
    await session.nextTurn();
    const paged = [];
    for await (const page of client.game.listEntries.pages({ gameId, pageSize: 5 })) {
      paged.push(...page.entries.map((entry) => entry.hash));
    }
    assert.deepEqual(
      paged,
      session.entries.map((entry) => entry.hash),
    );
  });

  it("undoes and redoes offline, and sends what it shows", async (test) => {
    const { door, client, session } = await seated(test);
    const draft = await fullDraft(session);
    const { actions } = draft;
    const last = actions[actions.length - 1];
    assert.equal(draft.effects.length, actions.length);
    door.down = true;
    door.cut();
    assert.ok(draft.undo() && !draft.final && draft.isFinal(last));
    assert.ok(draft.redo() && draft.final && draft.undo());

    const adding = draft.add(last);
    await until(() => client.connection.state === "reconnecting");
    assert.deepEqual(
      [await draft.add(1), draft.undo(), await draft.submit()],
      [false, false, false],
    );
    assert.deepEqual([draft.state, draft.pending], ["previewing", last]);
    door.down = false;
    assert.ok(await adding);
    assert.deepEqual(await Promise.all([draft.submit(), draft.submit()]), [true, false]);
    await session.nextTurn();
    assert.deepEqual([draft.state, draft.actions], ["sent", actions]);
    assertMade(session, draft);
  });

  it("is as it was after a refusal, and is dropped when the game moves on", async (test) => {
    const { session } = await seated(test);
    const draft = (await session.nextTurn())!;
    await assert.rejects(draft.add(sdk.create(sdk.ActionSchema)), { reason: "MALFORMED_ACTION" });
    assert.deepEqual([draft.state, draft.actions], ["ready", []]);
    await session.resign();
    await session.done;
    assert.deepEqual([draft.state, session.draft], ["dropped", undefined]);
  });

  it("makes a draft once when the reply is lost", async (test) => {
    const { door, storage, gameId, session } = await seated(test);
    const direct = await open(test, { storage });
    const draft = await fullDraft(session);
    door.silence();
    const sending = draft.submit();
    await until(
      async () => (await direct.game.getGame({ gameId })).game!.version > draft.start.version,
    );
    door.cut();
    assert.ok(await sending);
    await session.nextTurn();
    assertMade(session, draft);
  });

  it("has a draft again after a reload", async (test) => {
    const { client, storage, gameId, session } = await seated(test);
    const draft = await fullDraft(session);
    const { actions } = draft;
    client.close();
    await session.done;
    assert.deepEqual([draft.undo(), await draft.submit()], [false, false]);
    const again = (await (await (await open(test, { storage })).play(gameId)).nextTurn())!;
    assert.deepEqual([again.actions, again.final, again.undo()], [actions, true, true]);
  });

  it("sends an unanswered submission after a reload, with its request id", async (test) => {
    const { door, client, storage, gameId, session } = await seated(test);
    const draft = await fullDraft(session);
    door.down = true;
    door.cut();
    const sending = draft.submit();
    await until(() => client.connection.state === "reconnecting");
    client.close();
    assert.equal(await sending, false);
    const key = `brewhouse.drafts.${gameId}.${draft.start.yourSeat}`;
    const { requestId } = JSON.parse((await storage.getItem(key))!).value;

    const again = await (await open(test, { storage })).play(gameId);
    await again.nextTurn();
    assertMade(again, draft);
    const digest = await crypto.subtle.digest("SHA-256", Buffer.from(requestId));
    const logged = again.entries[draft.start.version].content!.requestDigest;
    assert.deepEqual([...logged], [...new Uint8Array(digest, 0, 8)]);
    assert.equal(await storage.getItem(key), undefined);
  });

  it("gives each notice once, the whole record, and a saved ruleset", async (test) => {
    const { door, client, storage, gameId, session } = await seated(test);
    const nextNotice = async () => {
      for await (const { notice } of client.notices()) return notice;
    };
    assert.equal((await nextNotice())?.kind.case, "matchFound");
    await session.resign();
    for (let kind; kind !== "gameOver";) {
      kind = (await nextNotice())?.kind.case;
      assert.notEqual(kind, "matchFound");
    }
    await session.done;
    let record = "";
    for await (const { lines } of client.game.exportGame({ gameId })) record += lines;
    assert.equal(record.trim().split("\n").length, session.entries.length + 1);

    const { rulesetHash } = session.game;
    await client.ruleset(rulesetHash);
    door.down = true;
    const offline = await open(test, { baseUrl: door.url, storage, retryMs: 0 });
    assert.equal((await offline.ruleset(rulesetHash)).name, "standard");
  });

  it("leaves the queue when told to", async (test) => {
    const client = await guest(test);
    const leaving = new AbortController();
    const finding = client.findGame({ playerCounts: [4] }, leaving);
    leaving.abort();
    await assert.rejects(finding, { code: sdk.Code.Canceled });
    assert.equal((await client.matchmaking.getMyTicket()).ticket?.state, sdk.TicketState.CANCELLED);
  });

  it("merges a tournament's changes", () => {
    const old = sdk.create(sdk.TournamentSchema, {
      entrants: [{ name: "Ada" }, { name: "Bea" }],
      round: { tables: [{ number: 1 }] },
    });
    const changes = sdk.create(sdk.TournamentChangesSchema, {
      entrants: { 1: { name: "Cyd" }, 2: { name: "Bea" } },
      tables: { 0: { number: 1, finished: true } },
    });
    const next = sdk.create(sdk.TournamentSchema, { version: 2 });
    const { version, entrants, round } = sdk.mergeTournament(old, next, changes);
    const merged = [version, entrants.map(({ name }) => name), round?.tables[0].finished];
    assert.deepEqual(merged, [2, ["Ada", "Cyd", "Bea"], true]);
  });
});
