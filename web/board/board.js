// Draws any game's view, and turns clicks, drags and keys into its moves. It knows no rules.

import { button, closeDialogs, dialog, fill, h, update } from "../ui/dom.js";
import { probabilityText } from "../ui/format.js";
import { drawContents, sharedShapes } from "./contents.js";
import { drawDie } from "./dice.js";
import { dragPiece } from "./drag.js";
import { drawPiece } from "./pieces.js";
import { SlideButtons, isSlide } from "./slide_buttons.js";
import { Steps } from "./steps.js";
import { Surface, layoutKey, placesOf } from "./surface.js";
import { describePlace, nameOf } from "./words.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const placeAt = (element) => element?.closest("[data-place]")?.dataset.place;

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
  #prompt = h("div.step-prompt", { role: "status" }); // while a long move is half made
  #slides;
  #tray;
  #surface = null; // none while the view is a text
  #places = new Map(); // by name
  #layout = "";
  #view = null;
  #steps = new Steps();
  #last = []; // the places of the last move, where the view's own are not all
  #takesArrows = "never";
  #dragging = false;
  #cameByPointer = false;
  #onMove;

  constructor(onMove) {
    this.#onMove = onMove;
    this.#slides = new SlideButtons(onMove);
    this.#tray = h("div.tray", this.#dice, this.#slides.element, this.#moveButtons, this.#prompt);
    this.element.addEventListener("keydown", (event) => this.#onSlideKey(event), { capture: true });
  }

  /** `takesArrows` says when the arrow keys walk the board, and do not reach the page: "always", "never" or "after-tab". */
  show(view, { flipped = false, playable = false, takesArrows = "never", last = [] } = {}) {
    if (view !== this.#view || !playable) this.#steps.path = [];
    this.#view = view;
    this.#takesArrows = takesArrows;
    this.#last = last;
    this.#steps.moves = playable ? Object.entries(view.moves).map(([move, shown]) => ({ move, ...shown })) : [];
    this.#places = new Map(placesOf(view).map((place) => [place.name, place]));
    const layout = layoutKey(view, flipped);
    if (layout !== this.#layout) this.#build(view, flipped);
    this.#layout = layout;
    this.#showTray();
    this.#paint();
  }

  /** Under the board lie the dice, and buttons for the moves and outcomes that touch no place. */
  #showTray() {
    const { dice = [], style } = this.#view;
    update(this.#dice, dice, () => dice.map(drawDie));
    const { moves } = this.#steps;
    const slides = style === "tiles" ? moves.map(({ move }) => move).filter(isSlide) : [];
    this.#slides.show(slides);
    this.#slides.element.hidden = style !== "tiles" || this.#takesArrows === "never";
    const placeless = moves.filter(({ move, places }) => !places.length && !slides.includes(move));
    if (placeless.length && document.activeElement === this.element) queueMicrotask(() => this.#moveButtons.firstChild?.focus());
    if (slides.length && this.#takesArrows === "always" && document.activeElement.matches("body, main")) {
      this.element.focus({ preventScroll: true });
    }
    const moveButton = ({ move, text, probability }) => (probability === undefined
      ? button(text, () => this.#onMove(move), { class: "primary" })
      : button([text, h("small.dim", probabilityText(probability))], () => this.#onMove(move), { class: "outcome" }));
    update(this.#moveButtons, placeless, () => placeless.map(moveButton));
  }

  #build(view, flipped) {
    const hadFocus = this.#surface?.element.contains(document.activeElement);
    const focused = hadFocus && placeAt(document.activeElement);
    this.element.dataset.style = view.places ? view.style : "text";
    this.#surface = view.places ? new Surface(view, flipped) : null;
    this.#surface?.announceTo(this.element, view);
    if (this.#surface && this.#onMove) this.#listen(this.#surface.element);
    fill(this.element, this.#surface?.element ?? h("pre", view.text), this.#tray);
    if (hadFocus) (this.#surface?.cells.get(focused)?.element ?? this.element).focus({ preventScroll: true });
  }

  #paint() {
    const view = this.#view;
    const { path, next, moves } = this.#steps;
    const origins = new Set(moves.filter(({ places }) => places.length > 1).map(({ places }) => places[0]));
    const shared = sharedShapes([...this.#places.values()]);
    const carried = this.#places.get(path[0])?.piece ?? null;
    for (const [name, { element, inHand }] of this.#surface?.cells ?? []) {
      const place = this.#places.get(name);
      const chosen = path.includes(name);
      const movable = origins.has(name) && Boolean(place.piece);
      const hinted = next.has(name) && (path.length > 0 || !movable);
      const last = place.last || this.#last.includes(name);
      const flags = { chosen, hinted, movable, last, drawn: place.drawn, taken: place.piece };
      for (const [flag, on] of Object.entries(flags)) element.classList.toggle(flag, Boolean(on));
      element.dataset.mark = place.mark ?? "";
      element.dataset.square = place.square ?? "";
      const ghost = name === path.at(-1) && !place.piece && !place.edge ? carried : null;
      const key = [place.piece, place.under, place.square, place.label, shared.has(place.piece?.shape), ghost];
      update(element, key, () => drawContents(place, view, { shared, ghost }));
      element.setAttribute("aria-label", describePlace(place, view, { inHand, ...flags }));
      const through = (next.get(name) ?? []).map(({ text }) => text).join(", ");
      if (through && through !== nameOf(place, view, inHand)) element.setAttribute("aria-description", through);
      else element.removeAttribute("aria-description");
    }
    this.#showPrompt();
  }

  /** To pick up a piece needs no words. Any other step may look like a whole move, so the board says that it is not. */
  #showPrompt() {
    const { path, complete } = this.#steps;
    const isDue = path.length > 1 || complete.length > 0 || (path.length === 1 && !this.#places.get(path[0]).piece);
    const names = path.map((name) => nameOf(this.#places.get(name), this.#view, this.#surface.cells.get(name).inHand));
    const end = (keep) => {
      this.#surface.cells.get(path.at(-1)).element.focus({ preventScroll: true });
      const finished = this.#steps.finish();
      this.#play(keep ? finished : []);
    };
    update(this.#prompt, isDue && path, () => isDue && [
      h("span", `${names.join(", ")}: choose the next place`),
      complete.length > 0 && button("Stop here", () => end(true), { class: "primary" }),
      button("Cancel", () => end(false)),
    ]);
  }

  /** Gives the place that a pointer event means. In a rack, that is where a piece would land in the same column. */
  #placeMeant(event) {
    const name = placeAt(event.target);
    if (this.#view.style !== "rack" || this.#surface.cells.get(name)?.inHand) return name;
    return [...this.#steps.next.keys()].find((other) => this.#places.get(other).x === this.#places.get(name)?.x);
  }

  #select(name) {
    this.#play(name === undefined ? [] : this.#steps.choose(name));
  }

  /** Plays the move that the steps have finished, if there is one, and asks if there are several. */
  #play(finished) {
    this.#paint();
    if (finished.length === 1) this.#onMove(finished[0].move);
    else if (finished.length) dialog("Which move?", h("div.choices", finished.map((move) => this.#choiceButton(move))));
  }

  #choiceButton({ move, text, piece }) {
    const play = () => {
      closeDialogs();
      this.#onMove(move);
    };
    return button([piece && drawPiece(piece, this.#view.seats), text], play, { "aria-label": piece && `${piece.shape}, ${text}` });
  }

  #listen(surface) {
    surface.addEventListener("click", (event) => {
      if (!this.#dragging && placeAt(event.target)) this.#select(this.#placeMeant(event));
    });
    surface.addEventListener("keydown", (event) => this.#onKey(event));
    surface.addEventListener("keyup", (event) => {
      if (event.key === "Tab") this.#cameByPointer = false;
    });
    surface.addEventListener("pointerdown", (event) => {
      this.#cameByPointer = true;
      if (event.button === 0 && event.target.closest(".movable")) this.#drag(event);
    });
    surface.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse") this.#aimAt(this.#placeMeant(event));
    });
    surface.addEventListener("pointerleave", () => this.#aimAt(null));
  }

  #aimAt(aimed) {
    for (const [name, { element }] of this.#surface.cells) element.classList.toggle("aimed", name === aimed);
  }

  #onSlideKey(event) {
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
    if (this.#view.style !== "tiles" || this.#takesArrows !== "always" || !(event.key in ARROWS) || !isPlain) return;
    event.preventDefault();
    event.stopPropagation();
    this.#slides.slide(event.key.replace("Arrow", "").toLowerCase());
  }

  #onKey(event) {
    if (event.key === "Escape") {
      this.#steps.path = [];
      this.#paint();
    }
    const takesArrows = this.#takesArrows === "always" || (this.#takesArrows === "after-tab" && !this.#cameByPointer);
    if (!takesArrows || !(event.key in ARROWS)) return;
    event.preventDefault();
    event.stopPropagation();
    this.#surface.walk(placeAt(event.target), ARROWS[event.key]);
  }

  #drag(down) {
    const origin = placeAt(down.target);
    const onLift = () => {
      this.#dragging = true;
      this.#steps.path = this.#steps.along([origin]).length ? [origin] : [];
      this.#paint();
    };
    const onDrop = (element) => {
      const target = placeAt(element);
      if (target && target !== origin) this.#select(target);
      setTimeout(() => (this.#dragging = false)); // after the click that follows the drop
    };
    dragPiece(this.#surface.cells.get(origin).element.querySelector(".piece"), down, { onLift, onDrop });
  }
}
