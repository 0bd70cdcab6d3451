// Usage: node load.js PORT GAMES MOVES_IN_A_GAME
// The peer's load, with the discipline of brewhouse_cli.load: a connection for each player, one
// move at a time in a game, and a move counted when both players have it. It speaks Socket.IO's
// frames itself and decodes no state, so that it costs far less than the peer's own client.
//
// It prints "ready". Then for each line "RATE SECONDS" that it reads, it plays for that long and
// prints a line of JSON. A rate of "inf" is unpaced.
const { once } = require("node:events");
const readline = require("node:readline");
const { setTimeout: sleep } = require("node:timers/promises");
const WebSocket = require("ws");

const [port, games, movesInAGame] = process.argv.slice(2).map(Number);
const CELLS = 60;

const below = (limit) => Math.floor(Math.random() * limit);
const newTally = () => ({ games: 0, bytes: 0, latencies: [] });
let tally = newTally();

/** Evenly spaced times for moves. Latency counts from the due time if no game was free then. */
const pace = {
  rate: 0,
  next: 0,
  line: Promise.resolve(),
  resume: () => {},
  set(rate) {
    this.rate = rate;
    this.next = performance.now();
    if (rate) this.resume();
  },
  wait() {
    const free = performance.now();
    if (this.rate === Infinity) return free;
    this.line = this.line.then(async () => {
      if (!this.rate) await new Promise((resume) => (this.resume = resume));
      const due = this.next;
      this.next += 1000 / this.rate;
      if (due > performance.now()) await sleep(due - performance.now());
      return due < free && this.rate !== Infinity ? due : performance.now();
    });
    return this.line;
  },
};

async function lobby(path, body) {
  const response = await fetch(`http://127.0.0.1:${port}/games/cells/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}

class Seat {
  constructor(playerID) {
    this.playerID = playerID;
    this.arrived = () => {};
  }

  async connect() {
    this.socket = new WebSocket(`ws://127.0.0.1:${port}/socket.io/?EIO=4&transport=websocket`, {
      skipUTF8Validation: true,
    });
    await once(this.socket, "message");
    this.socket.on("message", (data) => this.take(data));
    this.socket.on("close", () => process.exit(1));
    await this.after("40/cells", () => this.socket.send("40/cells,"));
  }

  take(data) {
    const head = data.toString("latin1", 0, 24);
    if (head === "2") return this.socket.send("3");
    tally.bytes += data.length;
    if (head.startsWith(this.awaited)) this.arrived();
  }

  /** Resolves when a message that starts with `head` has come. */
  after(head, send = () => {}) {
    this.awaited = head;
    return new Promise((arrived) => {
      this.arrived = arrived;
      send();
    });
  }

  emit(...event) {
    this.socket.send(`42/cells,${JSON.stringify(event)}`);
  }

  async join(matchID) {
    const { playerID } = this;
    const joined = await lobby(`${matchID}/join`, { playerID, playerName: "Load" });
    this.matchID = matchID;
    this.credentials = joined.playerCredentials;
    // The list of players comes last, once the socket is subscribed to the match.
    await this.after('42/cells,["matchData"', () =>
      this.emit("sync", matchID, playerID, this.credentials, 2),
    );
  }

  act(stateID) {
    const { playerID, credentials, matchID } = this;
    const payload = { type: "mark", args: [below(CELLS)], playerID, credentials };
    this.emit("update", { type: "MAKE_MOVE", payload }, stateID, matchID, playerID);
  }
}

class Pair {
  seats = [new Seat("0"), new Seat("1")];

  async sitDown() {
    for (const seat of this.seats) await seat.connect();
    await this.newGame();
    for (let left = below(movesInAGame); left > 0; left--) await this.move(performance.now());
  }

  async newGame() {
    const setupData = { length: movesInAGame };
    const { matchID } = await lobby("create", { numPlayers: 2, setupData, unlisted: true });
    for (const seat of this.seats) await seat.join(matchID);
    this.stateID = 0;
  }

  /** The peer sends an update only for a move that it has accepted. */
  async move(started) {
    const delivered = this.seats.map((seat) => seat.after('42/cells,["update"'));
    this.seats[this.stateID % 2].act(this.stateID);
    await Promise.all(delivered);
    tally.latencies.push(performance.now() - started);
    if (++this.stateID === movesInAGame) {
      tally.games++;
      await this.newGame();
    }
  }

  async play() {
    for (;;) await this.move(await pace.wait());
  }
}

async function measure(rate, seconds) {
  const [start, startCpu] = [performance.now(), process.cpuUsage()];
  tally = newTally();
  pace.set(rate);
  await sleep(seconds * 1000);
  pace.set(0);
  const { user, system } = process.cpuUsage(startCpu);
  const elapsed = (performance.now() - start) / 1000;
  const sorted = Float64Array.from(tally.latencies).sort();
  const at = (share) => Number(sorted[Math.ceil(share * sorted.length) - 1].toFixed(2));
  return {
    seconds: elapsed,
    moves: sorted.length,
    moves_per_second: sorted.length / elapsed,
    finished_games: tally.games,
    latency_ms: { p50: at(0.5), p95: at(0.95), p99: at(0.99), max: at(1) },
    bytes_per_client_move: Math.round(tally.bytes / (2 * sorted.length)),
    failures: {},
    failure_latency_ms: {},
    client_cpu_seconds: (user + system) / 1e6,
  };
}

async function main() {
  const pairs = Array.from({ length: games }, () => new Pair());
  await Promise.all(pairs.map((pair) => pair.sitDown()));
  for (const pair of pairs) pair.play();
  console.log("ready");
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [rate, seconds] = line.split(" ");
    console.log(JSON.stringify(await measure(rate === "inf" ? Infinity : +rate, +seconds)));
  }
  process.exit(0);
}

main();
