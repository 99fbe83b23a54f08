// Plays this browser's seat in a running match: sends its moves, keeps its premove, and fetches its hints.

import { server } from "../net/session.js";
import { Premove } from "./premove.js";

export class Playing {
  premove;
  #match;
  #board;
  #onChange;
  #sentAt = null; // the match's `position` when this player's last move was sent
  #hint = null; // { at }, and once the server has answered, { move, written }
  #premoveFor = null; // the `#nextTurn` when the premove was chosen

  /** `board` is the board's element, and `isShown` says whether that shows the match's latest position. */
  constructor(match, board, { isShown, onChange, signal }) {
    this.#match = match;
    this.#board = board;
    this.#onChange = onChange;
    const onChoice = () => {
      this.#premoveFor = this.#nextTurn;
      this.follow();
      onChange();
    };
    this.premove = new Premove(board, { getState: () => (this.isWaiting && isShown() ? match.state : null), onChange: onChoice, signal });
  }

  get isSending() {
    return this.#sentAt === this.#match.position;
  }

  get isMyTurn() {
    const { running, state } = this.#match;
    return running && state.seat !== null && state.turn === state.seat && !this.isSending;
  }

  get isWaiting() {
    const { running, state } = this.#match;
    return running && state.seat !== null && state.players.length > 1 && !this.isMyTurn;
  }

  /** Tells this player's next choice from every other, whether it is due or still to come. */
  get #nextTurn() {
    const { rewinds, state: { movers, rolls, seat } } = this.#match;
    const made = movers?.filter((mover, ply) => mover === seat && !rolls.has(ply)).length;
    return `${rewinds} ${made + Number(this.isSending)}`;
  }

  get hint() {
    return this.isMyTurn && this.#hint?.at === this.#match.position ? this.#hint : null;
  }

  /** Says what premove or hint there is, or is empty. */
  get words() {
    const { hint } = this;
    if (!hint) return this.premove.words;
    return hint.written ? `Hint: ${hint.written}` : "Looking for a hint…";
  }

  async send(move) {
    const { match, ply, takebacks = 0 } = this.#match.state;
    this.#sentAt = this.#match.position;
    this.#onChange();
    try {
      await server.ask("move", { match, ply, move, takebacks });
    } catch (error) {
      this.#sentAt = null;
      this.premove.clear(); // it was meant to follow that move
      this.#onChange();
      throw error;
    }
  }

  async askForHint() {
    const { match, ply } = this.#match.state;
    const hint = { at: this.#match.position };
    this.#hint = hint;
    this.#onChange();
    try {
      const { move, written } = await server.ask("hint", { match, ply });
      Object.assign(hint, { move, written });
    } catch (error) {
      if (this.#hint === hint) this.#hint = null;
      throw error;
    } finally {
      this.#onChange();
    }
  }

  /** Call it after each piece of news. It plays the premove if the turn has come. */
  follow() {
    const { state, running } = this.#match;
    if (!running || this.#premoveFor !== this.#nextTurn) this.premove.clear(); // as when its turn was played elsewhere
    if (!running || !state.view) return;
    this.premove.study(state.view);
    if (!this.isMyTurn) return;
    const { origin } = this.premove;
    const move = this.premove.take(state.view);
    if (move !== null) this.send(move);
    else if (origin !== null) queueMicrotask(() => this.#pickUp(origin)); // once the board has been drawn
  }

  /** A piece that was chosen just before the turn came stays chosen, unless to click it would already be a move. */
  #pickUp(origin) {
    const own = Object.values(this.#match.state.view.moves).filter(({ places }) => places[0] === origin);
    if (own.every(({ places }) => places.length > 1)) this.#places().find(({ dataset }) => dataset.place === origin)?.click();
  }

  #places() {
    return [...this.#board.querySelectorAll("[data-place]")];
  }

  /** Marks the places of the premove or the hint, on a board that has just been drawn. */
  mark(isShown) {
    const hinted = this.#match.state.view.moves[this.hint?.move]?.places;
    const [kind, places] = hinted ? ["hint", hinted] : ["premove", this.premove.places];
    for (const element of this.#places()) {
      if (isShown && places.includes(element.dataset.place)) element.dataset.plan = kind;
      else delete element.dataset.plan;
    }
  }
}
