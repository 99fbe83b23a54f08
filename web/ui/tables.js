// Builds tables: plain ones, and ratings with their error bars.

import { h, svg } from "./dom.js";

const BAR_MARGIN_PERCENT = 4; // room for the dot at either end

export const signed = (number) => `${number < 0 ? "−" : "+"}${Math.abs(Math.round(number))}`;
export const rowHeading = (...content) => h("th", { scope: "row" }, content);
export const row = (heading, cells, attributes = {}) => h("tr", attributes, rowHeading(heading), cells.map((cell) => h("td", cell)));

/** Makes a table with a heading for each column. A heading of null leaves a blank corner. */
export function table(selector, headings, rows, footer = null) {
  const cells = headings.map((heading) => (heading === null ? h("td") : h("th", { scope: "col" }, heading)));
  return h(selector, h("thead", h("tr", cells)), h("tbody", rows), footer && h("tfoot", footer));
}

/** Lets a wide table scroll sideways, by the keyboard too. */
export const scrolling = (label, wide) => h("div.scrolls", { tabindex: 0, role: "group", "aria-label": label }, wide);

/** `nameCell` shows a standing's player. `moreCells` gives its cells under `moreHeadings`. */
export function ratingTable(standings, nameCell, moreHeadings, moreCells) {
  const range = ({ elo, elo_error }) => [elo - (elo_error ?? 0), elo + (elo_error ?? 0)];
  const ends = standings.filter(({ elo }) => elo !== null).flatMap(range);
  const least = Math.min(...ends);
  const span = Math.max(...ends) - least || 1;
  const x = (elo) => `${BAR_MARGIN_PERCENT + ((100 - 2 * BAR_MARGIN_PERCENT) * (elo - least)) / span}%`;
  const errorBar = (standing) => {
    const [x1, x2] = range(standing).map(x);
    const dot = svg("circle", { cx: x(standing.elo), cy: "50%", r: 4 });
    return svg("svg.error-bar", { "aria-hidden": "true" }, svg("line", { x1, x2, y1: "50%", y2: "50%" }), dot);
  };
  const rating = ({ elo, elo_error }) => [h("b", signed(elo)), elo_error > 0 && h("small.dim", ` ±${Math.round(elo_error)}`)];
  const rows = standings.map((standing, index) => h("tr",
    h("td.dim", index + 1),
    rowHeading(nameCell(standing)),
    h("td", standing.elo !== null && rating(standing)),
    h("td", standing.elo !== null && errorBar(standing)),
    moreCells(standing).map((cell) => h("td", cell))));
  return scrolling("Ratings", table("table.ratings", ["#", "Player", "Elo", "95% range", ...moreHeadings], rows));
}
