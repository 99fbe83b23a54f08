// An invitation, for whoever made it and whoever opens it. A seat is taken only by a click, so a link's preview takes none.

import { stillBoard } from "../board/board.js";
import { button, h, shareable, update } from "../ui/dom.js";
import { seatMark } from "../board/pieces.js";
import { go, missing, setTitle } from "../ui/router.js";
import { link, outwardUrl, session } from "../net/session.js";
import { capital, invitationPath, timeControl } from "../ui/format.js";

export function localWarning(local) {
  return local && h("p.warning", "This link works only on this computer. For other devices, start the server with ", h("code", "--host 0.0.0.0"), " or ", h("code", "--public-url"), ".");
}

export function invitationPage({ root, signal }) {
  const id = location.hash.slice(1, 101);
  setTitle("Invitation");

  function draw({ game, time, by, players }) {
    const me = session.welcome.name;
    const view = session.welcome.previews[game]?.view;
    const seatNames = view?.seats ?? players.map((_, seat) => `Player ${seat + 1}`);
    const { url, local } = outwardUrl(invitationPath(id));
    const leave = () => link.ask("cancel", { challenge: id }).then(() => {
      session.invitations.delete(id);
      go("/", { replace: true });
    });
    const seatRow = (name, seat) =>
      h("li", seatMark(seatNames, seat), h("span.entry", seatNames[seat]), name ? h("bdi", name === me ? "You" : name) : h("span.dim", "Free"));
    return h("section.card.narrow.invitation",
      h("header", view?.places && stillBoard(view), h("div",
        h("h1", by === me ? "Invite a friend" : [h("bdi", by), " invites you"]),
        h("p.dim", `${session.title(game)} · ${timeControl(time)}`))),
      h("ul.rows", players.map(seatRow)),
      players.includes(me)
        ? [
            h("p", "Send this link. The match begins when every seat is taken. You can close this page meanwhile: the link lasts a day."),
            shareable("Invitation link", url),
            localWarning(local),
            h("div.actions", button(by === me ? "Cancel the invitation" : "Give up my seat", leave)),
          ]
        : h("div.actions", button("Take a seat", () => link.ask("accept", { challenge: id }), { class: "primary" })));
  }

  const look = () => link.ask("invitation", { challenge: id }).catch((error) => {
    root.shown = null;
    missing(root, `${capital(error.message)}.`);
  });
  link.on("invitation", (invitation) => {
    if (invitation.challenge !== id) return;
    if (invitation.match) go(`/matches/${invitation.match}`, { replace: true });
    else update(root, invitation.players, () => draw(invitation));
  }, signal);
  link.on("declined", ({ challenge }) => challenge === id && look(), signal);
  link.whileOpen(look, signal);
}
