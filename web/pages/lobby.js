// The first page: start a match, and see who is here.

import { button, fill, h, update } from "../ui/dom.js";
import { currentWish, seek, withdraw } from "../net/matchmaking.js";
import { link, session } from "../net/session.js";
import { chosen, chosenBots, chosenTerms, enoughBots, gameChoice, invite, levelChoice, playAgainst, playLabel, ratedChoice, sideChoice, timeChoice } from "../match/setup.js";
import { invitationPath, playerLink, timeControl, versus } from "../ui/format.js";

export function lobbyPage({ root, signal }) {
  let lobby = null;
  const seatNames = () => session.welcome.previews[chosen.game].view.seats;
  const [sides, actions, mine, seeks, live, online] = [h("div"), h("div.actions"), h("div"), h("div"), h("div"), h("div")];
  const [levels, rated] = [h("div", levelChoice()), h("div", ratedChoice())];

  const describe = ({ game, time, rated }) => `${session.title(game)} · ${timeControl(time)}${rated ? " · rated" : ""}`;
  const entry = (head, detail) => h("span.entry", h("span", head), h("small.dim", detail));
  const list = (rows, whenEmpty) => (rows.length ? h("ul.rows", rows.map((row) => h("li", row))) : h("p.dim", whenEmpty));

  function drawMine() {
    const me = session.welcome.name;
    const rows = [
      ...[...session.matches.values()].map((match) =>
        h("a", { href: `/matches/${match.match}` }, entry(versus(match.players), describe(match)), match.turn === match.seat && h("span.badge", "Your turn"))),
      ...[...session.invitations.values()].map((each) =>
        h("a", { href: invitationPath(each.challenge) }, entry(each.by === me ? "Your invitation" : ["Invitation from ", h("bdi", each.by)], describe(each)), h("span.dim", "Waiting"))),
    ];
    update(mine, rows.map((row) => row.href + row.textContent), () => rows.length > 0 && h("section.card", h("h2", "Your matches"), list(rows)));
  }

  function draw() {
    const me = session.welcome.name;
    const seats = seatNames().length;
    const alone = seats === 1;
    const noBot = !enoughBots(seats) ? "There are too few house bots to fill this game." : !alone && lobby?.house.length === 0 && "This server has no house bots.";
    update(sides, chosen.game, () => sideChoice(seatNames()));
    sides.hidden = levels.hidden = alone;
    rated.hidden = !session.welcome.previews[chosen.game].rated;
    update(actions, [noBot, seats], () => [
      button(playLabel(seats), () => playAgainst(chosenBots(seats), chosenTerms()), { class: "primary", disabled: Boolean(noBot) }),
      !alone && button(seats > 2 ? "Invite friends" : "Invite a friend", () => invite(chosenTerms(), seats)),
      !alone && button("Play anyone", () => seek(chosenTerms()).then(refresh), { title: "The sides are drawn at random" }),
      noBot && h("p.dim", noBot),
    ]);
    if (!lobby) return;

    const seeking = currentWish()?.type === "seek";
    const many = ({ game }) => session.welcome.previews[game]?.view.seats.length > 2;
    const seekRow = (each) => each.by === me
      ? [entry(`You are waiting for ${many(each) ? "more players" : "an opponent"}`, `${describe(each)} · ${many(each) ? "any" : "either"} side`), seeking && button("Cancel", () => withdraw().then(refresh))]
      : [entry(h("bdi", each.by), describe(each)), button("Join", () => seek(each), { "aria-label": `Join ${each.by}` })];
    update(seeks, [lobby.seeks, seeking], () => list(lobby.seeks.map(seekRow), "Nobody is waiting for an opponent."));
    const liveRow = (each) => h("a", { href: `/matches/${each.match}` }, entry(versus(each.players), describe(each)), h("span.dim", "Watch"));
    update(live, lobby.matches, () => list(lobby.matches.map(liveRow), "No match is being played."));
    const others = lobby.online.filter(({ name }) => name !== me);
    const playerRow = ({ name, bot }) => [
      h("span.entry", h("span", playerLink(name), bot && h("span.tag", "bot"))),
      button("Challenge", () => playAgainst([name], chosenTerms()), { disabled: seats !== 2, "aria-label": `Challenge ${name}` }),
    ];
    update(online, [others, seats], () => list(others.map(playerRow), "Nobody else is here."));
  }

  const refresh = () => signal.aborted || link.ask("lobby");
  const games = gameChoice(draw);
  fill(root, h("div.lobby",
    h("section.card.new-match", h("h1", "New match"), games, h("div.terms", levels, sides, timeChoice(), rated), actions),
    h("div.lists",
      mine,
      h("section.card", h("h2", "Open seeks"), seeks),
      h("section.card", h("h2", "Live matches"), live),
      h("section.card", h("h2", "Online"), online))));

  link.on("lobby", (event) => {
    lobby = event;
    draw();
  }, signal);
  link.whileOpen(refresh, signal);
  signal.addEventListener("abort", () => link.ask("lobby", { follow: false }));
  session.onChange(drawMine, signal);
  drawMine();
  draw();
}
