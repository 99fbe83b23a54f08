// Shows how a bot's search has behaved: a table by phase of the match, and a small plot of each figure.

import { gameTitle } from "../net/session.js";
import { fill, h, plot, select, svg } from "../ui/dom.js";
import { capital, counted, facts } from "../ui/format.js";
import { row, scrolling, table } from "../ui/tables.js";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
const rate = (share) => `${(100 * share).toFixed(1)}%`;
const FIGURES = [
  { field: "moves", heading: "Moves", write: (count) => count.toLocaleString("en") },
  { field: "depth", heading: "Depth", write: (depth) => depth.toFixed(1), plotted: true },
  { field: "nodes", heading: "Nodes a move", write: compact },
  { field: "nodes_per_s", heading: "Nodes a second", write: compact, plotted: true },
  { field: "hit_rate", heading: "Hit rate", write: rate, plotted: true },
  { field: "cutoff_rate", heading: "Cutoffs", write: rate, plotted: true },
  { field: "fill", heading: "Fill", write: rate, plotted: true },
];
const PLOTTED = FIGURES.filter(({ plotted }) => plotted);
const ZERO_Y = 94;
const HIGHEST_Y = 10;

/** Makes the card for a bot's reports, of which there is one for each game and version. */
export function botStatsCard(reports) {
  const body = h("div");
  const show = (report) => fill(body, phaseTable(report), h("div.trends", PLOTTED.map((figure) => trend(report, figure))));
  const names = reports.map(({ game, version, matches }) =>
    facts(gameTitle(game), version && `version ${version}`, counted(matches, "match", "matches")));
  const choice = select({ "aria-label": "Game and version", onchange: ({ target }) => show(reports[target.value]) }, [...names.entries()]);
  show(reports[0]);
  return h("section.card.wide.bot-stats",
    h("header.spread", h("h2", "Search"), reports.length > 1 ? choice : h("span.dim", names[0])),
    body,
    h("p.dim.footnote", "As the bot reported it in its newest matches. A phase is a third of a match. ",
      "Hits and cutoffs are shares of its table's probes."));
}

function phaseTable({ phases, all }) {
  const columns = [...phases, { ...all, phase: "all" }];
  const figureRow = ({ field, heading, write }) => row(heading, columns.map((column) => column[field] !== null && write(column[field])));
  const rows = FIGURES.filter(({ field }) => all[field] !== null).map(figureRow);
  return scrolling("Search by phase", table("table", [null, ...columns.map(({ phase }) => capital(phase))], rows));
}

/** Plots a figure from the first move to the last, on a scale that begins at zero. */
function trend({ steps }, { field, heading, write }) {
  const known = steps.map((step, index) => ({ index, value: step[field] })).filter(({ value }) => value !== null);
  if (!known.length) return null;
  const most = Math.max(...known.map(({ value }) => value));
  const y = (value) => ZERO_Y - ((ZERO_Y - HIGHEST_Y) * value) / (most || 1);
  const points = known.map(({ index, value }) => `${(100 * (index + 0.5)) / steps.length} ${y(value)}`);
  return h("figure",
    h("figcaption", h("b", heading), h("span.dim", `0 to ${write(most)}`)),
    plot(`${heading} over the match: ${known.map(({ value }) => write(value)).join(", ")}`, 100,
      svg("path.axis", { d: `M0 ${ZERO_Y}H100` }),
      svg("path.trend", { d: `M${points.join("L")}` }),
      svg("path.trend.dots", { d: points.map((point) => `M${point}h0`).join("") })),
    h("div.ends.dim", { "aria-hidden": "true" }, h("span", "first move"), h("span", "last")));
}
