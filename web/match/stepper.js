// The controls that move through a match: buttons, a slider, autoplay and the arrow keys.

import { button, fill, h, svg } from "../ui/dom.js";

const AUTOPLAY_MS = 700;
const ICONS = {
  first: "M5 4h2v12H5zM16 4v12l-8-6z",
  back: "M14 4v12l-9-6z",
  forward: "M6 4v12l9-6z",
  last: "M13 4h2v12h-2zM4 4v12l8-6z",
  flip: "M6 2l4 5H7v10H5V7H2zM14 18l-4-5h3V3h2v10h3z",
};
const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export class Stepper {
  #ply = 0;
  #last = 0;
  #timer = null;
  #onPick;

  constructor(onPick, onFlip, signal) {
    this.#onPick = onPick;
    const icon = (name, label, action) =>
      button(svg("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: ICONS[name] })), action, { "aria-label": label, title: label });
    this.slider = h("input", { type: "range", min: 0, "aria-label": "Move", oninput: () => this.pick(Number(this.slider.value)) });
    this.autoplay = button("Play", () => this.#setPlaying(!this.#timer), { class: "autoplay", title: "Autoplay" });
    this.flip = icon("flip", "Turn the board", onFlip);
    this.element = h("div.stepper", this.slider, h("div",
      icon("first", "First move", () => this.pick(0)),
      icon("back", "Previous move", () => this.pick(this.#ply - 1)),
      this.autoplay,
      icon("forward", "Next move", () => this.pick(this.#ply + 1)),
      icon("last", "Last move", () => this.pick(this.#last)),
      this.flip));

    addEventListener("keydown", (event) => {
      const elsewhere = event.target.closest?.("input, select, dialog") || event.altKey || event.ctrlKey || event.metaKey;
      if (elsewhere || !(event.key in KEYS)) return;
      event.preventDefault();
      this.pick(this.#ply + KEYS[event.key]);
    }, { signal });
    signal.addEventListener("abort", () => this.#setPlaying(false));
  }

  show(ply, last, { running, flips }) {
    this.#ply = ply;
    this.#last = last;
    Object.assign(this.slider, { max: last, value: ply, hidden: running });
    this.slider.setAttribute("aria-valuetext", `${ply} of ${last}`);
    this.autoplay.hidden = running;
    this.flip.hidden = !flips;
  }

  pick(ply) {
    this.#setPlaying(false);
    this.#onPick(Math.max(0, Math.min(this.#last, ply)));
  }

  #setPlaying(playing) {
    clearInterval(this.#timer);
    this.#timer = null;
    fill(this.autoplay, playing ? "Pause" : "Play");
    if (!playing) return;
    if (this.#ply === this.#last) this.#onPick(0);
    this.#timer = setInterval(() => (this.#ply + 1 >= this.#last ? this.pick(this.#last) : this.#onPick(this.#ply + 1)), AUTOPLAY_MS);
  }
}
