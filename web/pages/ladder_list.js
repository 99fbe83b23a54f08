// Lists the ladders, and shows each game's leaderboard.

import { gameIds, gameOptions, gameTitle, server } from "../net/session.js";
import { entry, fill, h, select } from "../ui/dom.js";
import { facts, ladderPath, playerLink, timeControl, withQuery } from "../ui/format.js";
import { go, setTitle } from "../ui/router.js";
import { ratingTable } from "../ui/tables.js";

export async function ladderListPage({ root, query }) {
  setTitle("Ladders");
  const { ladders } = await server.ask("ladders");
  const game = [query.get("game"), ladders[0]?.game, "connect4"].find((id) => gameIds().includes(id));
  const { standings } = await server.ask("leaderboard", { game });
  const onchange = ({ target }) => go(withQuery("/ladders", { game: target.value }), { replace: true });
  const noLadders = h("p.dim", "None yet. An organiser runs one with ", h("code", "plyhall ladder"), ".");
  fill(root,
    h("section.card.wide", h("h1", "Ladders"), ladders.length ? ladderRows(ladders, ladderPath) : noLadders),
    h("section.card.wide",
      h("header.spread", h("h2", "Leaderboard"), select({ "aria-label": "Game", onchange }, gameOptions(), game)),
      leaderboard(standings)));
}

export function ladderRows(ladders, pathOf) {
  const ladderRow = ({ name, game, time, running }) => {
    const about = entry(h("bdi", name), facts(gameTitle(game), timeControl(time)));
    return h("li", h("a", { href: pathOf(name) }, about, running && h("span.badge", "Live")));
  };
  return h("ul.rows.ladder-list", ladders.map(ladderRow));
}

function leaderboard(standings) {
  if (!standings.length) return h("p.dim", "No rated match of this game has been played.");
  return [
    ratingTable(standings, ({ name, version }) => entry(playerLink(name), version), ["Played"], ({ games }) => [games]),
    h("p.dim.footnote", "The ranges stay wide while some groups of players have never met."),
  ];
}
