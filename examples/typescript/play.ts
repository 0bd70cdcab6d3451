// Plays a whole game against a bot, with stubs generated from the protos.
// Usage: npm install && npm run generate && npm run play -- [SERVER]
import { Code, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { GameService, type Game } from "./gen/brewhouse/v1/game_pb.js";
import { BotLevel } from "./gen/brewhouse/v1/game_setup_pb.js";
import { PlayerService } from "./gen/brewhouse/v1/player_pb.js";
import { TableService } from "./gen/brewhouse/v1/table_pb.js";

const MOST_ATTEMPTS = 8;
let tokens = { accessToken: "", refreshToken: "" };

const authorize: Interceptor = (next) => (request) => {
  if (tokens.accessToken) request.header.set("authorization", `Bearer ${tokens.accessToken}`);
  return next(request);
};
const baseUrl = process.argv[2] ?? "http://127.0.0.1:8080";
const transport = createConnectTransport({ baseUrl, interceptors: [authorize] });
const players = createClient(PlayerService, transport);
const tables = createClient(TableService, transport);
const games = createClient(GameService, transport);

/** Makes the same call again after a lost connection or an expired token. */
async function patiently<T>(call: () => Promise<T>, mayRefresh = true): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await call();
    } catch (error) {
      const { code } = ConnectError.from(error);
      if (attempt === MOST_ATTEMPTS) throw error;
      if (code === Code.Unauthenticated && mayRefresh) {
        const { refreshToken } = tokens;
        tokens = await patiently(() => players.refreshToken({ refreshToken }), false);
      } else if (code === Code.Unavailable || code === Code.Unknown) {
        // Connect reports a failed fetch as Unknown.
        await new Promise((wake) => setTimeout(wake, 50 * 2 ** attempt));
      } else {
        throw error;
      }
    }
  }
}

async function act(game: Game): Promise<void> {
  const request = {
    gameId: game.id,
    expectedVersion: game.version,
    expectedHash: game.hash,
    requestId: crypto.randomUUID(),
    choice: {
      case: "action",
      value: game.legalActions[Math.floor(Math.random() * game.legalActions.length)],
    } as const,
  };
  try {
    await patiently(() => games.submitAction(request));
  } catch (error) {
    // Aborted: the game has moved on, and the stream is about to bring the newer view.
    if (ConnectError.from(error).code !== Code.Aborted) throw error;
  }
}

const guest = await patiently(() => players.createGuest({ displayName: "TypeScript" }));
tokens = guest;
const wanted = { requestId: crypto.randomUUID(), opponents: [BotLevel.RANDOM] };
const { gameId } = await patiently(() => tables.createBotGame(wanted));

// See the server's commitment to its seed, and only then add randomness of our own.
const { seedCommitment } = (await patiently(() => games.getGame({ gameId }))).game!;
const entropy = crypto.getRandomValues(new Uint8Array(32));
await patiently(() => games.joinGame({ gameId, entropy, seedCommitment }));

let afterVersion = 0;
const result = await patiently(async () => {
  for await (const { entry, game } of games.watchGame({ gameId, afterVersion })) {
    afterVersion = entry?.version ?? afterVersion;
    if (game?.result) return game.result;
    if (game?.legalActions.length) await act(game);
  }
  throw new ConnectError("The stream ended before the game did.", Code.Unavailable);
});

console.log(`Game ${gameId} is over.`);
for (const { rank, playerId, score } of result.standings) {
  console.log(`${rank}. ${playerId === guest.player?.id ? "me" : "the other"}: ${score} VP`);
}
