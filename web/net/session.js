// Holds what outlasts a page: the connection, who this browser is, and its player's matches and invitations.

import { notify } from "../ui/notices.js";
import { showTurnInTitle } from "../ui/router.js";
import { Connection, Emitter } from "./connection.js";
import { recall, remember, thisTab } from "./memory.js";
import { dropRefusedPass, keepPass, organiserPass } from "./organiser_pass.js";

/**
 * Emits "change" after any news, "begin" with the state of each new match of this player's, "closed" if not let in, and
 * "pass-refused" if no longer the organiser.
 */
class Session extends Emitter {
  welcome = null;
  matches = new Map(); // this player's running matches, by id
  invitations = new Map(); // the open invitations in which this player has a seat, by id
  passRefused = false; // whether the server has refused this browser's last pass as organiser

  get isOrganiser() {
    return Boolean(this.welcome?.organiser_pass);
  }

  get isGuest() {
    return this.welcome?.name.startsWith("guest-") ?? true;
  }
}

export const session = new Session();
export const server = new Connection();

export const gameIds = () => Object.keys(session.welcome.previews);
export const gameOptions = (games = gameIds()) => games.map((game) => [game, gameTitle(game)]);

export function gameTitle(game) {
  const { previews } = session.welcome;
  return (previews[game] ?? previews[game.replace(/,seed=[^,]*/, "")])?.title ?? game;
}

let accountRefused = false;
const account = () => (accountRefused ? null : recall("account"));
// A tab stays the guest that it became, even if another tab has become a different one in the same instant.
const guest = () => ({ token: thisTab.get("guest") ?? recall("guest") });
export const credentials = () => ({ ...(account() ?? guest()), admin_token: organiserPass() });

function trackMatch(state, isNew) {
  if (state.seat === null || state.reason) return session.matches.delete(state.match);
  session.matches.set(state.match, { ...state });
  if (isNew) session.emit("begin", state);
}

server.on("welcome", (welcome) => {
  const isReconnection = session.welcome !== null;
  const known = new Set(session.matches.keys());
  session.welcome = welcome;
  if (session.isGuest) remember("guest", welcome.token);
  if (session.isOrganiser && organiserPass()) keepPass(welcome.organiser_pass); // unless it has signed out meanwhile
  session.matches.clear();
  session.invitations.clear();
  for (const state of welcome.matches) trackMatch(state, isReconnection && !known.has(state.match));
});
server.on("state", (state) => trackMatch(state, state.re === undefined && !session.matches.has(state.match)));
server.on("moved", ({ match, turn }) => {
  if (session.matches.has(match)) session.matches.get(match).turn = turn;
});
server.on("ended", ({ match }) => session.matches.delete(match));
server.on("declined", ({ challenge }) => session.invitations.delete(challenge));
server.on("invitation", (invitation) => {
  const isMine = !invitation.match && invitation.players.includes(session.welcome.name);
  if (isMine) session.invitations.set(invitation.challenge, invitation);
  else session.invitations.delete(invitation.challenge);
});
for (const type of ["welcome", "state", "moved", "ended", "declined", "invitation"]) server.on(type, () => session.emit("change"));

// A refused pass is dropped, and a refused account falls back to a guest. If a guest is refused, the server is closed.
server.on("refused", ({ code, cause }) => {
  if (code !== "unauthorized") return;
  if (cause === "admin_token") {
    dropRefusedPass();
    session.passRefused = !organiserPass();
    if (session.passRefused) session.emit("pass-refused");
    return;
  }
  if (!account()) return session.emit("closed");
  accountRefused = true;
  notify("This browser could not sign in with its name. Its token may have been replaced.");
});

session.on("change", () => showTurnInTitle([...session.matches.values()].some((match) => match.turn === match.seat)));

// Signing in or out in one tab does so in all.
addEventListener("storage", ({ key }) => {
  if (key === "account") location.reload();
});
