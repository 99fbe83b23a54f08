// Holds a line of moves that nobody need have played. It can be shown wherever a MatchModel can.

import { server } from "../net/session.js";
import { notifyError } from "../ui/notices.js";
import { MOST_FETCHES } from "./model.js";
import { viewWithOutcomes } from "./rolls.js";

export class Variation {
  running = false;
  infos = [];
  fork; // how many of its moves are the match's own
  state;
  #positions = []; // by ply: the server's answer, or null while that is awaited
  #fetches = 0;
  #onChange;

  /** It leaves a match's `state` after `fork` moves, and goes on with `ownMoves`. An illegal move is cut off, with those after it. */
  constructor(state, fork, ownMoves, onChange) {
    const [shared, written, movers] = [state.moves, state.written, state.movers].map((list) => list.slice(0, fork));
    const moves = [...shared, ...ownMoves];
    const rolls = new Set([...state.rolls].filter((index) => index < fork));
    this.fork = fork;
    this.state = { ...state, moves, written, movers, rolls, ply: moves.length, turn: null, rolling: null, scores: null };
    this.#onChange = onChange;
    this.#writeMoves();
  }

  get ownMoves() {
    return this.state.moves.slice(this.fork);
  }

  /** Gives the variation that goes on with `moves` from `ply`, which is this one if this one does. */
  continued(ply, moves) {
    if (moves.every((move, index) => this.state.moves[ply + index] === move)) return this;
    const next = new Variation(this.state, this.fork, [...this.state.moves.slice(this.fork, ply), ...moves], this.#onChange);
    // An answer that is still awaited will come to this variation, so the next must ask again.
    next.#positions = this.#positions.slice(0, ply + 1).map((position) => position ?? undefined);
    next.#writeMoves();
    return next;
  }

  /** Gives the view after `ply` moves, or undefined until it has been fetched. The other views are fetched after it. */
  viewAt(ply) {
    this.#fetch(ply);
    for (let other = this.fork; other <= this.state.ply; other++) this.#fetch(other);
    return this.#positions[ply]?.view;
  }

  clocksAt() {
    return null;
  }

  async #fetch(ply) {
    if (this.#fetches >= MOST_FETCHES || this.#positions[ply] !== undefined) return;
    const { game, start, moves } = this.state;
    this.#positions[ply] = null;
    this.#fetches++;
    try {
      const position = await server.ask("position", { game, start, moves: moves.slice(0, ply) });
      this.#positions[ply] = { ...position, view: viewWithOutcomes(position) };
    } catch (error) {
      if (ply <= this.state.ply) notifyError(error); // or else an earlier move has been cut off already
      if (ply > this.fork && error.code === "illegal_move") moves.splice(ply - 1);
      this.state.ply = moves.length;
    }
    this.#fetches--;
    this.#writeMoves();
    this.#onChange();
  }

  /** How a move is written, whose it is and whether it was rolled are known from the position before it. Until then they are guessed. */
  #writeMoves() {
    const { moves, written, movers, rolls, players } = this.state;
    written.length = movers.length = this.fork;
    for (let ply = this.fork; ply < moves.length; ply++) {
      const before = this.#positions[ply];
      const nextInTurn = ply === 0 ? 0 : (movers[ply - 1] + 1) % players.length;
      written.push(before?.view.moves[moves[ply]]?.text ?? moves[ply]);
      movers.push(before?.turn ?? before?.rolling ?? nextInTurn);
      if (before?.outcomes) rolls.add(ply);
    }
    this.state.turn = this.#positions[moves.length]?.turn ?? null;
    this.state.rolling = this.#positions[moves.length]?.rolling ?? null;
  }
}
