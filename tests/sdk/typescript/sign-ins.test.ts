import assert from "node:assert/strict";
import { describe, it } from "node:test";
import * as sdk from "@brewhouse/sdk";
import { guest, newGame, open, proxy, until } from "./support.js";

const released = (value: unknown) => JSON.stringify({ formatVersion: 1, value });
const names = (client: sdk.Client) => client.signIns.others.map((one) => one.player.displayName);
const nameOnTheServer = async (client: sdk.Client) =>
  (await client.player.getAccount()).account?.player?.displayName;

describe("sign-ins", { concurrency: true, timeout: 120_000 }, () => {
  it("keeps a stream open past its token's expiry", async (test) => {
    const door = await proxy(test);
    const client = await guest(test, { baseUrl: door.url });
    const gameId = await newGame(client);
    const stream = client.game.watchGame({ gameId });
    while (!(await stream.next()).value?.game);
    const { accessToken } = client.signIns.current!;
    const next = stream.next();
    const first = await open(test, { secretKey: accessToken });
    await until(() =>
      first.game.listKeys().then(
        () => false,
        (e) => e.reason === "TOKEN_EXPIRED",
      ),
    );
    await client.game.resignGame({ gameId });
    // A stream that was opened again would have begun with a view and no entry.
    assert.equal((await next).value?.entry?.version, 2);
    assert.equal(door.sockets, 1);
  });

  it("refreshes once for all calls and tabs, in storage that is async", async (test) => {
    const inner = sdk.memoryStorage();
    const storage = { ...inner, getItem: async (key: string) => inner.getItem(key) };
    const { current } = (await guest(test, { storage })).signIns;
    inner.setItem("brewhouse.session", released({ ...current, accessToken: "spoilt" }));
    const last = new Map<string, Promise<void>>();
    const locks: sdk.Locks = {
      request: (name, work) =>
        last.set(name, (last.get(name) ?? Promise.resolve()).then(work)).get(name)!,
    };
    const traded: string[] = [];
    const fetch: typeof globalThis.fetch = (url, init) => {
      if (String(url).endsWith("RefreshToken")) traded.push(String(init?.body));
      return globalThis.fetch(url, init);
    };
    const tab = () => open(test, { storage, locks, fetch, transport: "http" });
    const tabs = [await tab(), await tab()];
    const seen = await Promise.all([...tabs, ...tabs].map(nameOnTheServer));
    assert.deepEqual(seen, ["Ada", "Ada", "Ada", "Ada"]);
    assert.deepEqual(traded, [...new Set(traded)]);
  });

  it("keeps every sign-in until it is signed out", async (test) => {
    const client = await guest(test);
    await client.player.createGuest({ displayName: "Bea" });
    await client.player.createGuest({ displayName: "Cyd" });
    await client.player.renamePlayer({ displayName: "Dee" });
    await client.signIns.switchTo(client.signIns.others[1]);
    assert.deepEqual([await nameOnTheServer(client), names(client)], ["Ada", ["Dee", "Bea"]]);
    await client.player.signOut();
    assert.deepEqual([client.signIns.current, names(client)], [undefined, ["Dee", "Bea"]]);
  });

  it("puts by a sign-in that the server doesn't know", async (test) => {
    const storage = sdk.memoryStorage();
    const player = { id: "x", displayName: "Ada" };
    const signIn = { player, accessToken: "a", refreshToken: "r", renewTimeMs: 0 };
    storage.setItem("brewhouse.session", released(signIn));
    const client = await open(test, { storage });
    await client.game.listKeys();
    assert.deepEqual([client.signIns.current, client.signIns.others], [undefined, [signIn]]);
  });

  for (const method of ["getItem", "setItem"] as const) {
    it(`doesn't write over a guest when ${method} fails`, async (test) => {
      const inner = sdk.memoryStorage();
      await guest(test, { storage: inner });
      const failing = (key: string, value: string) => {
        if (method === "getItem" || key.endsWith("other-sessions")) throw new Error("Refused.");
        return inner.setItem(key, value);
      };
      const client = await open(test, { storage: { ...inner, [method]: failing } });
      await client.player.createGuest({ displayName: "Bea" });
      assert.equal(await nameOnTheServer(client), "Bea");
      assert.equal(await nameOnTheServer(await open(test, { storage: inner })), "Ada");
    });
  }

  it("doesn't repeat a call as another player", async (test) => {
    const door = await proxy(test);
    const client = await guest(test, { baseUrl: door.url, transport: "http" });
    await client.player.createGuest({ displayName: "Bea" });
    door.down = true;
    const refused = assert.rejects(client.player.deleteAccount(), { reason: "SIGN_IN_CHANGED" });
    await until(() => client.connection.state === "reconnecting");
    await client.signIns.switchTo(client.signIns.others[0]);
    door.down = false;
    await refused;
  });

  it("reads what the first release's web client stored", async (test) => {
    const { player, accessToken, refreshToken } = (await guest(test)).signIns.current!;
    const storage = sdk.memoryStorage();
    const signIn = { player, accessToken, refreshToken, renewTimeMs: 1 };
    storage.setItem("brewhouse.former-session", released(signIn));
    const sent = { entropy: "AAEC", seedCommitment: "AwQF" };
    const [joining, latest] = [2, 9].map((version) => ({ gameId: "g", version, hash: "Bg==" }));
    storage.setItem("brewhouse.receipts.g", released({ sent, joining, latest }));
    const client = await open(test, { storage });
    await client.signIns.switchTo(client.signIns.others[0]);
    assert.deepEqual([await nameOnTheServer(client), names(client)], ["Ada", []]);
    const lines = (await client.receipts.file("g")).trim().split("\n");
    assert.deepEqual(
      lines.map((line) => JSON.parse(line)),
      [
        { formatVersion: 1, receipt: joining, ...sent },
        { formatVersion: 1, receipt: latest },
      ],
    );
  });
});
