// Connect Four on boardgame.io, in memory. It prints its port.
const net = require("net");
const { Server } = require("boardgame.io/server");
const { INVALID_MOVE } = require("boardgame.io/core");

function makesFour(columns, x, player) {
  const y = columns[x].length - 1;
  const run = (dx, dy, n = 1) => (columns[x + n * dx]?.[y + n * dy] === player ? run(dx, dy, n + 1) : n - 1);
  return [[1, 0], [0, 1], [1, 1], [1, -1]].some(([dx, dy]) => run(dx, dy) + run(-dx, -dy) >= 3);
}

const connect4 = {
  name: "connect4",
  disableUndo: true,
  setup: () => ({ columns: [[], [], [], [], [], [], []], winner: null }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    drop({ G, playerID }, x) {
      if (!(G.columns[x]?.length < 6)) return INVALID_MOVE;
      G.columns[x].push(playerID);
      if (makesFour(G.columns, x, playerID)) G.winner = playerID;
    },
  },
  endIf({ G }) {
    if (G.winner !== null) return { winner: G.winner };
    if (G.columns.every((column) => column.length === 6)) return { draw: true };
  },
};

// It has no setting for the address to listen on.
const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (port, ...rest) {
  return listen.call(this, port, "127.0.0.1", 1024, ...rest);
};

Server({ games: [connect4], origins: [] })
  .run(0)
  .then(({ appServer }) => console.log(`serving at 127.0.0.1:${appServer.address().port}`));
