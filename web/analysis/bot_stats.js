// How a bot's search has behaved: a table by phase of the match, and a small plot of each figure.

import { fill, h, svg } from "../ui/dom.js";
import { session } from "../net/session.js";
import { capital, counted } from "../ui/format.js";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const FIGURES = {
  moves: ["Moves", (count) => count.toLocaleString("en")],
  depth: ["Depth", (depth) => depth.toFixed(1)],
  nodes: ["Nodes a move", compact],
  nodes_per_s: ["Nodes a second", compact],
  hit_rate: ["Hit rate", percent],
  cutoff_rate: ["Cutoffs", percent],
  fill: ["Fill", percent],
};
const PLOTTED = ["depth", "nodes_per_s", "hit_rate", "cutoff_rate", "fill"];

export function countersCard(reports) {
  const body = h("div");
  const show = (index) => fill(body, phaseTable(reports[index]), h("div.plots", PLOTTED.map((figure) => plot(reports[index].steps, figure))));
  const name = ({ game, version, matches }) => [session.title(game), version && `version ${version}`, counted(matches, "match", "matches")].filter(Boolean).join(" · ");
  const choice = reports.length === 1
    ? h("span.dim", name(reports[0]))
    : h("select", { "aria-label": "Game and version", onchange: ({ target }) => show(target.value) }, reports.map((report, value) => h("option", { value }, name(report))));
  show(0);
  return h("section.card.wide.counters", h("header.spread", h("h2", "Search"), choice), body,
    h("p.dim.footnote", "As the bot reported it in its newest matches. A phase is a third of a match. Hits and cutoffs are shares of its table's probes."));
}

function phaseTable({ phases, all }) {
  const columns = [...phases, { ...all, phase: "all" }];
  const row = ([figure, [heading, write]]) =>
    all[figure] !== null && h("tr", h("th", { scope: "row" }, heading), columns.map((each) => h("td", each[figure] === null ? "" : write(each[figure]))));
  return h("div.scrolls", { tabindex: 0, role: "group", "aria-label": "Search by phase" }, h("table",
    h("thead", h("tr", h("td"), columns.map(({ phase }) => h("th", { scope: "col" }, capital(phase))))),
    h("tbody", Object.entries(FIGURES).map(row))));
}

/** From the first move to the last, on a scale that begins at zero. */
function plot(steps, figure) {
  const [heading, write] = FIGURES[figure];
  const known = steps.map((step, index) => [(100 * (index + 0.5)) / steps.length, step[figure]]).filter(([, value]) => value !== null);
  if (!known.length) return null;
  const most = Math.max(...known.map(([, value]) => value));
  const points = known.map(([x, value]) => `${x} ${94 - (84 * value) / (most || 1)}`);
  const words = `${heading} over the match: ${known.map(([, value]) => write(value)).join(", ")}`;
  return h("figure",
    h("figcaption", h("b", heading), h("span.dim", `0 to ${write(most)}`)),
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": words },
      svg("path.axis", { d: "M0 94H100" }),
      svg("path.trend", { d: `M${points.join("L")}` }),
      svg("path.trend.dots", { d: points.map((point) => `M${point}h0`).join("") })),
    h("div.ends.dim", { "aria-hidden": "true" }, h("span", "first move"), h("span", "last")));
}
