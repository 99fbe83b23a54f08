// Begins matches: by this tab's one pending seek, challenge or acceptance, and by other players' challenges.
// Every tab hears of a new match. Only the one that asked for it goes there, unless it is a tournament's.

import { button, h } from "../ui/dom.js";
import { matchPath, timeControl } from "../ui/format.js";
import { dismissButton, notify } from "../ui/notices.js";
import { go } from "../ui/router.js";
import { gameTitle, server, session } from "./session.js";

const INVITATION_GRACE_MS = 1000; // an invitation's page goes to its match by itself, and then needs no announcement

let pending = null; // { type, fields, replace }, and once the server has answered, { answered, id, removeNotice }
export const incomingChallenges = new Map(); // by id, each with its `removeNotice`
const announcements = new Map(); // by match, the function that removes the notice that it has begun

export const pendingType = () => pending?.type;
const equal = (one, other) => JSON.stringify(one) === JSON.stringify(other);

function forgetPending() {
  pending?.removeNotice?.();
  pending = null;
  session.emit("change");
}

function forgetIncoming(id) {
  incomingChallenges.get(id)?.removeNotice();
  incomingChallenges.delete(id);
  session.emit("change");
}

/** Gives up this tab's seek or challenge. */
export async function withdraw() {
  const isOnServer = pending && pending.type !== "accept";
  forgetPending();
  if (isOnServer) await server.ask("cancel");
}

/** A new request replaces the pending one. The same one again, as from a double click, changes nothing. */
async function askForMatch(type, fields, { replace = false } = {}) {
  if (type === pending?.type && equal(fields, pending.fields)) return;
  withdraw();
  const request = { type, fields, replace };
  pending = request;
  session.emit("change");
  try {
    request.id = (await server.ask(type, fields)).challenge ?? fields.challenge;
    request.answered = true;
  } catch (error) {
    if (pending === request) forgetPending();
    throw error;
  }
  const people = fields.opponents?.filter((name) => !name.startsWith("house-")) ?? [];
  if (pending !== request || !people.length) return;
  request.removeNotice = notify(["Waiting for ", h("bdi", people.join(", ")), "…"], button("Cancel", withdraw));
}

/** With the option `replace`, the match takes the place of this page in the history. */
export const challenge = (fields, options) => askForMatch("challenge", fields, options);
export const seek = ({ game, time, rated }) => askForMatch("seek", { game, time, rated });

export function accept(id) {
  forgetIncoming(id);
  return askForMatch("accept", { challenge: id });
}

function announce({ match, game }) {
  if (location.pathname === matchPath(match) || !session.matches.has(match)) return;
  const controls = [h("a.button", { href: matchPath(match) }, "Open"), dismissButton()];
  announcements.set(match, notify(`Your ${gameTitle(game)} match has begun.`, controls));
}

/** A tournament does not wait long, so it takes its player from any page but that of another match in play. */
function goToRound(state) {
  const isInPlay = [...session.matches.keys()].some((match) => location.pathname === matchPath(match));
  const isFollowing = /^\/(tournaments|matches)\//.test(location.pathname);
  if (isInPlay || (document.hidden && !isFollowing)) announce(state);
  else go(matchPath(state.match));
}

function removeAnnouncement({ match }) {
  announcements.get(match)?.();
  announcements.delete(match);
}

session.on("begin", (state) => {
  for (const [id, { by }] of incomingChallenges) {
    if (state.players.includes(by)) forgetIncoming(id); // another tab has accepted it
  }
  if (state.tournament) return goToRound(state);
  const askedHere = pending && (pending.type === "accept" || pending.fields.game === state.game);
  if (!askedHere) return setTimeout(announce, location.pathname === "/invitation" ? INVITATION_GRACE_MS : 0, state);
  const { replace } = pending;
  forgetPending();
  go(matchPath(state.match), { replace });
});

server.on("ended", removeAnnouncement);
server.on("state", (state) => {
  if (state.re !== undefined) removeAnnouncement(state); // it answers `watch`, so the match has been opened
});

// The server forgets seeks and challenges with the connection.
server.on("welcome", () => {
  for (const id of incomingChallenges.keys()) forgetIncoming(id);
  if (!pending?.answered) return;
  if (pending.type === "seek") server.ask("seek", pending.fields);
  else forgetPending();
});

server.on("challenged", (incoming) => {
  const { challenge: id, by, game, time, rated, start, moves } = incoming;
  const mine = pending?.fields ?? {};
  if (equal([mine.opponents, mine.game, mine.time], [[by], game, time])) {
    // Each has challenged the other, as when both click Rematch. Both pages agree on which of the two accepts.
    if (session.welcome.name < by) accept(id);
    return;
  }
  const terms = [gameTitle(game), timeControl(time), rated && "rated", (start || moves.length) && "from a set position"];
  const controls = [
    button("Accept", () => accept(id), { class: "primary" }),
    button("Decline", () => server.ask("decline", { challenge: id })),
  ];
  forgetIncoming(id);
  const removeNotice = notify([h("bdi", by), ` challenges you: ${terms.filter(Boolean).join(", ")}.`], controls);
  incomingChallenges.set(id, { ...incoming, removeNotice });
  session.emit("change");
});

server.on("declined", ({ challenge: id }) => {
  if (pending?.id === id) {
    notify("The challenge was declined.");
    forgetPending();
  }
  forgetIncoming(id);
});
