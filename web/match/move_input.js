// Offers a field in which to type a move.

import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";

/** Drops what people write in different ways, so that "0-0" is "O-O" and "Nf3" is "Nxf3+". */
const bare = (text) => text.replace(/[\s+#=x-]/g, "").replaceAll("0", "O");
const bareInLowerCase = (text) => bare(text).toLowerCase();

/** Finds the one legal move that the text names. Case matters only where it tells two moves apart. */
export function findMove(moves, typed) {
  for (const simplify of [bare, bareInLowerCase]) {
    const found = Object.keys(moves).filter((move) => [move, moves[move].text].map(simplify).includes(simplify(typed)));
    if (found.length === 1) return found[0];
  }
  return null;
}

/** `getView` gives the view whose moves may be played now. When it gives none, `keep` may take the text for later. */
export function moveInput({ getView, onMove, keep = () => false }) {
  const label = "Type a move";
  const field = h("input", { "aria-label": label, placeholder: label, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const onsubmit = (event) => {
    event.preventDefault();
    const moves = getView()?.moves;
    if (!moves && keep(field.value)) return event.target.reset();
    if (!moves) return notify("The position has not come yet.");
    const [example] = Object.values(moves);
    if (!example) return notify("No move is left in this position.");
    const move = findMove(moves, field.value);
    if (move === null) return notify(`That is not a legal move. One that is: ${example.text}`);
    field.value = "";
    return onMove(move);
  };
  return h("form.move-input", { onsubmit }, field);
}
