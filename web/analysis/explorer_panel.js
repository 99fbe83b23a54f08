// The explorer's panel: how the stored matches that reached a position went on, and what a search found there.

import { button, fill, h, update } from "../ui/dom.js";
import { tone } from "../board/pieces.js";
import { link, session } from "../net/session.js";
import { capital, counted, worth } from "../ui/format.js";

const SETTLE_MS = 80; // so that a held key asks only about the position where it stops
const RECOUNT_MS = 2000;

/** Nobody is shown what to play while they have a match to play it in. */
const explorerIsClosed = () => session.matches.size > 0;

/** A button for each move of a line. `follow` is given the line, and how many of its moves to play. */
export function lineButtons(label, moves, written, follow) {
  const step = (text, index) => button(text, () => follow(moves.slice(0, written.length), index + 1));
  return h("div.variation", { role: "group", "aria-label": label }, written.map(step));
}

export class Explorer {
  #body = h("div.findings");
  element = h("section.card.explorer", { "aria-label": "Explorer", tabindex: -1 });
  #wanted = null; // { key, position, seats, turn, next }
  #answer = null; // { key, found } or { key, error }
  #timer;
  #follow;
  #signal;

  /** `follow` plays a line from the position that is shown, as for `lineButtons`. */
  constructor(follow, stepBack, signal) {
    fill(this.element, h("div.spread", h("h2", "Explorer"), button("Step back", stepBack, { class: "quiet" })), this.#body);
    this.#follow = (moves, count) => this.#isCurrent() && follow(moves, count);
    this.#signal = signal;
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  show({ game, start, moves, movers, turn }, ply, seats) {
    const position = { game, start, moves: moves.slice(0, ply) };
    const key = explorerIsClosed() ? null : JSON.stringify(position);
    const isNew = key !== this.#wanted?.key;
    this.#wanted = { key, position, seats, turn: movers[ply] ?? turn, next: moves[ply] };
    if (isNew) this.#askIn(SETTLE_MS);
    this.#draw();
  }

  hide() {
    clearTimeout(this.#timer);
    this.#wanted = null;
  }

  #isCurrent() {
    return this.#answer?.key === this.#wanted.key;
  }

  #askIn(ms) {
    clearTimeout(this.#timer);
    const { key, position } = this.#wanted;
    if (key === null) return;
    this.#timer = setTimeout(async () => {
      const answer = await link.ask("explore", position).then((found) => ({ found }), (error) => ({ error: error.message }));
      if (key !== this.#wanted?.key || this.#signal.aborted) return;
      this.#answer = { key, ...answer };
      if (answer.found?.complete === false) this.#askIn(RECOUNT_MS);
      this.#draw();
    }, ms);
  }

  #draw() {
    const { key, seats, turn, next } = this.#wanted;
    const [own] = session.matches.keys();
    this.#body.setAttribute("aria-busy", key !== null && !this.#isCurrent());
    if (key === null) return update(this.#body, own, () => h("p.dim", "It is closed until ", h("a", { href: `/matches/${own}` }, "your match"), " is over."));
    if (!this.#isCurrent()) return;
    const { found, error } = this.#answer;
    update(this.#body, [key, { ...found, re: null }, error, turn, next], () => error ? h("p.warning", `${capital(error)}.`) : [
      h("p.dim", found.games
        ? `${counted(found.games, "match", "matches")} reached this position, by ${counted(found.move_orders, "move order")}.`
        : "No stored match reached this position."),
      !found.complete && h("p.warning", "Some finished matches are not counted yet."),
      found.games > 0 && this.#table(found, seats, next),
      found.search && this.#search(found.search, seats[turn]),
    ]);
  }

  #table(found, seats, next) {
    const rivals = seats.length > 1;
    const cells = (tally) => [h("td", tally.games.toLocaleString("en")), rivals && h("td", resultBar(tally, seats))];
    const row = (tally) => h("tr", { onclick: () => this.#follow([tally.move], 1), "aria-current": tally.move === next && "true" },
      h("th", { scope: "row" }, h("button", { type: "button" }, tally.written)), cells(tally));
    const key = ({ name, colour }) => h("span.key", h("i", { class: colour }), name);
    return [
      h("div.continuations", h("table",
        h("thead", h("tr", ["Move", "Matches", rivals && "Results"].map((heading) => heading && h("th", { scope: "col" }, heading)))),
        h("tbody", found.moves.map(row)),
        h("tfoot", h("tr", h("th", { scope: "row" }, "All"), cells(found))))),
      rivals && h("p.legend.dim", { "aria-hidden": "true" }, outcomes(found, seats).map(key)),
    ];
  }

  #search(search, mover) {
    return h("div.search",
      h("p", h("span.dim", `Searched to depth ${search.depth}. `), mover && `For ${mover}: `, h("b", worth(search))),
      lineButtons("The search's line", search.pv, search.written, this.#follow));
  }
}

/** In the order of the bar: between two seats, the draws go in the middle. */
function outcomes({ games, wins, draws }, seats) {
  const parts = wins.map((count, seat) => ({ name: `${seats[seat]} won`, colour: tone(seats, seat), count }));
  parts.splice(seats.length === 2 ? 1 : parts.length, 0, { name: "drawn", colour: "drawn", count: draws });
  const unknown = games - parts.reduce((sum, { count }) => sum + count, 0);
  return unknown > 0 ? [...parts, { name: "no result", colour: "unknown", count: unknown }] : parts;
}

function resultBar(tally, seats) {
  const parts = outcomes(tally, seats).filter(({ count }) => count).map((part) => ({ ...part, percent: Math.round((100 * part.count) / tally.games) }));
  const words = parts.map(({ name, percent }) => `${name} ${percent}%`).join(", ");
  return h("div.results", { role: "img", "aria-label": words, title: words }, parts.map(({ colour, count, percent }) => {
    const part = h("span", { class: colour }, percent >= 22 && `${percent}%`);
    part.style.flexGrow = count;
    return part;
  }));
}
