// Keeps the reader's place in a match or a variation in the address, so that it can be shared.

import { withQuery } from "../ui/format.js";

const SETTLE_MS = 150;
const LONGEST_LINE = 1000;

// Spaces part the moves, and a user's game may have them inside a move too.
const escapeMove = (move) => move.replaceAll("%", "%25").replaceAll(" ", "%20");
const unescapeMove = (move) => move.replaceAll("%20", " ").replaceAll("%25", "%");

export const readCount = (query, name) => (/^\d+$/.test(query.get(name)) ? Number(query.get(name)) : null);
export const readLine = (query) => (query.get("line") ?? "").split(" ").filter(Boolean).slice(0, LONGEST_LINE).map(unescapeMove);

/** Gives this page's address with these fields, of which `line` is a list of moves. */
export const addressWith = ({ line = [], ...fields }) => withQuery(location.pathname, { ...fields, line: line.map(escapeMove).join(" ") });

/** Returns the function that sets the address. Browsers limit how often it may change, and a held key would pass that. */
export function addressSetter(signal) {
  let timer;
  let wanted;
  signal.addEventListener("abort", () => clearTimeout(timer));
  return (address) => {
    if (address === wanted || signal.aborted) return;
    wanted = address;
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", address), SETTLE_MS);
  };
}
