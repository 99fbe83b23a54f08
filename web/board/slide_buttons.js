// Offers the four ways to slide tiles. Each button keeps its place, whichever of the moves are legal.

import { button, h } from "../ui/dom.js";

const WAYS = { left: "←", up: "↑", down: "↓", right: "→" };

export const isSlide = (move) => Object.hasOwn(WAYS, move);

export class SlideButtons {
  element = h("div.slide-buttons");
  #buttons = new Map(); // by move
  #legal = [];
  #onMove;

  constructor(onMove) {
    this.#onMove = onMove;
    for (const [way, arrow] of Object.entries(WAYS)) {
      this.#buttons.set(way, button(arrow, () => this.slide(way), { class: "primary", "aria-label": way }));
    }
    this.element.append(...this.#buttons.values());
  }

  /** A button that was truly disabled would lose the keyboard's place after every move. */
  show(legal) {
    this.#legal = legal;
    for (const [way, element] of this.#buttons) element.setAttribute("aria-disabled", !legal.includes(way));
  }

  slide(way) {
    if (this.#legal.includes(way)) return this.#onMove(way);
  }
}
