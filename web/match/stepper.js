// Steps through a match or a variation by buttons, a slider, autoplay and the arrow keys, and turns its board.

import { button, fill, h, svg } from "../ui/dom.js";

const AUTOPLAY_MS = 700;
const ICONS = {
  "First move": "M5 4h2v12H5zM16 4v12l-8-6z",
  "Previous move": "M14 4v12l-9-6z",
  "Next move": "M6 4v12l9-6z",
  "Last move": "M13 4h2v12h-2zM4 4v12l8-6z",
  "Turn the board": "M6 2l4 5H7v10H5V7H2zM14 18l-4-5h3V3h2v10h3z",
};
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

function iconButton(label, action) {
  const icon = svg("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: ICONS[label] }));
  return button(icon, action, { "aria-label": label, title: label });
}

export class Stepper {
  turned = false; // whether the reader has turned the board round
  #slider = h("input", { type: "range", min: 0, "aria-label": "Move", oninput: ({ target }) => this.goTo(Number(target.value)) });
  #autoplayButton = button("Play", () => this.#setAutoplay(!this.#timer), { class: "autoplay", title: "Autoplay" });
  #turnButton;
  #ply = 0;
  #lastPly = 0;
  #timer = null;
  #onPly;

  /** `extra` is a further button for the end of the row. */
  constructor({ onPly, onTurn, extra, signal }) {
    this.#onPly = onPly;
    this.#turnButton = iconButton("Turn the board", () => {
      this.turned = !this.turned;
      onTurn();
    });
    this.element = h("div.stepper", this.#slider, h("div",
      iconButton("First move", () => this.goTo(0)),
      iconButton("Previous move", () => this.step(-1)),
      this.#autoplayButton,
      iconButton("Next move", () => this.step(1)),
      iconButton("Last move", () => this.goTo(this.#lastPly)),
      this.#turnButton,
      extra));

    addEventListener("keydown", (event) => {
      const meantElsewhere = event.target.closest?.("input, select, dialog") || event.altKey || event.ctrlKey || event.metaKey;
      if (meantElsewhere || !(event.key in KEY_STEPS)) return;
      event.preventDefault();
      this.step(KEY_STEPS[event.key]);
    }, { signal });
    signal.addEventListener("abort", () => this.#setAutoplay(false));
  }

  show({ state, running }, ply, view) {
    this.#ply = ply;
    this.#lastPly = state.ply;
    Object.assign(this.#slider, { max: state.ply, value: ply, hidden: running });
    this.#slider.setAttribute("aria-valuetext", `${ply} of ${state.ply}`);
    this.#autoplayButton.hidden = running;
    this.#turnButton.hidden = !view.flips;
  }

  /** Stops autoplay, and goes to the nearest ply that there is. */
  goTo(ply) {
    this.#setAutoplay(false);
    this.#onPly(Math.max(0, Math.min(this.#lastPly, ply)));
  }

  step(plies) {
    this.goTo(this.#ply + plies);
  }

  #setAutoplay(playing) {
    clearInterval(this.#timer);
    this.#timer = null;
    fill(this.#autoplayButton, playing ? "Pause" : "Play");
    if (!playing) return;
    if (this.#ply === this.#lastPly) this.#onPly(0);
    this.#timer = setInterval(() => {
      if (this.#ply + 1 < this.#lastPly) this.#onPly(this.#ply + 1);
      else this.goTo(this.#lastPly);
    }, AUTOPLAY_MS);
  }
}
