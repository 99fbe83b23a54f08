// Shows what a match's record tells without its rules: its tags and downloads, and if need be its bare moves.

import { gameTitle, server } from "../net/session.js";
import { button, entry, h } from "../ui/dom.js";
import { plainName, playerLink, points, storedTimeControl } from "../ui/format.js";
import { saveFile } from "../ui/save.js";

const FORMATS = { pgn: "PGN", jsonl: "JSON Lines", csv: "CSV" };

/** The file comes over the socket, since a closed server gives out no record by HTTP. */
async function download(match, format) {
  const { text } = await server.ask("export", { match, format });
  saveFile(`${match}.${format}`, [text]);
}

export function downloadsAndTags({ match, tags }) {
  const known = Object.entries(tags).filter(([, value]) => /[^?.\s-]/.test(value)); // PGN writes "?", "-" or "????.??.??"
  const downloadButton = ([format, name]) => button(name, () => download(match, format), { "aria-label": `Download ${name}` });
  return [
    h("div.downloads", h("h2", "Download"), Object.entries(FORMATS).map(downloadButton)),
    known.length > 0 && h("dl.tags", { "aria-label": "Tags" }, known.map(([name, value]) => [h("dt.dim", name), h("dd", h("bdi", value))])),
  ];
}

/** Makes the whole page of a match that the server has no rules for, and so no board. */
export function recordOnly({ state, record, imported, namesArePlayers }) {
  const { game, players, scores, detail, moves, notice } = state;
  const showName = namesArePlayers ? playerLink : plainName;
  return h("section.card.narrow.record-only",
    h("h1", gameTitle(game)),
    h("p.dim", storedTimeControl(state, imported)),
    h("p.warning", notice),
    h("ul.rows", players.map((name, seat) => h("li", entry(showName(name)), scores && h("b", points(scores[seat]))))),
    h("div.status", h("strong", detail ?? "Not finished")),
    h("ol", { "aria-label": "Moves" }, moves.map((move) => h("li", move))),
    record && downloadsAndTags(record));
}
