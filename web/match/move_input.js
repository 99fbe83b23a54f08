// A field in which to type a move.

import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";

const bare = (text) => text.replace(/[\s+#=x-]/g, "").replaceAll("0", "O");

/** `legal` gives a view's moves, or else the reason why none can be played now. */
export function typingForm(legal, play) {
  const typed = h("input", { "aria-label": "Type a move", placeholder: "Type a move", autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const onsubmit = (event) => {
    event.preventDefault();
    if (typeof legal() === "string") return notify(legal());
    const moves = Object.entries(legal());
    if (!moves.length) return notify("No move is left in this position.");
    const meaning = (fold) => moves.filter(([move, { text }]) => [move, text].some((each) => fold(bare(each)) === fold(bare(typed.value))));
    const found = [meaning((text) => text), meaning((text) => text.toLowerCase())].find((each) => each.length === 1);
    if (!found) return notify(`That is not a legal move. One that is: ${moves[0][1].text}`);
    typed.value = "";
    return play(found[0][0]);
  };
  return h("form.typing", { onsubmit }, typed);
}
