// Who this browser is, and what is going on for that player, whichever page is open.

import { button, h } from "./dom.js";
import { Link } from "./link.js";
import { notify } from "./notices.js";
import { go, signalTurn } from "./router.js";
import { timeControl } from "./words.js";

// Where storage is turned off, this keeps things for as long as the page is open.
const kept = new Map();

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? kept.get(key);
  } catch {
    return kept.get(key);
  }
}

export function remember(key, value) {
  kept.set(key, value);
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // See `kept`.
  }
}

let accountRefused = false;
const credentials = () => (!accountRefused && recall("account")) || { token: recall("guest") };
export const link = new Link(credentials);

const changes = new EventTarget();
const changed = () => changes.dispatchEvent(new Event("change"));

export const session = {
  welcome: null,
  matches: new Map(), // this player's running ones
  invitations: new Map(), // open ones in which this player has a seat
  challenges: new Map(), // to this player
  asked: null, // the challenge that this tab has made and is waiting on

  get isGuest() {
    return this.welcome.name.startsWith("guest-");
  },
  title(game) {
    return this.welcome.previews[game]?.title ?? game;
  },
  onChange(listener, signal) {
    changes.addEventListener("change", listener, { signal });
  },
};

// Every tab hears of a new match. Only the one that asked for it goes there.
let expected = null;

/** Send a request that should lead to a match, and go to that match when it begins. */
export async function askForMatch(type, fields, { replace = false } = {}) {
  expected = { replace };
  try {
    return await link.ask(type, fields);
  } catch (error) {
    expected = null;
    throw error;
  }
}

export async function challenge(fields, options) {
  const { challenge: id } = await askForMatch("challenge", fields, options);
  if (!expected) return; // it has begun already
  const waiting = fields.opponents.some((name) => !name.startsWith("house-"));
  const cancel = button("Cancel", () => link.ask("cancel", { challenge: id }).then(settle));
  if (session.asked?.remove) session.asked.remove();
  session.asked = { id, remove: waiting && notify(["Waiting for ", h("bdi", fields.opponents.join(", ")), "…"], [cancel]) };
  cancel.addEventListener("click", () => (session.asked = null));
  changed();
}

function settle() {
  if (session.asked?.remove) session.asked.remove();
  session.asked = expected = null;
  changed();
}

export function accept(id) {
  forgetChallenge(id);
  return askForMatch("accept", { challenge: id });
}

function forgetChallenge(id) {
  session.challenges.get(id)?.remove();
  session.challenges.delete(id);
  changed();
}

/** The address of a page, for another person or device, and whether only this computer can open it. */
export function outwardUrl(path) {
  const isLocal = (url) => /^(localhost|127\.[0-9.]+|\[::1\]|0\.0\.0\.0)$/.test(new URL(url).hostname);
  const { public_url, lan_url } = session.welcome;
  const base = public_url ?? (isLocal(location.origin) ? (lan_url ?? location.origin) : location.origin);
  return { url: base + path, local: isLocal(base) };
}

function track(state) {
  if (state.seat === null || state.reason) return session.matches.delete(state.match);
  session.matches.set(state.match, { ...state });
}

link.on("welcome", (welcome) => {
  session.welcome = welcome;
  if (session.isGuest) remember("guest", welcome.token);
  session.matches.clear();
  session.invitations.clear();
  welcome.matches.forEach(track);
  [...session.challenges.keys()].forEach(forgetChallenge);
  if (session.asked) settle();
  changed();
});

link.on("refused", (error) => {
  if (error.code === "busy" || error.code === "internal" || accountRefused) return;
  accountRefused = true;
  notify("This browser could not sign in with its name, so you are a guest for now.");
});

link.on("state", (state) => {
  const begins = state.re === undefined && state.seat !== null && !session.matches.has(state.match);
  track(state);
  if (begins) {
    const path = `/matches/${state.match}`;
    for (const [id, offer] of session.challenges) if (state.players.includes(offer.by)) forgetChallenge(id);
    if (expected) go(path, expected);
    else if (!location.pathname.startsWith("/invitations/")) notify(h("a", { href: path }, `Your ${session.title(state.game)} match has begun.`));
    settle();
  }
  changed();
});

link.on("moved", ({ match, turn }) => {
  if (!session.matches.has(match)) return;
  session.matches.get(match).turn = turn;
  changed();
});

link.on("ended", ({ match }) => session.matches.delete(match) && changed());

link.on("challenged", (offer) => {
  const id = offer.challenge;
  const decline = () => link.ask("decline", { challenge: id });
  const words = [h("bdi", offer.by), ` challenges you: ${session.title(offer.game)}, ${timeControl(offer.time)}`];
  words.push(offer.rated ? ", rated" : "", offer.start || offer.moves.length ? ", from a set position." : ".");
  forgetChallenge(id);
  const remove = notify(words, [button("Accept", () => accept(id), { class: "primary" }), button("Decline", decline)]);
  session.challenges.set(id, { ...offer, remove });
  changed();
});

link.on("declined", ({ challenge: id }) => {
  if (session.asked?.id === id) {
    notify("Your challenge was declined.");
    settle();
  }
  session.invitations.delete(id);
  forgetChallenge(id);
});

link.on("invitation", (invitation) => {
  const mine = !invitation.match && invitation.players.includes(session.welcome.name);
  if (mine) session.invitations.set(invitation.challenge, invitation);
  else session.invitations.delete(invitation.challenge);
  changed();
});

session.onChange(() => signalTurn([...session.matches.values()].some((match) => match.turn === match.seat)));

// Signing in or out in one tab does so in all.
addEventListener("storage", (event) => event.key === "account" && location.reload());
