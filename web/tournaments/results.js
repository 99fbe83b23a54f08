// Shows a tournament's standings, and the pairings of a round.

import { button, entry, h } from "../ui/dom.js";
import { facts, matchPath, plainName, playerLink, points } from "../ui/format.js";
import { rowHeading, scrolling, table } from "../ui/tables.js";

const FRACTIONS = ["", "¼", "½", "¾"];
const figure = (number) => `${Math.floor(number) || ""}${FRACTIONS[(4 * number) % 4]}` || "0";
const short = (letters, title) => h("abbr", { title }, letters);

/** `remove` takes a player's name. It is null for a reader who may remove nobody. */
export function standingsTable({ system, status, standings, rounds }, me, remove) {
  if (!standings.length) return h("p.dim", "Nobody has joined.");
  const columns = !rounds.length ? [] : [
    ["Points", (row) => h("b", figure(row.points))],
    system === "swiss" && [short("Buch.", "Buchholz"), (row) => figure(row.buchholz)],
    [short("S-B", "Sonneborn-Berger"), (row) => figure(row.sonneborn_berger)],
  ].filter(Boolean);
  const about = ({ bot, withdrawn, here, wins, draws, losses }) => facts(
    withdrawn ? "withdrawn" : !here && status !== "finished" && "away",
    wins + draws + losses > 0 && `+${wins} =${draws} −${losses}`,
    bot && "bot");
  const removal = ({ name, withdrawn }) => name !== me && !withdrawn
    && button("×", () => remove(name), { class: "quiet", "aria-label": `Remove ${name}` });
  const rows = standings.map((row, index) => h("tr", { class: row.name === me && "mine" },
    h("td.dim", rounds.length ? row.rank : index + 1),
    rowHeading(entry(playerLink(row.name), about(row))),
    columns.map(([, cell]) => h("td", cell(row))),
    remove && h("td", removal(row))));
  const headings = ["#", "Player", ...columns.map(([heading]) => heading), ...(remove ? [null] : [])];
  return scrolling("Standings", table("table.standings", headings, rows));
}

export function tieBreakNote({ system }) {
  const buchholz = "by Buchholz, which adds up the opponents' points, then ";
  return h("p.dim.footnote", `Ties are broken ${system === "swiss" ? buchholz : ""}by Sonneborn-Berger, which adds up `,
    "the points of beaten opponents and half those of drawn ones, and then by wins.");
}

export function pairingRows({ pairings, bye }, me) {
  const line = (first, result, second) => [h("span.paired", first), h("span.score", result), h("span.paired", second)];
  const pairingRow = (pairing) => {
    const [first, second] = pairing.players.map(plainName);
    const content = line(first, resultOf(pairing), second);
    return h("li", { class: pairing.players.includes(me) && "mine" }, pairing.match ? h("a", { href: matchPath(pairing.match) }, content) : content);
  };
  return h("ul.rows.pairings", pairings.map(pairingRow),
    bye !== null && h("li", { class: bye === me && "mine" }, line(plainName(bye), h("b", "1"), h("span.dim", "bye"))));
}

function resultOf({ match, scores, absent, voided }) {
  if (voided) return h("span.dim", "void");
  if (!scores) return match ? h("span.badge", "Watch") : h("span.dim", "waiting");
  return [h("b", scores.map(points).join("–")), absent.length > 0 && h("small.dim", "forfeit")];
}
