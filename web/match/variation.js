// A line of moves that nobody need have played. It can be shown wherever a match's `Line` can.

import { link } from "../net/session.js";

const MOST_ASKED = 4;

export class Branch {
  running = false;
  infos = [];
  fork; // how many of its moves are the match's own
  state;
  #positions = []; // by ply: the server's answer, or null while that is awaited
  #asked = 0;
  #listeners;

  /** It leaves `trunk`, a match's state, after `fork` moves. A move that is refused is cut off, with those after it. */
  constructor(trunk, fork, moves, listeners) {
    const kept = (list) => list.slice(0, fork);
    const all = [...kept(trunk.moves), ...moves];
    this.fork = fork;
    this.state = { ...trunk, moves: all, written: kept(trunk.written), movers: kept(trunk.movers), ply: all.length, turn: null, scores: null };
    this.#listeners = listeners;
    this.#spell();
  }

  get ownMoves() {
    return this.state.moves.slice(this.fork);
  }

  /** The line that goes on with `moves` from `ply`. It is this one if this one does. */
  after(ply, moves) {
    if (moves.every((move, index) => this.state.moves[ply + index] === move)) return this;
    const next = new Branch(this.state, this.fork, [...this.state.moves.slice(this.fork, ply), ...moves], this.#listeners);
    next.#positions = this.#positions.slice(0, ply + 1).map((position) => position ?? undefined);
    next.#spell();
    return next;
  }

  /** Undefined until the server has answered; `changed` is then called. The other boards are fetched after it. */
  viewAt(ply) {
    this.#ask(ply);
    for (let each = this.fork; each <= this.state.ply; each++) this.#ask(each);
    return this.#positions[ply]?.view;
  }

  clocksAt() {
    return null;
  }

  #ask(ply) {
    if (this.#asked >= MOST_ASKED || this.#positions[ply] !== undefined) return;
    const { game, start, moves } = this.state;
    this.#positions[ply] = null;
    this.#asked++;
    const take = (position) => (this.#positions[ply] = position);
    const refused = (error) => {
      if (ply > this.state.ply) return;
      if (ply > this.fork && error.code === "illegal_move") moves.length = this.state.ply = ply - 1;
      this.#listeners.refused(error);
    };
    link.ask("position", { game, start, moves: moves.slice(0, ply) }).then(take, refused).then(() => {
      this.#asked--;
      this.#spell();
      this.#listeners.changed();
    });
  }

  /** How a move is written, and whose it is, are known from the position before it. */
  #spell() {
    const { state } = this;
    state.written.length = state.movers.length = state.ply;
    for (let ply = this.fork; ply < state.ply; ply++) {
      const [before, move] = [this.#positions[ply], state.moves[ply]];
      state.written[ply] = before?.view.moves[move]?.text ?? move;
      state.movers[ply] = before?.turn ?? ((state.movers[ply - 1] ?? -1) + 1) % state.players.length;
    }
    state.turn = this.#positions[state.ply]?.turn ?? null;
  }
}
