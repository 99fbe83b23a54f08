// How matches begin: this tab's one wish for a match, and other players' challenges.
// Every tab hears of a new match. Only the one that wished for it goes there.

import { button, h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { go } from "../ui/router.js";
import { changed, link, session } from "./session.js";
import { timeControl } from "../ui/format.js";

/** { type, fields, replace, id, remove } */
let wish = null;
/** Challenges to this player, by id. */
export const offers = new Map();
const announcements = new Map();

export const currentWish = () => wish;

function forgetWish() {
  wish?.remove?.();
  wish = null;
  changed();
}

/** Give up this tab's seek or challenge. */
export function withdraw() {
  const open = wish && wish.type !== "accept";
  forgetWish();
  return open && link.ask("cancel");
}

/** A new wish replaces the last, and the same one again, as from a double click, changes nothing. */
async function makeWish(type, fields, { replace = false } = {}) {
  if (JSON.stringify([type, fields]) === JSON.stringify([wish?.type, wish?.fields])) return;
  withdraw();
  const mine = (wish = { type, fields, replace });
  changed();
  try {
    mine.id = (await link.ask(type, fields)).challenge ?? fields.challenge;
  } catch (error) {
    if (wish === mine) forgetWish();
    throw error;
  }
  const people = fields.opponents?.filter((name) => !name.startsWith("house-")) ?? [];
  if (wish === mine && people.length) mine.remove = notify(["Waiting for ", h("bdi", people.join(", ")), "…"], [button("Cancel", withdraw)]);
}

export const challenge = (fields, options) => makeWish("challenge", fields, options);
export const seek = ({ game, time, rated }) => makeWish("seek", { game, time, rated });

export function accept(id) {
  forgetOffer(id);
  return makeWish("accept", { challenge: id });
}

function forgetOffer(id) {
  offers.get(id)?.remove();
  offers.delete(id);
  changed();
}

session.onBegin((state) => {
  const path = `/matches/${state.match}`;
  for (const [id, offer] of offers) if (state.players.includes(offer.by)) forgetOffer(id); // another tab has accepted it
  const wished = wish && (wish.type === "accept" || wish.fields.game === state.game);
  if (wished) {
    const { replace } = wish;
    forgetWish();
    return go(path, { replace });
  }
  // An invitation's page goes there by itself.
  const invited = location.pathname === "/invitation";
  const controls = [h("a.button", { href: path }, "Open"), button("×", () => {}, { class: "quiet", "aria-label": "Dismiss" })];
  const announce = () => location.pathname !== path && session.matches.has(state.match) && announcements.set(state.match, notify(`Your ${session.title(state.game)} match has begun.`, controls));
  setTimeout(announce, invited ? 1000 : 0);
});

// Once the match is over or has been opened, its announcement has done its work.
for (const type of ["state", "ended"]) {
  link.on(type, ({ match, re }) => {
    if (type === "state" && re === undefined) return;
    announcements.get(match)?.();
    announcements.delete(match);
  });
}

// The server forgets seeks and challenges with the connection.
link.on("welcome", () => {
  [...offers.keys()].forEach(forgetOffer);
  if (wish?.type === "seek" && "id" in wish) link.ask("seek", wish.fields);
  else if (wish && "id" in wish) forgetWish();
});

link.on("challenged", (offer) => {
  const id = offer.challenge;
  const { opponents, game, time } = wish?.fields ?? {};
  if (JSON.stringify([opponents, game, time]) === JSON.stringify([[offer.by], offer.game, offer.time])) {
    // Each has challenged the other, as when both click Rematch. The same one of the two gives way on both pages.
    return session.welcome.name < offer.by && accept(id);
  }
  const words = [h("bdi", offer.by), ` challenges you: ${session.title(offer.game)}, ${timeControl(offer.time)}`];
  words.push(offer.rated ? ", rated" : "", offer.start || offer.moves.length ? ", from a set position." : ".");
  forgetOffer(id);
  const decline = () => link.ask("decline", { challenge: id });
  const remove = notify(words, [button("Accept", () => accept(id), { class: "primary" }), button("Decline", decline)]);
  offers.set(id, { ...offer, remove });
  changed();
});

link.on("declined", ({ challenge: id }) => {
  if (wish?.id === id) {
    notify("The challenge was declined.");
    forgetWish();
  }
  forgetOffer(id);
});
