// Where the reader is in a match or a line, kept in the address so that it can be shared.

const SETTLE_MS = 150;
const LONGEST_LINE = 1000;

// Spaces part the moves, and a user's game may have them inside a move too.
const escaped = (move) => move.replaceAll("%", "%25").replaceAll(" ", "%20");
const unescaped = (move) => move.replaceAll("%20", " ").replaceAll("%25", "%");

export const readCount = (query, name) => (/^\d+$/.test(query.get(name)) ? Number(query.get(name)) : null);
export const readLine = (query) => (query.get("line") ?? "").split(" ").filter(Boolean).slice(0, LONGEST_LINE).map(unescaped);

/** This page's address with these fields. Those that are null or empty are left out. */
export function addressWith({ line = [], ...fields }) {
  const all = Object.entries({ ...fields, line: line.map(escaped).join(" ") });
  const query = String(new URLSearchParams(all.filter(([, value]) => value != null && value !== "")));
  return location.pathname + (query && `?${query}`);
}

/** Returns the function that sets the address. Browsers limit how often it may change, and a held key would pass that. */
export function addressKeeper(signal) {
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
