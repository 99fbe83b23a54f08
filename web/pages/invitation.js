// Shows an invitation to its maker and to whoever opens it. A seat is taken only by a click, so a link's preview takes none.

import { stillBoard } from "../board/board.js";
import { seatMark } from "../board/pieces.js";
import { gameTitle, server, session } from "../net/session.js";
import { shareLink } from "../net/share.js";
import { button, entry, h, update } from "../ui/dom.js";
import { facts, invitationPath, matchPath, timeControl } from "../ui/format.js";
import { LONGEST_ID, go, setTitle, showNotFound } from "../ui/router.js";

export function invitationPage({ root, signal }) {
  const id = location.hash.slice(1, 1 + LONGEST_ID);
  setTitle("Invitation");
  const refresh = () => server.ask("invitation", { challenge: id }).catch((error) => showNotFound(root, error));
  server.on("invitation", (invitation) => {
    if (invitation.challenge !== id) return;
    if (invitation.match) go(matchPath(invitation.match), { replace: true });
    else update(root, invitation.players, () => invitationCard(invitation));
  }, signal);
  server.on("declined", ({ challenge }) => {
    if (challenge === id) refresh();
  }, signal);
  server.whileOpen(refresh, signal);
}

function invitationCard({ challenge, game, time, by, players }) {
  const me = session.welcome.name;
  const view = session.welcome.previews[game]?.view;
  const seatNames = view?.seats ?? players.map((_, seat) => `Player ${seat + 1}`);
  const occupant = (name) => (name ? h("bdi", name === me ? "You" : name) : h("span.dim", "Free"));
  const leave = async () => {
    await server.ask("cancel", { challenge });
    session.invitations.delete(challenge);
    go("/", { replace: true });
  };
  const whenSeated = [
    h("p", "Send this link. The match begins when every seat is taken. You can close this page meanwhile: the link lasts a day."),
    shareLink("Invitation link", invitationPath(challenge)),
    h("div.actions", button(by === me ? "Cancel the invitation" : "Give up my seat", leave)),
  ];
  const takeSeat = button("Take a seat", () => server.ask("accept", { challenge }), { class: "primary" });
  return h("section.card.narrow.invitation",
    h("header", view?.places && stillBoard(view), h("div",
      h("h1", by === me ? "Invite a friend" : [h("bdi", by), " invites you"]),
      h("p.dim", facts(gameTitle(game), timeControl(time))))),
    h("ul.rows", players.map((name, seat) => h("li", seatMark(seatNames, seat), entry(seatNames[seat]), occupant(name)))),
    players.includes(me) ? whenSeated : h("div.actions", takeSeat));
}
