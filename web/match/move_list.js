// Lists the moves, with a row for each round and a column for each seat. A turn may hold several moves, and rolls.

import { button, h, update } from "../ui/dom.js";

/** Comments on a game of chess name its moves by number, and a FEN says where those begin. */
export const firstRound = ({ game, start }) => (game === "chess" && Number(start?.split(" ")[5])) || 1;

export const beginsRound = ({ movers, rolls, players }, index) =>
  index === 0 || (players.length === 1 && !rolls.has(index)) || movers[index] < movers[index - 1];

const listed = new WeakMap(); // for each list, what it shows

export const emptyMoveList = () => h("div.move-list", { role: "group", "aria-label": "Moves" });

/** `marks` and `comments` are the match's, by ply. The moves from `fork` on were not played in it. */
export function showMoves(list, state, ply, { onPly, marks = [], comments = [], fork = Infinity }) {
  const { written, movers, rolls } = state;
  const entries = written.map((text, index) => `${movers[index]} ${rolls.has(index)} ${text}`);
  const context = [marks.length, comments.length, fork].join();
  const old = listed.get(list) ?? { entries: [], version: 0 };
  const notes = { onPly, marks: marks.slice(0, fork), comments: comments.slice(0, fork), fork };
  const extend = (rows, first) => {
    for (let index = first; index < entries.length; index++) addPly(rows, state, index, notes);
    return rows;
  };
  // A match may have thousands of plies, so the list is built anew only if it has not merely grown.
  const hasGrown = old.context === context && old.entries.length > 0 && old.entries.every((entry, index) => entry === entries[index]);
  if (hasGrown) extend(list.firstChild, old.entries.length);
  else update(list, old.version, () => (entries.length ? extend(h("ol"), 0) : h("p.dim", "No moves yet.")));
  listed.set(list, { context, entries, version: old.version + 1 });
  const current = list.querySelector(`[data-ply="${ply}"]`);
  const previous = list.querySelector("[aria-current]");
  if (current === previous) return;
  previous?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "step");
  // On a phone, scrollIntoView would scroll the board away.
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 3 : 0;
}

function addPly(rows, state, index, { onPly, marks, comments, fork }) {
  const { written, movers, rolls, players } = state;
  const [text, isRoll, mark] = [written[index], rolls.has(index), marks[index]];
  if (beginsRound(state, index)) {
    rows.append(h("li", h("span.dim", firstRound(state) + rows.childElementCount), players.map(() => h("span"))));
  }
  const label = isRoll ? `rolled ${text}` : mark && `${text}, ${mark.verdict}`;
  const style = index < fork ? mark?.verdict : "in-variation";
  // Hundreds of stops for the Tab key would be in the way, and the arrow keys step through the moves.
  const attributes = { "data-ply": index + 1, tabindex: -1, class: style, "aria-label": label, title: label };
  const element = button([text, mark?.sign], () => onPly(index + 1), attributes);
  element.classList.toggle("roll", isRoll);
  rows.lastChild.children[1 + movers[index]].append(element);
  if (comments[index]) rows.lastChild.append(h("p.comment", h("b", text), " ", h("bdi", comments[index])));
}
