// Who this browser is, and what is going on for that player, whichever page is open.

import { Link } from "./connection.js";
import { notify } from "../ui/notices.js";
import { signalTurn } from "../ui/router.js";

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
// A tab stays the guest that it became, even if another tab has become a different one in the same instant.
const credentials = () => (!accountRefused && recall("account")) || { token: kept.get("guest") ?? recall("guest") };
export const link = new Link(credentials);

const changes = new EventTarget();
export const changed = () => changes.dispatchEvent(new Event("change"));

export const session = {
  welcome: null,
  matches: new Map(), // this player's running ones
  invitations: new Map(), // open ones in which this player has a seat

  get isGuest() {
    return this.welcome?.name.startsWith("guest-") ?? true;
  },
  title(game) {
    return (this.welcome.previews[game] ?? this.welcome.previews[game.replace(/,seed=[^,]*/, "")])?.title ?? game;
  },
  onChange(listener, signal) {
    changes.addEventListener("change", listener, { signal });
  },
  /** `listener` is given the state of each match of this player's that begins while the page is open. */
  onBegin(listener) {
    changes.addEventListener("begin", (event) => listener(event.detail));
  },
};

/** The address of a page, for another person or device, and whether only this computer can open it. */
export function outwardUrl(path) {
  const isLocal = (url) => /^(localhost|127\.[0-9.]+|\[::1\]|0\.0\.0\.0)$/.test(new URL(url).hostname);
  const { public_url, lan_url } = session.welcome;
  const base = public_url ?? (isLocal(location.origin) ? (lan_url ?? location.origin) : location.origin);
  return { url: base + path, local: isLocal(base) };
}

function track(state, isNews) {
  if (state.seat === null || state.reason) return session.matches.delete(state.match);
  session.matches.set(state.match, { ...state });
  if (isNews) changes.dispatchEvent(new CustomEvent("begin", { detail: state }));
}

link.on("welcome", (welcome) => {
  const known = session.welcome && new Set(session.matches.keys());
  session.welcome = welcome;
  if (session.isGuest) remember("guest", welcome.token);
  session.matches.clear();
  session.invitations.clear();
  for (const state of welcome.matches) track(state, known && !known.has(state.match));
  changed();
});

link.on("refused", (error) => {
  if (error.code !== "unauthorized" || accountRefused || !recall("account")) return;
  accountRefused = true;
  notify("This browser could not sign in with its name. Its token may have been replaced.");
});

link.on("state", (state) => {
  track(state, state.re === undefined && !session.matches.has(state.match));
  changed();
});

link.on("moved", ({ match, turn }) => {
  if (!session.matches.has(match)) return;
  session.matches.get(match).turn = turn;
  changed();
});

link.on("ended", ({ match }) => session.matches.delete(match) && changed());
link.on("declined", ({ challenge }) => session.invitations.delete(challenge) && changed());

link.on("invitation", (invitation) => {
  const mine = !invitation.match && invitation.players.includes(session.welcome.name);
  if (mine) session.invitations.set(invitation.challenge, invitation);
  else session.invitations.delete(invitation.challenge);
  changed();
});

session.onChange(() => signalTurn([...session.matches.values()].some((match) => match.turn === match.seat)));

// Signing in or out in one tab does so in all.
addEventListener("storage", (event) => event.key === "account" && location.reload());
