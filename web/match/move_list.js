// The move list: a row for each round, and a column for each seat. A turn may hold several moves.

import { button, h, update } from "../ui/dom.js";

/** Comments on a game of chess name its moves by number, and a FEN says where those begin. */
const firstRound = ({ game, start }) => (game === "chess" && Number(start?.split(" ")[5])) || 1;

export class Sheet {
  element = h("div.sheet", { role: "group", "aria-label": "Moves" });
  #onPick;

  constructor(onPick) {
    this.#onPick = onPick;
  }

  /** `marks` and `comments` go by ply. The moves from `fork` on were not played in the match. */
  show(state, ply, { marks = [], comments = [], fork = Infinity } = {}) {
    const { written, movers, players } = state;
    update(this.element, [written, movers, marks.length, comments.length, fork], () => {
      const rounds = [];
      written.forEach((text, index) => {
        if (index === 0 || players.length === 1 || movers[index] < movers[index - 1]) rounds.push({ turns: players.map(() => []), remarks: [] });
        const { turns, remarks } = rounds.at(-1);
        const [mark, comment] = index < fork ? [marks[index], comments[index]] : [];
        const label = mark && `${text}, ${mark.verdict}`;
        // One stop for the Tab key would do little here, and hundreds would be in the way; the arrow keys step.
        const attributes = { "data-ply": index + 1, tabindex: -1, class: index < fork ? (mark?.verdict ?? "played") : "aside", "aria-label": label, title: label };
        turns[movers[index]].push(button(text + (mark?.sign ?? ""), () => this.#onPick(index + 1), attributes));
        if (comment) remarks.push(h("p.remark", h("b", text), " ", h("bdi", comment)));
      });
      if (!rounds.length) return h("p.dim", "No moves yet.");
      return h("ol", rounds.map(({ turns, remarks }, index) => h("li", h("span.dim", String(firstRound(state) + index)), turns.map((moves) => h("span", moves)), remarks)));
    });
    const current = this.element.querySelector(`[data-ply="${ply}"]`);
    const before = this.element.querySelector("[aria-current]");
    if (current === before) return;
    before?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "step");
    // Not scrollIntoView, which on a phone would scroll the board away.
    this.element.scrollTop = current ? current.offsetTop - this.element.clientHeight / 3 : 0;
  }
}
