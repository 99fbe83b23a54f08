// Draws a bot's rating as its matches were played, with a line for each version.

import { h, svg } from "../ui/dom.js";
import { signed } from "../ui/tables.js";
import { briefMoment } from "./moments.js";

const TICKS = 4; // about as many as an axis has
const LEAST_SPAN_ELO = 100;
const LABEL_ROOM_PERCENT = 8;

/** Gives round numbers at even steps, from one at or below `least` to one at or above `most`. */
function ticks(least, most) {
  const rough = Math.max(1, (most - least) / TICKS);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(least / step);
  return Array.from({ length: Math.ceil(most / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** Matches come in bursts that are days apart, so the axis counts matches, and each version begins where the last ended. */
function linesOf(ratings) {
  let before = 0;
  return [...new Set(ratings.map(({ version }) => version))].map((version) => {
    const points = ratings.filter((each) => each.version === version).sort((a, b) => a.games - b.games);
    const line = { version, points: points.map((point) => ({ ...point, count: before + point.games })) };
    before = line.points.at(-1).count;
    return line;
  });
}

/** The line of the version `chosen` stands out. Places are in percent, so that the text keeps its size on any screen. */
export function ratingChart(ratings, chosen, labelOf) {
  const lines = linesOf(ratings);
  const elos = ratings.map(({ elo }) => elo);
  const padding = Math.max(0, LEAST_SPAN_ELO - (Math.max(...elos) - Math.min(...elos))) / 2;
  const [across, up] = [ticks(0, lines.at(-1).points.at(-1).count), ticks(Math.min(...elos) - padding, Math.max(...elos) + padding)];
  const x = (count) => (100 * count) / across.at(-1);
  const y = (elo) => (100 * (up.at(-1) - elo)) / (up.at(-1) - up[0]);

  const level = (elo) => [
    svg("line.rule", { x2: "100%", y1: `${y(elo)}%`, y2: `${y(elo)}%` }),
    svg("text", { x: -8, y: `${y(elo)}%`, dy: "0.35em", "text-anchor": "end" }, elo === 0 ? "0" : signed(elo)),
  ];
  const mark = (count) => svg("text", { x: `${x(count)}%`, y: "100%", dy: "1.5em", "text-anchor": "middle" }, count);
  const line = ({ version, points }, index) => {
    const last = points.at(-1);
    const end = { cx: `${x(last.count)}%`, cy: `${y(last.elo)}%` };
    const hasRoom = index === lines.length - 1 || x(lines[index + 1].points.at(-1).count - last.count) >= LABEL_ROOM_PERCENT;
    return svg(version === chosen ? "g.version.chosen" : "g.version",
      svg("title", `${labelOf(version)}: ${signed(last.elo)} on ${briefMoment(last.at_ms)}`),
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
        svg("path", { d: `M${points.map(({ count, elo }) => `${x(count)} ${y(elo)}`).join("L")}` })),
      svg("circle", { ...end, r: 4 }),
      (hasRoom || version === chosen) && svg("text", { x: end.cx, y: end.cy, dy: -9, "text-anchor": "middle" }, labelOf(version)));
  };
  const inWords = lines.map(({ version, points }) => `${labelOf(version)} reached ${signed(points.at(-1).elo)}`).join(", ");
  return h("figure.rating-chart",
    h("small.dim", "Elo"),
    h("div", svg("svg", { role: "img", "aria-label": `Rating over time: ${inWords}` }, up.map(level), across.map(mark), lines.map(line))),
    h("figcaption.dim", `Matches played, from ${briefMoment(ratings[0].at_ms)} to ${briefMoment(ratings.at(-1).at_ms)}`));
}
