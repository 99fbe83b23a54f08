// Starts the client: connects to the server, and then shows the page that the address names.

import { Refusal } from "./net/connection.js";
import { credentials, server, session } from "./net/session.js";
import { accountPage, closedPage } from "./pages/account.js";
import { invitationPage } from "./pages/invitation.js";
import { lobbyPage } from "./pages/lobby.js";
import { showOrganiserBar } from "./pages/organiser_sign_in.js";
import { invitationPath } from "./ui/format.js";
import { loadModule, notifyError } from "./ui/notices.js";
import { go, startRouter } from "./ui/router.js";

/** Makes a page that is fetched only when it is opened, to keep the first page small. */
const onDemand = (path, name) => async (context) => {
  const module = await loadModule(import(path));
  if (module && !context.signal.aborted) await module[name](context);
};

const ROUTES = [
  [/^\/$/, lobbyPage],
  [/^\/matches\/([^/]+)$/, onDemand("./pages/match.js", "matchPage")],
  [/^\/invitation$/, invitationPage],
  [/^\/invitations\/([^/]+)$/, ({ id }) => go(invitationPath(id), { replace: true })],
  [/^\/account$/, accountPage],
  [/^\/archive$/, onDemand("./pages/archive.js", "archivePage")],
  [/^\/explore$/, onDemand("./pages/explore.js", "explorePage")],
  [/^\/ladders$/, onDemand("./pages/ladder_list.js", "ladderListPage")],
  [/^\/ladders\/([^/]+)$/, onDemand("./pages/ladder.js", "ladderPage")],
  [/^\/ladders\/([^/]+)\/bot$/, onDemand("./pages/bot.js", "botPage")],
  [/^\/ladders\/([^/]+)\/organiser$/, onDemand("./pages/ladder_organiser.js", "ladderOrganiserPage")],
  [/^\/organiser$/, onDemand("./pages/organiser.js", "organiserPage")],
  [/^\/tournaments$/, onDemand("./pages/tournament_list.js", "tournamentListPage")],
  [/^\/tournaments\/([^/]+)$/, onDemand("./pages/tournament.js", "tournamentPage")],
  [/^\/players\/([^/]+)$/, onDemand("./pages/player.js", "playerPage")],
];

// A match must not wait for its page while a clock runs, so that is fetched as soon as the visitor does anything.
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => loadModule(import("./pages/match.js")), { once: true });

// Any refusal that a page does not catch is shown as a notice.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  notifyError(event.reason);
});

const status = document.getElementById("connection-status");
let routerStarted = false;

server.on("lost", () => {
  const { whyFull } = server;
  status.textContent = whyFull ? `The server has no room for this page: ${whyFull}. Still trying…` : "Reconnecting to the server…";
});
session.on("closed", () => {
  server.stop();
  status.textContent = "";
  showOrganiserBar(false);
  closedPage(document.querySelector("main"));
});
server.on("welcome", ({ name }) => {
  status.textContent = "";
  document.getElementById("me").textContent = session.isGuest ? "Guest" : name;
  showOrganiserBar(session.isOrganiser);
  // The first page waits until every listener has had this welcome, so that it does not hear it as a second one.
  if (!routerStarted) setTimeout(() => startRouter(ROUTES));
  routerStarted = true;
});
server.start(credentials);
