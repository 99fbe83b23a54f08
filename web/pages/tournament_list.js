// Lists the tournaments, and lets anyone open one.

import { server } from "../net/session.js";
import { tournamentForm } from "../tournaments/form.js";
import { describe, styles } from "../tournaments/parts.js";
import { entry, fill, h } from "../ui/dom.js";
import { counted, facts, tournamentPath } from "../ui/format.js";
import { setTitle } from "../ui/router.js";

const BADGES = { open: "Join", running: "Live" };

export async function tournamentListPage({ root }) {
  setTitle("Tournaments");
  const [{ tournaments }] = await Promise.all([server.ask("tournaments"), styles]);
  const row = (listed) => h("li", h("a", { href: tournamentPath(listed.tournament) },
    entry(h("bdi", listed.name), facts(counted(listed.players, "player"), describe(listed))),
    listed.status in BADGES && h("span.badge", BADGES[listed.status])));
  fill(root,
    h("section.card.wide", h("h1", "Tournaments"),
      tournaments.length ? h("ul.rows.ladder-list", tournaments.map(row)) : h("p.dim", "None yet. Anyone may open one.")),
    h("section.card.wide", h("h2", "New tournament"), tournamentForm()));
}
