// The move list: a row for each round, and a column for each seat. A turn may hold several moves.

import { button, h, update } from "./dom.js";

export class Sheet {
  element = h("div.sheet", { role: "group", "aria-label": "Moves" });
  #onPick;

  constructor(onPick) {
    this.#onPick = onPick;
  }

  show({ written, movers, players }, ply) {
    update(this.element, written.length, () => {
      const rounds = [];
      written.forEach((text, index) => {
        if (index === 0 || players.length === 1 || movers[index] < movers[index - 1]) rounds.push(players.map(() => []));
        // One stop for the Tab key would do little here, and hundreds would be in the way; the arrow keys step.
        rounds.at(-1)[movers[index]].push(button(text, () => this.#onPick(index + 1), { "data-ply": index + 1, tabindex: -1 }));
      });
      if (!rounds.length) return h("p.dim", "No moves yet.");
      return h("ol", rounds.map((turns, index) => h("li", h("span.dim", String(index + 1)), turns.map((moves) => h("span", moves)))));
    });
    const current = this.element.querySelector(`[data-ply="${ply}"]`);
    const before = this.element.querySelector("[aria-current]");
    if (current === before) return;
    before?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "step");
    // Not scrollIntoView, which on a phone would scroll the board away.
    this.element.scrollTop = current ? current.offsetTop - this.element.clientHeight / 2 : 0;
  }
}
