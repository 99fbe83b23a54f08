// Shows one player's results and matches, and how a bot's search has behaved.

import { gameTitle, server } from "../net/session.js";
import { fill, h } from "../ui/dom.js";
import { percent, withQuery } from "../ui/format.js";
import { loadModule } from "../ui/notices.js";
import { setTitle, showNotFound } from "../ui/router.js";
import { row, table } from "../ui/tables.js";
import { matchList } from "./archive.js";

export async function playerPage({ root, id, query, signal }) {
  const player = await server.ask("player", { name: id }).catch((error) => showNotFound(root, error));
  if (!player || signal.aborted) return;
  const { name, online, results } = player;
  setTitle(name);
  const rows = results.map(({ game, wins, draws, losses }) => {
    const link = h("a", { href: withQuery("/archive", { game, player: name }) }, gameTitle(game));
    return row(link, [wins, draws, losses, percent(wins + draws / 2, wins + draws + losses)]);
  });
  const summary = h("section.card.wide",
    h("h1", h("bdi", name), online && h("span.tag", "online")),
    rows.length ? table("table", ["Game", "Won", "Drawn", "Lost", "Score"], rows) : h("p.dim", "No finished match yet."));
  fill(root, summary, h("section.card.wide", h("h2", "Matches"), matchList({ player: name }, query)));

  const { reports } = await server.ask("stats", { name });
  if (!reports.length) return;
  const botStats = await loadModule(import("../analysis/bot_stats.js"));
  if (botStats) summary.after(botStats.botStatsCard(reports));
}
