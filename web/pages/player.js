// One player's results and matches.

import { matchList } from "./archive.js";
import { fill, h } from "../ui/dom.js";
import { fetched } from "../ui/notices.js";
import { missing, setTitle } from "../ui/router.js";
import { link, session } from "../net/session.js";
import { capital } from "../ui/format.js";

export async function playerPage({ root, id, query, signal }) {
  let player;
  try {
    player = await link.ask("player", { name: id });
  } catch (error) {
    return missing(root, `${capital(error.message)}.`);
  }
  if (signal.aborted) return;
  const { name, online, results } = player;
  setTitle(name);
  const row = ({ game, wins, draws, losses }) =>
    h("tr",
      h("th", { scope: "row" }, h("a", { href: `/archive?${new URLSearchParams({ game, player: name })}` }, session.title(game))),
      [wins, draws, losses, `${Math.round((100 * (wins + draws / 2)) / (wins + draws + losses))}%`].map((cell) => h("td", String(cell))));
  const matches = h("section.card.wide", h("h2", "Matches"), matchList({ player: name }, query));
  fill(root,
    h("section.card.wide",
      h("h1", h("bdi", name), online && h("span.tag", "online")),
      results.length
        ? h("table",
            h("thead", h("tr", ["Game", "Won", "Drawn", "Lost", "Score"].map((heading) => h("th", { scope: "col" }, heading)))),
            h("tbody", results.map(row)))
        : h("p.dim", "No finished match yet.")),
    matches);

  const { reports } = await link.ask("stats", { name });
  const counters = reports.length > 0 && (await fetched(import("../analysis/bot_stats.js")));
  if (counters) matches.before(counters.countersCard(reports));
}
