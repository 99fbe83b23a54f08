// Draws any game's view, and turns clicks, drags and keys into its moves. It knows no rules.

import { button, closeDialogs, dialog, fill, h, update } from "../ui/dom.js";
import { probabilityText } from "../ui/format.js";
import { drawDie } from "./dice.js";
import { drawPiece, drawStar, namePiece } from "./pieces.js";
import { SlideButtons, isSlide } from "./slide_buttons.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MARKS = { win: "winning line", check: "in check" };
const SQUARES = { gap: "off the board", star: "star" };
const DRAG_PX = 5;
// Edges lie half a step apart and to the side. To reach each by the arrow keys, a step aside must cost less than one ahead.
const SIDEWAYS_COST = 0.9;

const placeAt = (element) => element?.closest("[data-place]")?.dataset.place;

/** Says what a place's text is written on. A seat's text off the board is the count of a pile of its pieces. */
function groundOf({ square, piece }, style) {
  if (square === "gap") return piece.seat === null ? null : "pile";
  return style === "tiles" ? "tile" : null;
}

/** Makes a board that is only a picture. */
export function stillBoard(view) {
  const board = new Board(null);
  board.show(view);
  board.element.inert = true;
  return board.element;
}

export class Board {
  element = h("div.board", { tabindex: -1 }); // holds the keyboard's place while it has no buttons
  #moveButtons = h("div.move-buttons"); // for the moves that touch no place, such as a pass
  #dice = h("div.dice");
  #slides;
  #tray;
  #cells = new Map(); // by the place's name: { element, place, x, y }, with x and y as seen
  #layout = "";
  #view = null;
  #moves = []; // those that may be played now
  #path = []; // the places clicked so far
  #last = []; // the places of the last move, where the view's own are not all
  #takesArrows = "never";
  #dragging = false;
  #cameByPointer = false;
  #onMove;

  constructor(onMove) {
    this.#onMove = onMove;
    this.#slides = new SlideButtons(onMove);
    this.#tray = h("div.tray", this.#dice, this.#slides.element, this.#moveButtons);
    this.element.addEventListener("keydown", (event) => this.#onSlideKey(event), { capture: true });
  }

  /** `takesArrows` says when the arrow keys walk the board, and do not reach the page: "always", "never" or "after-tab". */
  show(view, { flipped = false, playable = false, takesArrows = "never", last = [] } = {}) {
    if (view !== this.#view || !playable) this.#path = [];
    this.#view = view;
    this.#takesArrows = takesArrows;
    this.#last = last;
    this.#moves = playable ? Object.entries(view.moves).map(([move, shown]) => ({ move, ...shown })) : [];
    const layout = JSON.stringify([view.style, view.places?.map(({ name }) => name) ?? view.text, flipped]);
    if (layout !== this.#layout) this.#build(view, flipped);
    this.#layout = layout;
    for (const place of view.places ?? []) this.#cells.get(place.name).place = place;
    this.#showTray();
    this.#paint();
  }

  /** Under the board lie the dice, and buttons for the moves and outcomes that touch no place. */
  #showTray() {
    const { dice = [], style } = this.#view;
    update(this.#dice, dice, () => dice.map(drawDie));
    const slides = style === "tiles" ? this.#moves.map(({ move }) => move).filter(isSlide) : [];
    this.#slides.show(slides);
    this.#slides.element.hidden = style !== "tiles" || this.#takesArrows === "never";
    const placeless = this.#moves.filter(({ move, places }) => !places.length && !slides.includes(move));
    if (placeless.length && document.activeElement === this.element) queueMicrotask(() => this.#moveButtons.firstChild?.focus());
    if (slides.length && this.#takesArrows === "always" && document.activeElement.matches("body, main")) {
      this.element.focus({ preventScroll: true });
    }
    const moveButton = ({ move, text, probability }) => (probability === undefined
      ? button(text, () => this.#onMove(move), { class: "primary" })
      : button([text, h("small.dim", probabilityText(probability))], () => this.#onMove(move), { class: "outcome" }));
    update(this.#moveButtons, placeless, () => placeless.map(moveButton));
  }

  #build({ places, style, text, width, height, rows, columns }, flipped) {
    this.#cells.clear();
    this.element.dataset.style = places ? style : "text";
    if (!places) return fill(this.element, h("pre", text), this.#tray);

    const hasEdges = places.some(({ edge }) => edge);
    this.element.classList.toggle("has-edges", hasEdges);
    this.element.style.setProperty("--width", width);
    this.element.style.setProperty("--height", height);
    for (const place of places) {
      const [x, y] = flipped ? [width - 1 - place.x, height - 1 - place.y] : [place.x, place.y];
      // Between edges a cell is only ever looked at.
      const element = hasEdges && !place.edge ? h("div", { role: "img" }) : h("button", { type: "button", tabindex: -1 });
      if (place.edge) element.classList.add("edge", place.edge);
      else element.classList.add("cell", (place.x + place.y) % 2 ? "odd" : "even");
      element.dataset.place = place.name;
      Object.assign(element.style, { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });
      this.#cells.set(place.name, { element, place, x, y });
    }
    this.#focusable()[0].element.tabIndex = 0;
    const layer = ({ place }) => (place.edge ? 1 : 0); // edges are drawn over cells
    const inOrder = [...this.#cells.values()].sort((a, b) => layer(a) - layer(b) || a.y - b.y || a.x - b.x);
    const grid = h("div.grid", { role: "group", "aria-label": "Board" }, inOrder.map(({ element }) => element));
    if (this.#onMove) this.#listen(grid);
    const labels = (selector, names) =>
      h(selector, { "aria-hidden": "true" }, (flipped ? [...names].reverse() : names).map((name) => h("span", name)));
    fill(this.element, h("div.frame", labels("div.labels.beside", rows), grid, labels("div.labels.under", columns)), this.#tray);
  }

  #focusable() {
    return [...this.#cells.values()].filter(({ element }) => element.tagName === "BUTTON");
  }

  #movesBeginning(path) {
    return this.#moves.filter(({ places }) => places.length && path.every((name, index) => places[index] === name));
  }

  #paint() {
    const { seats, style, height } = this.#view;
    const next = new Set(this.#movesBeginning(this.#path).map(({ places }) => places[this.#path.length]));
    const origins = new Set(this.#moves.filter(({ places }) => places.length > 1).map(({ places }) => places[0]));
    for (const [name, { element, place }] of this.#cells) {
      const chosen = this.#path.includes(name);
      const movable = origins.has(name);
      const hinted = next.has(name) && (this.#path.length > 0 || !movable);
      const last = place.last || this.#last.includes(name);
      const flags = { chosen, hinted, movable, last, drawn: place.drawn, taken: place.piece };
      for (const [flag, on] of Object.entries(flags)) element.classList.toggle(flag, Boolean(on));
      element.dataset.mark = place.mark ?? "";
      element.dataset.square = place.square ?? "";
      update(element, [place.piece, place.square], () => [
        place.square === "star" && drawStar(),
        place.piece && drawPiece(place.piece, seats, groundOf(place, style)),
      ]);
      const where = style === "rack" ? `column ${place.x + 1}, row ${height - place.y}` : name;
      const bare = place.drawn ? "drawn" : "empty";
      const notes = [last && "last move", chosen && "selected", hinted && "legal move", movable && !chosen && "can move"];
      const words = [where, SQUARES[place.square], place.piece ? namePiece(place.piece, seats) : bare, MARKS[place.mark], ...notes];
      element.setAttribute("aria-label", words.filter(Boolean).join(", "));
    }
  }

  /** Gives the place that a pointer event means. In a rack, that is where a piece would land in the same column. */
  #placeMeant(event) {
    const name = placeAt(event.target);
    if (this.#view.style !== "rack") return name;
    return this.#moves.find(({ places }) => this.#cells.get(places[0])?.x === this.#cells.get(name)?.x)?.places[0];
  }

  /** Adds a place to the path, or else begins a new path with it. To select the last place again lets go. */
  #select(name) {
    const candidates = this.#path.at(-1) === name ? [] : [[...this.#path, name], [name]];
    const path = candidates.find((candidate) => this.#movesBeginning(candidate).length) ?? [];
    const complete = this.#movesBeginning(path).filter(({ places }) => places.length === path.length);
    this.#path = complete.length ? [] : path;
    this.#paint();
    if (complete.length === 1) this.#onMove(complete[0].move);
    else if (complete.length) dialog("Which move?", h("div.choices", complete.map((move) => this.#choiceButton(move))));
  }

  #choiceButton({ move, text, piece }) {
    const play = () => {
      closeDialogs();
      this.#onMove(move);
    };
    return button([piece && drawPiece(piece, this.#view.seats), text], play, { "aria-label": piece && `${piece.shape}, ${text}` });
  }

  #listen(grid) {
    grid.addEventListener("click", (event) => {
      if (!this.#dragging && placeAt(event.target)) this.#select(this.#placeMeant(event));
    });
    grid.addEventListener("focusin", (event) => {
      for (const { element } of this.#focusable()) element.tabIndex = element === event.target ? 0 : -1;
    });
    grid.addEventListener("keydown", (event) => this.#onKey(event));
    grid.addEventListener("keyup", (event) => {
      if (event.key === "Tab") this.#cameByPointer = false;
    });
    grid.addEventListener("pointerdown", (event) => {
      this.#cameByPointer = true;
      if (event.button === 0 && event.target.closest(".movable")) this.#drag(event);
    });
    grid.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse") this.#aimAt(this.#placeMeant(event));
    });
    grid.addEventListener("pointerleave", () => this.#aimAt(null));
  }

  #aimAt(aimed) {
    for (const [name, { element }] of this.#cells) element.classList.toggle("aimed", name === aimed);
  }

  #onSlideKey(event) {
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
    if (this.#view.style !== "tiles" || this.#takesArrows !== "always" || !(event.key in ARROWS) || !isPlain) return;
    event.preventDefault();
    event.stopPropagation();
    this.#slides.slide(event.key.replace("Arrow", "").toLowerCase());
  }

  #onKey(event) {
    if (event.key === "Escape") this.#select(this.#path.at(-1));
    const takesArrows = this.#takesArrows === "always" || (this.#takesArrows === "after-tab" && !this.#cameByPointer);
    if (!takesArrows || !(event.key in ARROWS)) return;
    event.preventDefault();
    event.stopPropagation();
    const [dx, dy] = ARROWS[event.key];
    const from = this.#cells.get(placeAt(event.target));
    const ahead = ({ x, y }) => (x - from.x) * dx + (y - from.y) * dy;
    const aside = ({ x, y }) => Math.abs((x - from.x) * dy + (y - from.y) * dx);
    const cost = (cell) => ahead(cell) + SIDEWAYS_COST * aside(cell);
    const [nearest] = this.#focusable().filter((cell) => ahead(cell) > 0).sort((a, b) => cost(a) - cost(b));
    nearest?.element.focus();
  }

  #drag(down) {
    const origin = placeAt(down.target);
    const piece = this.#cells.get(origin).element.querySelector(".piece");
    if (!piece) return;
    const done = new AbortController();
    const home = piece.getBoundingClientRect();
    const follow = ({ clientX, clientY }) => {
      if (!this.#dragging && Math.hypot(clientX - down.clientX, clientY - down.clientY) < DRAG_PX) return;
      this.#dragging = true;
      this.#path = [origin];
      this.#paint();
      piece.classList.add("lifted");
      piece.style.translate = `${clientX - home.left - home.width / 2}px ${clientY - home.top - home.height / 2}px`;
    };
    const drop = (event) => {
      done.abort();
      piece.classList.remove("lifted");
      piece.style.translate = "";
      const target = event.type === "pointerup" && placeAt(document.elementFromPoint(event.clientX, event.clientY));
      if (this.#dragging && target && target !== origin) this.#select(target);
      setTimeout(() => (this.#dragging = false)); // after the click that follows the drop
    };
    addEventListener("pointermove", follow, { signal: done.signal });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, drop, { signal: done.signal });
  }
}
