// A stored match that the server has no rules for: all that its record alone can tell.

import { h } from "./dom.js";
import { setTitle } from "./router.js";
import { session } from "./session.js";
import { playerLink, points, timeControl } from "./words.js";

export function withoutRules({ game, time, players, scores, detail, moves, notice }) {
  setTitle(`${session.title(game)}: ${players.join(" v ")}`);
  return h("section.card.narrow.relic",
    h("h1", session.title(game)),
    h("p.dim", timeControl(time)),
    h("p.warning", notice),
    h("ul.rows", players.map((name, seat) => h("li", h("span.entry", playerLink(name)), scores && h("b", points(scores[seat]))))),
    h("div.status", h("strong", detail)),
    h("ol", { "aria-label": "Moves" }, moves.map((move) => h("li", move))));
}
