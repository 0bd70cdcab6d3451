import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";
import type { TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import * as sdk from "@brewhouse/sdk";
import { WebSocket } from "ws";

export const baseUrl = process.argv[2];

export async function until(condition: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 60_000; !(await condition()); await setTimeout(10)) {
    if (Date.now() > deadline) throw new Error(`Waited a minute for ${condition}`);
  }
}

export async function open(test: TestContext, options: Partial<sdk.ClientOptions> = {}) {
  const storage = sdk.memoryStorage();
  const client = await sdk.Client.open({ baseUrl, storage, WebSocket, ...options });
  test.after(() => client.close());
  return client;
}

export async function guest(test: TestContext, options: Partial<sdk.ClientOptions> = {}) {
  const client = await open(test, options);
  await client.player.createGuest({ displayName: "Ada" });
  return client;
}

export async function newGame(client: sdk.Client): Promise<string> {
  return (await client.table.createBotGame({ opponents: [sdk.BotLevel.RANDOM] })).gameId;
}

/** The next draft, with actions added until it is final. */
export async function fullDraft(session: sdk.GameSession): Promise<sdk.Draft> {
  const draft = (await session.nextTurn())!;
  while (!draft.final && (await draft.add(0)));
  return draft;
}

export async function playTurns(session: sdk.GameSession, count: number): Promise<void> {
  while (count-- > 0) await (await fullDraft(session)).submit();
}

/** Serves the stack under /brew on loopback, and fails as a network or a proxy does. */
export async function proxy(test: TestContext) {
  const { hostname: host, port } = new URL(baseUrl);
  const links = new Set<Socket>();
  const silent = new WeakSet<Socket>();
  const inner = (path = "") => (path.startsWith("/brew/") ? path.slice("/brew".length) : undefined);
  const controls = {
    url: "",
    /** With "mute", it upgrades and then passes no frame. */
    upgrades: "yes" as "yes" | "no" | "mute",
    down: false,
    sockets: 0,
    cut: () => links.forEach((link) => link.destroy()),
    silence: () => links.forEach((link) => silent.add(link)),
  };

  const server = createServer((incoming, outgoing) => {
    const { method, headers, url, socket } = incoming;
    const path = inner(url);
    if (controls.down || !path) return void outgoing.writeHead(path ? 502 : 404).end("<h1>No</h1>");
    const onward = request({ host, port, method, headers, path, agent: false }, (reply) => {
      outgoing.writeHead(reply.statusCode!, reply.headers);
      reply.on("data", (data) => silent.has(socket) || outgoing.write(data));
      reply.on("end", () => silent.has(socket) || outgoing.end());
    });
    onward.on("error", () => outgoing.destroy());
    outgoing.on("close", () => onward.destroy());
    incoming.pipe(onward);
  });
  server.on("connection", (link) => links.add(link.on("close", () => links.delete(link))));
  server.on("upgrade", ({ url, headers }, link: Socket) => {
    link.on("error", () => {});
    if (controls.down || controls.upgrades === "no" || !inner(url)) {
      return void link.end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
    }
    controls.sockets += 1;
    const onward = connect(Number(port), host).on("error", () => {});
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${inner(url)} HTTP/1.1\r\n${lines.join("")}\r\n`);
    if (controls.upgrades === "yes") link.pipe(onward);
    onward.on("data", (data) => silent.has(link) || link.write(data));
    onward.on("close", () => link.destroy());
    link.on("close", () => onward.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => (controls.cut(), server.close()));
  controls.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/brew/`;
  return controls;
}
