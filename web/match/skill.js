// Chooses the house bots to play: by their skill, which starts at the one that the player's results suggest.

import { server, session } from "../net/session.js";
import { h } from "../ui/dom.js";

export const SKILLS = Array.from({ length: 30 }, (_, index) => index + 1);
const NOTES = { [SKILLS[0]]: "nearly random", [SKILLS.at(-1)]: "full strength" };

const afterMatches = new Map(); // by match, the skill that was suggested after it, or null while that is being asked

/** A bot takes only one seat of a match, so further seats go to the nearest skills, the weaker first. */
export function botsNear(skill, count) {
  const nearest = [...SKILLS].sort((a, b) => Math.abs(a - skill) - Math.abs(b - skill));
  return nearest.slice(0, count).map((each) => `house-skill-${each}`);
}

export class SkillChoice {
  #select = h("select", { name: "skill", onchange: () => (this.#isChosen = true) }, SKILLS.map((value) => h("option", { value })));
  #hint = h("span.dim");
  #isChosen = false; // whether the player has overruled the suggestion
  #asked = Promise.resolve();
  #game = null;
  element = h("label.skill", h("span", "Bot skill ", this.#hint), this.#select);

  constructor() {
    this.#label(null);
  }

  /** Waits for a suggestion that is on its way, so that a quick click meets the same bot as a slow one. */
  async value() {
    await this.#asked;
    return Number(this.#select.value);
  }

  suggestFor(game) {
    if (game === this.#game) return;
    [this.#game, this.#isChosen] = [game, false];
    const show = ({ skill, last_opponent }) => {
      if (game !== this.#game) return;
      this.#label(skill);
      this.#hint.textContent = last_opponent ? `your results suggest ${skill}` : `try ${skill} first`;
      if (!this.#isChosen) this.#select.value = skill;
    };
    this.#asked = server.ask("suggest", { game }).then(show, () => {}); // without one, the choice still works
  }

  #label(suggested) {
    SKILLS.forEach((skill, index) => {
      const note = skill === suggested ? "suggested" : NOTES[skill];
      this.#select.options[index].textContent = `${skill} of ${SKILLS.length}${note ? `, ${note}` : ""}`;
    });
  }
}

/** Gives the skill to meet after a finished match, or null. The session has a "change" once that is known. */
export function skillAfter({ match, game }) {
  if (!afterMatches.has(match)) {
    afterMatches.set(match, null);
    const keep = ({ skill }) => {
      afterMatches.set(match, skill);
      session.emit("change");
    };
    server.ask("suggest", { game }).then(keep, () => {});
  }
  return afterMatches.get(match);
}
