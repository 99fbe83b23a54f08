// Lists the moves, with a row for each round and a column for each seat. A turn may hold several moves, and rolls.

import { button, h, update } from "../ui/dom.js";

/** Comments on a game of chess name its moves by number, and a FEN says where those begin. */
const firstRound = ({ game, start }) => (game === "chess" && Number(start?.split(" ")[5])) || 1;

export const emptyMoveList = () => h("div.move-list", { role: "group", "aria-label": "Moves" });

/** `marks` and `comments` are the match's, by ply. The moves from `fork` on were not played in it. */
export function showMoves(list, state, ply, { onPly, marks = [], comments = [], fork = Infinity }) {
  const key = [state.written, state.movers, state.rolls.size, marks.length, comments.length, fork];
  update(list, key, () => rounds(state, { onPly, marks: marks.slice(0, fork), comments: comments.slice(0, fork), fork }));
  const current = list.querySelector(`[data-ply="${ply}"]`);
  const previous = list.querySelector("[aria-current]");
  if (current === previous) return;
  previous?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "step");
  // On a phone, scrollIntoView would scroll the board away.
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 3 : 0;
}

function rounds(state, { onPly, marks, comments, fork }) {
  const { written, movers, rolls, players } = state;
  const rows = [];
  let turns;
  written.forEach((text, index) => {
    const isRoll = rolls.has(index);
    if (index === 0 || (players.length === 1 && !isRoll) || movers[index] < movers[index - 1]) {
      turns = players.map(() => h("span"));
      rows.push(h("li", h("span.dim", firstRound(state) + rows.length), turns));
    }
    const mark = marks[index];
    const label = isRoll ? `rolled ${text}` : mark && `${text}, ${mark.verdict}`;
    const style = index < fork ? mark?.verdict : "in-variation";
    // Hundreds of stops for the Tab key would be in the way, and the arrow keys step through the moves.
    const attributes = { "data-ply": index + 1, tabindex: -1, class: style, "aria-label": label, title: label };
    const element = button([text, mark?.sign], () => onPly(index + 1), attributes);
    element.classList.toggle("roll", isRoll);
    turns[movers[index]].append(element);
    if (comments[index]) rows.at(-1).append(h("p.comment", h("b", text), " ", h("bdi", comments[index])));
  });
  return rows.length ? h("ol", rows) : h("p.dim", "No moves yet.");
}
