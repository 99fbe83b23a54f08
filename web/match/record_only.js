// A stored match that the server has no rules for: all that its record alone can tell.

import { details } from "./details.js";
import { h } from "../ui/dom.js";
import { setTitle } from "../ui/router.js";
import { session } from "../net/session.js";
import { plainName, playerLink, points, terms } from "../ui/format.js";

export function withoutRules({ state, record, imported, namesArePlayers }) {
  const { game, time, players, scores, detail, moves, notice } = state;
  setTitle(`${session.title(game)}: ${players.join(" v ")}`);
  return h("section.card.narrow.relic",
    h("h1", session.title(game)),
    h("p.dim", terms(time, imported)),
    h("p.warning", notice),
    h("ul.rows", players.map((name, seat) => h("li", h("span.entry", (namesArePlayers ? playerLink : plainName)(name)), scores && h("b", points(scores[seat]))))),
    h("div.status", h("strong", detail ?? "Not finished")),
    h("ol", { "aria-label": "Moves" }, moves.map((move) => h("li", move))),
    record && details(record));
}
