// Shows how the stored matches that reached a position went on, and what a search found there.

import { seatColour } from "../board/pieces.js";
import { isRollDue, seatDue } from "../match/rolls.js";
import { server, session } from "../net/session.js";
import { button, fill, h, update } from "../ui/dom.js";
import { counted, evaluation, matchPath, percent, sentence } from "../ui/format.js";
import { row, table } from "../ui/tables.js";

const SETTLE_MS = 80; // so that a held key asks only about the position where it stops
const RECOUNT_MS = 2000;
const LEAST_LABELLED_SHARE = 0.215; // a narrower part of a bar has no room for its percentage

/** Makes a button for each move of a search's line. `onLine` is given the moves, and how many of them to play. */
export function lineButtons(label, { pv, written }, onLine) {
  const moveButton = (text, index) => button(text, () => onLine(pv.slice(0, written.length), index + 1));
  return h("div.line-buttons", { role: "group", "aria-label": label }, written.map(moveButton));
}

export class ExplorerPanel {
  element = h("section.card.explorer", { "aria-label": "Explorer", tabindex: -1 });
  #body = h("div.explorer-body");
  #wanted = null; // { key, position, seats, turn, isRoll, hasRolls, nextMove }, where the key is null while the explorer is closed
  #answer = null; // { key, found } or { key, error }
  #timer;
  #onLine;

  /** `onLine` plays a line from the position that is shown, as for `lineButtons`. */
  constructor({ onLine, onStepBack, signal }) {
    fill(this.element, h("div.spread", h("h2", "Explorer"), button("Step back", onStepBack, { class: "quiet" })), this.#body);
    this.#onLine = (moves, count) => {
      if (this.#isUpToDate()) onLine(moves, count);
    };
    signal.addEventListener("abort", () => this.remove());
  }

  show(state, ply, seats) {
    const { game, start, moves, rolls } = state;
    const isRoll = isRollDue(state, ply);
    const position = { game, start, moves: moves.slice(0, ply) };
    // Nobody is shown what to play while they have a match to play it in.
    const key = session.matches.size > 0 ? null : JSON.stringify(position);
    const isNew = key !== this.#wanted?.key;
    this.#wanted = { key, position, seats, turn: seatDue(state, ply), isRoll, hasRolls: isRoll || rolls.size > 0, nextMove: moves[ply] };
    if (isNew) this.#askIn(SETTLE_MS);
    this.#draw();
  }

  remove() {
    clearTimeout(this.#timer);
    this.#wanted = null;
    this.element.remove();
  }

  #isUpToDate() {
    return this.#answer?.key === this.#wanted.key;
  }

  #askIn(ms) {
    clearTimeout(this.#timer);
    const { key, position } = this.#wanted;
    if (key === null) return;
    this.#timer = setTimeout(async () => {
      const answer = await server.ask("explore", position).then((found) => ({ found }), (error) => ({ error: error.message }));
      if (key !== this.#wanted?.key) return;
      this.#answer = { key, ...answer };
      if (answer.found?.complete === false) this.#askIn(RECOUNT_MS);
      this.#draw();
    }, ms);
  }

  #draw() {
    const { key, turn, isRoll, nextMove } = this.#wanted;
    this.#body.setAttribute("aria-busy", key !== null && !this.#isUpToDate());
    if (key === null) {
      const [match] = session.matches.keys();
      update(this.#body, match, () => h("p.dim", "It is closed until ", h("a", { href: matchPath(match) }, "your match"), " is over."));
    } else if (this.#isUpToDate()) {
      const { found, error } = this.#answer;
      const contentKey = [key, { ...found, re: null }, error, turn, isRoll, nextMove]; // `re` differs in each answer
      update(this.#body, contentKey, () => (error ? h("p.warning", sentence(error)) : this.#results(found)));
    }
  }

  #results(found) {
    const { games, move_orders, complete, search } = found;
    const { seats, turn, hasRolls } = this.#wanted;
    const mover = seats[turn];
    const reached = `${counted(games, "match", "matches")} reached this position, by ${counted(move_orders, "move order")}.`;
    return [
      h("p.dim", games ? reached : "No stored match reached this position."),
      !complete && h("p.warning", "Some finished matches are not counted yet."),
      games > 0 && this.#continuations(found),
      search && h("div.search",
        h("p", h("span.dim", `Searched to depth ${search.depth}. `), mover && `For ${mover}: `, h("b", evaluation({ expected: hasRolls, ...search }))),
        lineButtons("The search's line", search, this.#onLine)),
    ];
  }

  #continuations(found) {
    const { seats, isRoll, nextMove } = this.#wanted;
    const hasRivals = seats.length > 1;
    const cells = (tally) => [tally.games.toLocaleString("en"), ...(hasRivals ? [resultBar(tally, seats)] : [])];
    const moveRow = (tally) => {
      const attributes = { onclick: () => this.#onLine([tally.move], 1), "aria-current": tally.move === nextMove && "true" };
      return row(h("button", { type: "button" }, tally.written), cells(tally), attributes);
    };
    const headings = [isRoll ? "Roll" : "Move", "Matches", ...(hasRivals ? ["Results"] : [])];
    const legend = outcomes(found, seats).map(({ name, colour }) => h("span.key", h("i", { class: colour }), name));
    return [
      h("div.continuations", table("table", headings, found.moves.map(moveRow), row("All", cells(found)))),
      hasRivals && h("p.legend.dim", { "aria-hidden": "true" }, legend),
    ];
  }
}

/** Lists a tally's outcomes in the order of its bar. Between two seats, the draws go in the middle. */
function outcomes({ games, wins, draws }, seats) {
  const won = wins.map((count, seat) => ({ name: `${seats[seat]} won`, colour: seatColour(seats, seat), count }));
  const drawn = { name: "drawn", colour: "drawn", count: draws };
  const known = seats.length === 2 ? [won[0], drawn, won[1]] : [...won, drawn];
  const unknown = games - known.reduce((sum, { count }) => sum + count, 0);
  return unknown > 0 ? [...known, { name: "no result", colour: "unknown", count: unknown }] : known;
}

function resultBar(tally, seats) {
  const parts = outcomes(tally, seats).filter(({ count }) => count > 0);
  const label = parts.map(({ name, count }) => `${name} ${percent(count, tally.games)}`).join(", ");
  return h("div.results", { role: "img", "aria-label": label, title: label }, parts.map(({ colour, count }) => {
    const part = h("span", { class: colour }, count / tally.games >= LEAST_LABELLED_SHARE && percent(count, tally.games));
    part.style.flexGrow = count;
    return part;
  }));
}
