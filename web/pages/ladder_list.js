// The list of ladders, and each game's leaderboard.

import { fill, h } from "../ui/dom.js";
import { ratingTable } from "../ui/tables.js";
import { go, setTitle } from "../ui/router.js";
import { link, session } from "../net/session.js";
import { playerLink, timeControl } from "../ui/format.js";

export async function laddersPage({ root, query }) {
  setTitle("Ladders");
  const games = Object.entries(session.welcome.previews);
  const { ladders } = await link.ask("ladders");
  const game = [query.get("game"), ladders[0]?.game, "connect4"].find((each) => games.some(([id]) => id === each));
  const { standings } = await link.ask("leaderboard", { game });

  const row = ({ name, game, time, running }) =>
    h("li", h("a", { href: `/ladders/${encodeURIComponent(name)}` },
      h("span.entry", h("bdi", name), h("small.dim", `${session.title(game)} · ${timeControl(time)}`)),
      running && h("span.badge", "Live")));
  const onchange = ({ target }) => go(`/ladders?${new URLSearchParams({ game: target.value })}`, { replace: true });
  const who = ({ name, version }) => h("span.entry", playerLink(name), version && h("small.dim", version));
  fill(root,
    h("section.card.wide",
      h("h1", "Ladders"),
      ladders.length ? h("ul.rows.ladder-list", ladders.map(row)) : h("p.dim", "None yet. An organiser runs one with ", h("code", "plyhall ladder"), ".")),
    h("section.card.wide",
      h("header.spread", h("h2", "Leaderboard"),
        h("select", { "aria-label": "Game", onchange }, games.map(([value, { title }]) => h("option", { value, selected: value === game }, title)))),
      standings.length
        ? [
            ratingTable(standings, who, { Played: (each) => each.games }),
            h("p.dim.footnote", "The ranges stay wide while some groups of players have never met."),
          ]
        : h("p.dim", "No rated match of this game has been played.")));
}
