// Holds what the pages about tournaments share.

import { gameTitle } from "../net/session.js";
import { h } from "../ui/dom.js";
import { facts, timeControl } from "../ui/format.js";

export const SYSTEMS = { swiss: "Swiss", "round-robin": "Round-robin" };

export const describe = ({ system, game, time, rated }) => facts(SYSTEMS[system], gameTitle(game), timeControl(time), rated && "rated");

/** Resolves once the styles of these pages have come. The first page does without them. */
export const styles = new Promise((resolve) => {
  document.head.append(h("link", { rel: "stylesheet", href: "/static/css/tournaments.css", onload: resolve, onerror: resolve }));
});
