// Shows the first page, where one starts a match and sees who is here.

import * as setup from "../match/setup.js";
import { SkillChoice } from "../match/skill.js";
import { challenge, pendingType, seek, withdraw } from "../net/matchmaking.js";
import { gameTitle, server, session } from "../net/session.js";
import { button, entry, fill, h, update } from "../ui/dom.js";
import { facts, invitationPath, matchPath, playerLink, timeControl, versus } from "../ui/format.js";

const describe = ({ game, time, rated }) => facts(gameTitle(game), timeControl(time), rated && "rated");
const list = (rows, whenEmpty) => (rows.length ? h("ul.rows", rows.map((row) => h("li", row))) : h("p.dim", whenEmpty));
const card = (title, content) => h("section.card", h("h2", title), content);
const matchRow = (match, note) => h("a", { href: matchPath(match.match) }, entry(versus(match.players), describe(match)), note);

export function lobbyPage({ root, signal }) {
  let lobby = null; // the server's last `lobby` event
  const [sides, mine, seeks, live, online] = [h("div"), h("div"), h("div"), h("div"), h("div")];
  const skill = new SkillChoice();
  const rated = h("div", setup.ratedChoice());
  const actions = h("div.actions");

  function refresh() {
    if (!signal.aborted) return server.ask("lobby");
  }

  function draw() {
    const preview = session.welcome.previews[setup.chosen.game];
    const seats = preview.view.seats.length;
    update(sides, setup.chosen.game, () => setup.sideChoice(preview.view.seats));
    sides.hidden = skill.element.hidden = seats === 1;
    skill.suggestFor(setup.chosen.game);
    rated.hidden = !preview.rated;
    const noBots = whyNoBots(seats, lobby);
    update(actions, [noBots, seats], () => [
      setup.playBotsButton(seats, skill, setup.chosenTerms, noBots !== null),
      seats > 1 && setup.inviteButton(seats, setup.chosenTerms),
      seats > 1 && button("Play anyone", () => seek(setup.chosenTerms()).then(refresh), { title: "The sides are drawn at random" }),
      noBots && h("p.dim", noBots),
    ]);
    if (!lobby) return;

    const seekRows = () => lobby.seeks.map((open) => seekRow(open, refresh));
    update(seeks, [lobby.seeks, pendingType()], () => list(seekRows(), "Nobody is waiting for an opponent."));
    const liveRows = () => lobby.matches.map((match) => matchRow(match, h("span.dim", "Watch")));
    update(live, lobby.matches, () => list(liveRows(), "No match is being played."));
    const others = lobby.online.filter(({ name }) => name !== session.welcome.name);
    update(online, [others, seats], () => list(others.map((player) => playerRow(player, seats)), "Nobody else is here."));
  }

  const clubNight = card("Club night", h("p", h("a", { href: "/tournaments" }, "Join or open a tournament"), " for people and bots."));
  const choices = [setup.gameChoice(draw), h("div.setup", skill.element, sides, setup.timeChoice(), rated)];
  fill(root, h("div.lobby",
    h("section.card.new-match", h("h1", "New match"), choices, actions),
    h("div.lists", mine, clubNight, card("Open seeks", seeks), card("Live matches", live), card("Online", online))));

  server.on("lobby", (event) => {
    lobby = event;
    draw();
  }, signal);
  server.whileOpen(refresh, signal);
  signal.addEventListener("abort", () => server.ask("lobby", { follow: false }));
  session.on("change", () => drawMyMatches(mine), signal);
  drawMyMatches(mine);
  draw();
}

function whyNoBots(seats, lobby) {
  if (setup.tooFewBots(seats)) return "There are too few house bots to fill this game.";
  return seats > 1 && lobby?.house.length === 0 ? "This server has no house bots." : null;
}

function drawMyMatches(element) {
  const matches = [...session.matches.values()].map((match) => matchRow(match, match.turn === match.seat && h("span.badge", "Your turn")));
  const rows = [...matches, ...[...session.invitations.values()].map(invitationRow)];
  update(element, rows.map((row) => row.href + row.textContent), () => rows.length > 0 && card("Your matches", list(rows)));
}

function invitationRow(invitation) {
  const title = invitation.by === session.welcome.name ? "Your invitation" : ["Invitation from ", h("bdi", invitation.by)];
  return h("a", { href: invitationPath(invitation.challenge) }, entry(h("span", title), describe(invitation)), h("span.dim", "Waiting"));
}

function seekRow(open, refresh) {
  if (open.by !== session.welcome.name) {
    return [entry(h("span", h("bdi", open.by)), describe(open)), button("Join", () => seek(open), { "aria-label": `Join ${open.by}` })];
  }
  const forMany = session.welcome.previews[open.game]?.view.seats.length > 2;
  const title = `You are waiting for ${forMany ? "more players" : "an opponent"}`;
  const cancel = pendingType() === "seek" && button("Cancel", () => withdraw().then(refresh)); // another tab may have made it
  return [entry(h("span", title), facts(describe(open), forMany ? "any side" : "either side")), cancel];
}

function playerRow({ name, bot }, seats) {
  const send = () => challenge({ ...setup.chosenTerms(), opponents: [name] });
  const challengeButton = button("Challenge", send, { disabled: seats !== 2, "aria-label": `Challenge ${name}` });
  return [entry(h("span", playerLink(name), bot && h("span.tag", "bot"))), challengeButton];
}
