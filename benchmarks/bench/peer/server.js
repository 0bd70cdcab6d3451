// Usage: node server.js PORT [POSTGRES_URL]
// boardgame.io with a trivial move on about 3 KB of state, set up to be as quick as it can be.
const { Server } = require("boardgame.io/server");
const { PostgresStore } = require("bgio-postgres");

const CELLS = 60;
const [port, postgresUrl] = process.argv.slice(2);

const game = {
  name: "cells",
  // With undo, the stored state would hold further copies of itself.
  disableUndo: true,
  setup: (_context, { length }) => ({
    movesLeft: length,
    cells: Array.from({ length: CELLS }, (_, id) => ({ id, kind: "forest", owner: null, dice: 0 })),
  }),
  moves: {
    mark: ({ G, playerID }, id) => {
      G.cells[id].owner = playerID;
      G.cells[id].dice += 1;
      G.movesLeft -= 1;
    },
  },
  turn: { minMoves: 1, maxMoves: 1 },
  endIf: ({ G }) => G.movesLeft === 0,
};

const db = postgresUrl ? new PostgresStore(postgresUrl, { logging: false }) : undefined;
Server({ games: [game], db, origins: [] }).run({ port: { host: "127.0.0.1", port: Number(port) } });
