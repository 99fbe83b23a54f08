// Makes a running match's sounds from a few tones each, and offers the button that turns them off.

import { recall, remember } from "../net/memory.js";
import { button, svg } from "../ui/dom.js";
import { LOW_CLOCK_MS } from "../ui/format.js";

// Each tone is [hertz, seconds until it begins, seconds that it lasts].
const SOUNDS = {
  move: [[330, 0, 0.07]],
  capture: [[247, 0, 0.06], [165, 0.04, 0.11]],
  roll: [[880, 0, 0.03], [740, 0.05, 0.03], [990, 0.1, 0.03]],
  takeback: [[392, 0, 0.08], [294, 0.08, 0.1]],
  offer: [[587, 0, 0.12], [784, 0.12, 0.18]],
  lowClock: [[1047, 0, 0.08], [1047, 0.16, 0.08]],
  win: [[523, 0.15, 0.15], [659, 0.27, 0.15], [784, 0.39, 0.35]],
  loss: [[392, 0.15, 0.2], [311, 0.33, 0.2], [262, 0.51, 0.4]],
  end: [[440, 0.15, 0.2], [440, 0.35, 0.3]],
};
const LOUDNESS = 0.2;
const SILENCE = 0.001; // a tone fades exponentially, and so cannot reach 0
const SPEAKER = "M2 7h3l5-4v14l-5-4H2z";
const WAVES = "M13 7a4 4 0 0 1 0 6M15 4a8 8 0 0 1 0 12";
const CROSS = "M13 7l5 6M18 7l-5 6";

let audio = null;

const isOn = () => recall("sound") !== false;

function play(name) {
  // A browser lets a page make no sound until it has been touched.
  if (!isOn() || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  if (audio.state === "suspended") audio.resume();
  for (const [frequency, delay, length] of SOUNDS[name]) {
    const start = audio.currentTime + delay;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(LOUDNESS, start).exponentialRampToValueAtTime(SILENCE, start + length);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}

function factsOf({ state, running, rewinds }) {
  const { ply, view, seat, draw_offers, takeback_offer } = state;
  const offers = [...draw_offers, takeback_offer?.by ?? seat].filter((by) => by !== seat).length;
  return { ply, running, rewinds, offers, pieces: view.places?.filter(({ piece }) => piece).length ?? 0 };
}

/** Names the sound of what has happened between two sets of facts, if anything has. */
function soundOf(before, now, { rolls, scores, seat, players }) {
  if (!before.running) return null;
  if (!now.running) return (players.length > 1 && { 1: "win", 0: "loss" }[scores?.[seat]]) || "end";
  if (now.rewinds !== before.rewinds) return "takeback";
  if (now.ply === before.ply) return now.offers > before.offers ? "offer" : null;
  if (rolls.has(now.ply - 1)) return "roll";
  return now.pieces < before.pieces ? "capture" : "move";
}

export class Sounds {
  #waves = svg("path", { fill: "none", stroke: "currentColor", "stroke-width": 1.6, "stroke-linecap": "round" });
  #icon = svg("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: SPEAKER }), this.#waves);
  button = button(this.#icon, () => this.#toggle(), { "aria-label": "Sound", title: "Sound" });
  #facts = null;
  #wasLow = false;

  /** Call it after each piece of news. */
  follow(match) {
    const facts = factsOf(match);
    const sound = this.#facts && soundOf(this.#facts, facts, match.state);
    this.#facts = facts;
    if (sound) play(sound);
    this.button.hidden = !match.running;
    this.#showButton();
  }

  /** Warns once each time that this player's clock falls low. One that starts low is no news. */
  followClock(match) {
    const { seat, time, ply } = match.state;
    if (seat === null || !time || (time.base_ms ?? time.move_ms) <= LOW_CLOCK_MS) return;
    const isLow = match.clocksAt(ply)[seat] < LOW_CLOCK_MS;
    if (isLow && !this.#wasLow) play("lowClock");
    this.#wasLow = isLow;
  }

  #toggle() {
    remember("sound", !isOn());
    this.#showButton();
    play("move");
  }

  #showButton() {
    this.button.setAttribute("aria-pressed", isOn());
    this.#waves.setAttribute("d", isOn() ? WAVES : CROSS);
  }
}
