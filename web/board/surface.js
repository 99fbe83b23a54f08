// Builds the elements of a board: one for each place, with the labels, the backdrop and the hands around them.

import { h } from "../ui/dom.js";
import { drawBackdrop, goalsSeen } from "./backdrop.js";
import { Geometry, hasWalls } from "./geometry.js";
import { seatMark } from "./pieces.js";
import { nameGoals } from "./words.js";

const HAND_HEIGHT = 0.09; // as a share of the board's width
// Edges lie half a step apart and to the side. To reach each by the arrow keys, a step aside must cost less than one ahead.
const SIDEWAYS_COST = 0.9;

export const placesOf = ({ places = [], hands = [] }) => [...places, ...hands.flat()];

/** Gives a text that stays the same for as long as a view needs no new `Surface`. */
export function layoutKey(view, flipped) {
  if (!view.places) return JSON.stringify([view.text]);
  const places = placesOf(view).map(({ name, x, y, square }) => [name, x, y, view.grid && square]);
  return JSON.stringify([view.style, view.grid, view.lines, view.goals, view.columns, places, hasWalls(view), flipped]);
}

const placeButton = () => h("button", { type: "button", tabindex: -1 });

export class Surface {
  element;
  cells = new Map(); // by the place's name: { element, x, y, inHand }, with x and y as the arrow keys see them
  #geometry;
  #edges; // "boxes", "walls" or ""

  constructor(view, flipped) {
    this.#geometry = new Geometry(view, flipped);
    this.#edges = hasWalls(view) ? "walls" : view.places.some(({ edge }) => edge) ? "boxes" : "";
    const frame = h("div.frame", this.#labels(view), drawBackdrop(view, this.#geometry), this.#grid(view));
    const hands = (view.hands ?? []).map((_, seat) => this.#hand(view, seat));
    const near = hands.splice(Number(flipped), 1);
    this.element = h("div.surface", hands, frame, near);
    this.#buttons()[0].element.tabIndex = 0;
    this.element.addEventListener("focusin", ({ target }) => {
      for (const { element } of this.#buttons()) element.tabIndex = element === target ? 0 : -1;
    });
  }

  /** Tells the element round it what kind of board this is, and how large, so that the page can make it fit. */
  announceTo(board, { grid = "square", hands = [] }) {
    const { width, height } = this.#geometry;
    board.dataset.grid = grid;
    board.classList.toggle("has-edges", this.#edges === "boxes");
    board.classList.toggle("has-walls", this.#edges === "walls");
    board.style.setProperty("--width", width);
    board.style.setProperty("--height", height + hands.length * HAND_HEIGHT * width);
  }

  /** Moves the keyboard's place from a cell to the nearest in a direction. */
  walk(name, [dx, dy]) {
    const from = this.cells.get(name);
    const ahead = ({ x, y }) => (x - from.x) * dx + (y - from.y) * dy;
    const aside = ({ x, y }) => Math.abs((x - from.x) * dy + (y - from.y) * dx);
    // Points may lie anywhere, so one that is straight ahead goes before a nearer one that is more aside than ahead.
    const cost = (cell) => ahead(cell) + SIDEWAYS_COST * aside(cell) + (from.isPoint && aside(cell) >= ahead(cell) ? 100 : 0);
    const [nearest] = this.#buttons().filter((cell) => ahead(cell) > 0).sort((a, b) => cost(a) - cost(b));
    nearest?.element.focus();
  }

  #buttons() {
    return [...this.cells.values()].filter(({ element }) => element.tagName === "BUTTON");
  }

  #grid(view) {
    const geometry = this.#geometry;
    const placed = view.places.map((place) => {
      const { x, y } = geometry.seen(place);
      // A box is only ever looked at.
      const element = this.#edges === "boxes" && !place.edge ? h("div", { role: "img" }) : placeButton();
      if (place.edge) element.classList.add("edge", place.edge);
      else element.classList.add("cell", (place.x + place.y) % 2 ? "odd" : "even");
      Object.assign(element.style, geometry.offsets(geometry.middle({ x, y }).map((length) => length - 0.5)));
      this.#add(place.name, { element, x: view.grid === "hex" ? x - y / 2 : x, y, isPoint: view.grid === "points" });
      return { element, x, y, layer: place.edge ? 1 : 0 }; // edges are drawn over cells
    });
    placed.sort((a, b) => a.layer - b.layer || a.y - b.y || a.x - b.x);
    const name = [view.grid === "hex" ? "Board of hexagons" : "Board", ...nameGoals(goalsSeen(view, geometry), view.seats)];
    const grid = h("div.grid", { role: "group", "aria-label": name.join(". ") }, placed.map(({ element }) => element));
    grid.style.setProperty("--height", geometry.height); // without the hands
    return grid;
  }

  #hand({ hands, seats, height }, seat) {
    const isNear = seat === Number(this.#geometry.flipped);
    const cells = hands[seat].map(({ name }, x) => {
      const element = placeButton();
      element.classList.add("cell");
      this.#add(name, { element, x, y: isNear ? height : seat - hands.length, inHand: true });
      return element;
    });
    const caption = h("span.dim", { "aria-hidden": "true" }, hands.length > 2 && seatMark(seats, seat), "In hand");
    return h("div.hand", { role: "group", "aria-label": `${seats[seat]}'s hand` }, cells, caption);
  }

  #add(name, cell) {
    cell.element.dataset.place = name;
    this.cells.set(name, cell);
  }

  #labels({ grid, columns, rows }) {
    if (grid === "hex") return []; // they slant, so the backdrop has them
    if (this.#edges === "walls") { // the labels are the corners', and the last of each has no cell
      columns = columns.slice(0, -1);
      rows = rows.filter((label) => Number(label) < rows.length);
    }
    const strip = (selector, labels) =>
      h(selector, { "aria-hidden": "true" }, this.#geometry.inOrder(labels).map((label) => h("span", label)));
    return [strip("div.labels.beside", rows), strip("div.labels.under", columns)];
  }
}
