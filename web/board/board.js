// Draws any game's view, and turns clicks, drags and keys into its moves. It knows no rules.

import { button, dialog, fill, h, update } from "../ui/dom.js";
import { drawPiece, namePiece } from "./pieces.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MARKS = { win: "winning line", check: "in check" };
const DRAG_PX = 5;

const percent = (share) => `${100 * share}%`;

/** A board that is only a picture. */
export function stillBoard(view) {
  const board = new Board(null);
  board.show(view);
  board.element.inert = true;
  return board.element;
}

export class Board {
  element = h("div.board", { tabindex: -1 }); // holds the keyboard's place while it has no buttons
  #field = null;
  #loose = h("div.loose-moves"); // buttons for the moves that touch no place, such as a pass
  #spots = new Map(); // by name: { element, place, x, y }, with x and y as seen
  #layout = "";
  #view = null;
  #moves = [];
  #path = []; // the places clicked so far
  #steering = false;
  #dragged = false;
  #pointed = false;
  #onMove;

  constructor(onMove) {
    this.#onMove = onMove;
  }

  /**
   * With `playable` it takes a move. With `steering` the arrow keys walk the board, and do not reach the page;
   * if that is "keyboard", they do so only for someone who came to the board by the Tab key.
   */
  show(view, { flipped = false, playable = false, steering = playable } = {}) {
    if (view !== this.#view || !playable) this.#path = [];
    this.#view = view;
    this.#steering = steering;
    this.#moves = playable ? Object.entries(view.moves).map(([move, entry]) => ({ move, ...entry })) : [];
    const layout = JSON.stringify([view.style, view.places?.map(({ name }) => name) ?? view.text, flipped]);
    if (layout !== this.#layout) this.#build(view, flipped);
    this.#layout = layout;
    for (const place of view.places ?? []) this.#spots.get(place.name).place = place;
    const loose = this.#moves.filter(({ places }) => !places.length);
    if (loose.length && document.activeElement === this.element) queueMicrotask(() => this.#loose.firstChild?.focus());
    update(this.#loose, loose, () => loose.map(({ move, text }) => button(text, () => this.#onMove(move), { class: "primary" })));
    this.#paint();
  }

  #build(view, flipped) {
    this.#spots.clear();
    this.element.dataset.style = view.places ? view.style : "text";
    if (!view.places) return fill(this.element, h("pre", view.text), this.#loose);

    const { width, height } = view;
    const hasEdges = view.places.some(({ edge }) => edge);
    this.element.classList.toggle("has-edges", hasEdges);
    this.element.style.setProperty("--width", width);
    this.element.style.setProperty("--height", height);
    for (const place of view.places) {
      const [x, y] = flipped ? [width - 1 - place.x, height - 1 - place.y] : [place.x, place.y];
      // Between edges a cell is only ever looked at.
      const element = hasEdges && !place.edge ? h("div", { role: "img" }) : h("button", { type: "button", tabindex: -1 });
      element.classList.add(...(place.edge ? ["edge", place.edge] : ["cell", (place.x + place.y) % 2 ? "odd" : "even"]));
      element.dataset.place = place.name;
      Object.assign(element.style, { left: percent(x / width), top: percent(y / height) });
      this.#spots.set(place.name, { element, place, x, y });
    }
    const spots = [...this.#spots.values()];
    spots.sort((a, b) => !!a.place.edge - !!b.place.edge || a.y - b.y || a.x - b.x);
    this.#stops()[0].element.tabIndex = 0;
    this.#field = h("div.field", { role: "group", "aria-label": "Board" }, spots.map(({ element }) => element));
    if (this.#onMove) this.#listen();
    const labels = (side, names) => h(`div.labels.${side}`, { "aria-hidden": "true" }, (flipped ? [...names].reverse() : names).map((name) => h("span", name)));
    fill(this.element, h("div.frame", labels("beside", view.rows), this.#field, labels("under", view.columns)), this.#loose);
  }

  #stops() {
    return [...this.#spots.values()].filter(({ element }) => element.tagName === "BUTTON");
  }

  #following(path) {
    return this.#moves.filter(({ places }) => places.length && path.every((name, index) => places[index] === name));
  }

  #paint() {
    const seats = this.#view.seats;
    const onward = this.#following(this.#path);
    const next = new Set(onward.map(({ places }) => places[this.#path.length]));
    const starts = new Set(this.#moves.filter(({ places }) => places.length > 1).map(({ places }) => places[0]));
    for (const [name, { element, place }] of this.#spots) {
      const chosen = this.#path.includes(name);
      const hinted = next.has(name) && (this.#path.length > 0 || !starts.has(name));
      const flags = { chosen, hinted, movable: starts.has(name), last: place.last, drawn: place.drawn, taken: place.piece };
      for (const [flag, on] of Object.entries(flags)) element.classList.toggle(flag, Boolean(on));
      element.dataset.mark = place.mark ?? "";
      update(element, [place.piece], () => place.piece && drawPiece(place.piece, seats));
      const holds = place.piece ? namePiece(place.piece, seats) : place.drawn ? "drawn" : "empty";
      const called = this.#view.style === "rack" ? `column ${place.x + 1}, row ${this.#view.height - place.y}` : name;
      const notes = [MARKS[place.mark], place.last && "last move", chosen && "selected", hinted && "legal move"];
      element.setAttribute("aria-label", [called, holds, ...notes, !chosen && starts.has(name) && "can move"].filter(Boolean).join(", "));
    }
  }

  /** In a rack, any cell stands for the one in its column where a piece would land. */
  #target(name) {
    if (this.#view.style !== "rack") return name;
    const sameColumn = ({ places }) => this.#spots.get(places[0])?.x === this.#spots.get(name)?.x;
    return this.#moves.find(sameColumn)?.places[0];
  }

  #touch(name) {
    const again = this.#path.at(-1) === name;
    const tries = again ? [] : [[...this.#path, name], [name]];
    const path = tries.find((each) => this.#following(each).length) ?? [];
    const complete = this.#following(path).filter(({ places }) => places.length === path.length);
    this.#path = complete.length ? [] : path;
    this.#paint();
    if (complete.length === 1) this.#onMove(complete[0].move);
    else if (complete.length) this.#choose(complete);
  }

  #choose(moves) {
    const seats = this.#view.seats;
    dialog("Which move?", (close) => {
      const choice = ({ move, text, piece }) => {
        const play = () => {
          close();
          this.#onMove(move);
        };
        return button([piece && drawPiece(piece, seats), text], play, { "aria-label": piece && `${piece.shape}, ${text}` });
      };
      return h("div.choices", moves.map(choice));
    });
  }

  #listen() {
    const nameAt = (element) => element?.closest("[data-place]")?.dataset.place;
    const field = this.#field;
    field.addEventListener("click", (event) => {
      if (!this.#dragged && nameAt(event.target)) this.#touch(this.#target(nameAt(event.target)));
    });
    field.addEventListener("focusin", (event) => {
      for (const { element } of this.#stops()) element.tabIndex = element === event.target ? 0 : -1;
    });
    field.addEventListener("keydown", (event) => this.#key(event, nameAt(event.target)));
    field.addEventListener("keyup", (event) => event.key === "Tab" && (this.#pointed = false));
    field.addEventListener("pointerdown", (event) => {
      this.#pointed = true;
      if (event.button === 0 && event.target.closest(".movable")) this.#drag(event, nameAt(event.target), nameAt);
    });
    const aim = (name) => {
      for (const [each, { element }] of this.#spots) element.classList.toggle("aimed", each === name);
    };
    field.addEventListener("pointermove", (event) => event.pointerType === "mouse" && aim(this.#target(nameAt(event.target))));
    field.addEventListener("pointerleave", () => aim(null));
  }

  #key(event, name) {
    if (event.key === "Escape") this.#touch(this.#path.at(-1));
    if (!this.#steering || (this.#steering === "keyboard" && this.#pointed) || !(event.key in ARROWS)) return;
    event.preventDefault();
    event.stopPropagation();
    const [dx, dy] = ARROWS[event.key];
    const from = this.#spots.get(name);
    const ahead = ({ x, y }) => (x - from.x) * dx + (y - from.y) * dy;
    // Edges lie half a step apart and to the side, and each must be within reach.
    const cost = (spot) => ahead(spot) + 0.9 * Math.abs((spot.x - from.x) * dy + (spot.y - from.y) * dx);
    const options = this.#stops().filter((spot) => ahead(spot) > 0);
    options.sort((a, b) => cost(a) - cost(b))[0]?.element.focus();
  }

  #drag(down, origin, nameAt) {
    const piece = this.#spots.get(origin).element.querySelector(".piece");
    if (!piece) return;
    const done = new AbortController();
    const home = piece.getBoundingClientRect();
    const follow = ({ clientX, clientY }) => {
      if (!this.#dragged && Math.hypot(clientX - down.clientX, clientY - down.clientY) < DRAG_PX) return;
      this.#dragged = true;
      this.#path = [origin];
      this.#paint();
      piece.classList.add("lifted");
      piece.style.translate = `${clientX - home.left - home.width / 2}px ${clientY - home.top - home.height / 2}px`;
    };
    const drop = (event) => {
      done.abort();
      piece.classList.remove("lifted");
      piece.style.translate = "";
      const target = event.type === "pointerup" && nameAt(document.elementFromPoint(event.clientX, event.clientY));
      if (this.#dragged && target && target !== origin) this.#touch(target);
      setTimeout(() => (this.#dragged = false)); // after the click that follows the drop
    };
    addEventListener("pointermove", follow, { signal: done.signal });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, drop, { signal: done.signal });
  }
}
