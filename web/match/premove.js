// Holds the move that a player chooses while waiting. The page knows no rules, so until the turn comes it is only the
// places that were clicked, or the text that was typed. Then it is played if exactly one legal move fits it.

import { findMove } from "./move_input.js";

const placeAt = (element) => element?.closest("[data-place]")?.dataset.place;

export class Premove {
  #path = []; // its first place and, for a piece that moves, its last
  #typed = null;
  #awaitsTarget = false;
  #lengths = new Set(); // how many places the moves of this match have had
  #pressed = null; // the place where a drag may have begun
  #getState;
  #onChange;

  /** It listens to the board's element. `getState` gives the match's state while a premove may be chosen, and else null. */
  constructor(board, { getState, onChange, signal }) {
    this.#getState = getState;
    this.#onChange = onChange;
    // Capturing, since the click that plays a move must be seen before the turn passes.
    const on = (type, listener) => board.addEventListener(type, (event) => getState() && listener(event), { capture: true, signal });
    on("click", ({ target, detail }) => detail < 2 && this.#choose(placeAt(target))); // a double click means one move
    on("pointerdown", ({ target, button }) => (this.#pressed = button === 0 && this.#isMovable(placeAt(target)) ? placeAt(target) : null));
    // A drag counts even if the turn has come since it began.
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => this.#drop(event), { signal });
    on("contextmenu", (event) => this.words && (event.preventDefault(), this.cancel()));
    addEventListener("keydown", ({ key }) => key === "Escape" && this.cancel(), { signal });
  }

  get places() {
    return this.#path;
  }

  /** Gives the place of a piece that has been chosen and has no target yet, or null. */
  get origin() {
    return this.#awaitsTarget ? this.#path[0] : null;
  }

  /** Says what has been chosen so far, or is empty. */
  get words() {
    const view = this.#getState()?.view;
    if (!view || (this.#typed === null && !this.#path.length)) return "";
    const places = this.#path.map((name) => view.places.find((place) => place.name === name) ?? { name });
    const names = places.map(({ name, label, x }) => (view.style === "rack" ? `column ${x + 1}` : label || name));
    return this.#awaitsTarget ? `Premove from ${names[0]}: choose where to.` : `Premove: ${this.#typed ?? names.join(" to ")}.`;
  }

  /** Learns from a view whether this game's moves take one place or several. */
  study({ moves }) {
    for (const { places } of Object.values(moves)) this.#lengths.add(places.length);
  }

  type(text) {
    this.clear();
    this.#typed = text.trim() || null;
    this.#onChange();
  }

  /** Gives the one legal move of `view` that fits, or null. Either way the premove is spent. */
  take(view) {
    const [typed, path] = [this.#typed, this.#awaitsTarget ? [] : this.#path];
    this.clear();
    if (typed !== null) return findMove(view.moves, typed);
    if (!path.length) return null;
    const key = (name) => (view.style === "rack" ? view.places.find((place) => place.name === name).x : name);
    const ends = (places) => JSON.stringify((places.length > 1 ? [places[0], places.at(-1)] : places).map(key));
    const fitting = Object.keys(view.moves).filter((move) => ends(view.moves[move].places) === ends(path));
    return fitting.length === 1 ? fitting[0] : null;
  }

  clear() {
    [this.#path, this.#typed, this.#awaitsTarget] = [[], null, false];
  }

  cancel() {
    this.clear();
    this.#onChange();
  }

  #isMovable(name) {
    const { view, seat } = this.#getState();
    return view.places.find((place) => place.name === name)?.piece?.seat === seat && Math.max(...this.#lengths) > 1;
  }

  /** A target may hold one's own piece, as when a capture is to be answered. To choose a place again lets go. */
  #choose(name) {
    if (!this.#getState().view.places?.some((place) => place.name === name)) return;
    const [path, awaitsTarget] = [this.#path, this.#awaitsTarget];
    this.clear();
    if (path.includes(name)) this.#path = [];
    else if (awaitsTarget) this.#path = [...path, name];
    else if (this.#isMovable(name)) [this.#path, this.#awaitsTarget] = [[name], true];
    else if (this.#lengths.has(1)) this.#path = [name];
    this.#onChange();
  }

  #drop({ type, clientX, clientY }) {
    const origin = this.#pressed;
    this.#pressed = null;
    const target = origin && type === "pointerup" && placeAt(document.elementFromPoint(clientX, clientY));
    if (!target || target === origin) return;
    this.clear();
    this.#path = [origin, target];
    this.#onChange();
  }
}
