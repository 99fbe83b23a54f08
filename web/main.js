import { accountPage, closedPage } from "./pages/account.js";
import { archivePage } from "./pages/archive.js";
import { invitationPage } from "./pages/invitation.js";
import { ladderPage } from "./pages/ladder.js";
import { laddersPage } from "./pages/ladder_list.js";
import { Refusal } from "./net/connection.js";
import { lobbyPage } from "./pages/lobby.js";
import { matchPage } from "./pages/match.js";
import { fetched, notify } from "./ui/notices.js";
import { playerPage } from "./pages/player.js";
import { go, startRouter } from "./ui/router.js";
import { link, recall, session } from "./net/session.js";
import { capital, invitationPath } from "./ui/format.js";

const ROUTES = [
  [/^\/$/, lobbyPage],
  [/^\/archive$/, archivePage],
  [/^\/explore$/, async (page) => (await fetched(import("./pages/explore.js")))?.explorePage(page)],
  [/^\/account$/, accountPage],
  [/^\/ladders$/, laddersPage],
  [/^\/ladders\/([^/]+)$/, ladderPage],
  [/^\/matches\/([^/]+)$/, matchPage],
  [/^\/players\/([^/]+)$/, playerPage],
  [/^\/invitation$/, invitationPage],
  [/^\/invitations\/([^/]+)$/, ({ id }) => go(invitationPath(id), { replace: true })],
];

// A page catches only the refusals that it has something better to do with than to show.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  notify(`${capital(event.reason.message)}.`);
});

const status = document.getElementById("link-status");
let started = false;
let refusals = 0;

link.on("lost", () => {
  status.textContent = link.turnedAway ? `The server has no room for this page: ${link.turnedAway}. Still trying…` : "Reconnecting to the server…";
});
link.on("refused", ({ code }) => {
  if (code !== "unauthorized") return;
  // The link first falls back to a guest. If a guest is refused too, the server is closed.
  refusals += recall("account") ? 1 : 2;
  if (refusals < 2) return;
  link.stop();
  status.textContent = "";
  closedPage(document.querySelector("main"));
});
link.on("welcome", ({ name }) => {
  refusals = 0;
  status.textContent = "";
  document.getElementById("me").textContent = session.isGuest ? "Guest" : name;
  // Once every listener has had this welcome, so that a page does not hear it as a second one.
  if (!started) setTimeout(() => startRouter(ROUTES));
  started = true;
});
link.start();
