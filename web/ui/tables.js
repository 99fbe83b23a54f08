// A table of ratings, each with its error bar.

import { h, svg } from "./dom.js";

export const signed = (number) => `${number < 0 ? "−" : "+"}${Math.abs(Math.round(number))}`;

/** `who` makes a row's first cell, and `columns` the others, by heading. */
export function ratingTable(rows, who, columns) {
  const rated = rows.filter(({ elo }) => elo !== null);
  const least = Math.min(...rated.map(({ elo, elo_error }) => elo - (elo_error ?? 0)));
  const most = Math.max(...rated.map(({ elo, elo_error }) => elo + (elo_error ?? 0)));
  const x = (elo) => `${4 + (92 * (elo - least)) / (most - least || 1)}%`;
  const bar = ({ elo, elo_error }) =>
    elo !== null && svg("svg.error-bar", { "aria-hidden": "true" },
      svg("line", { x1: x(elo - (elo_error ?? 0)), x2: x(elo + (elo_error ?? 0)), y1: "50%", y2: "50%" }),
      svg("circle", { cx: x(elo), cy: "50%", r: 4 }));
  const figure = ({ elo, elo_error }) => elo !== null && [h("b", signed(elo)), elo_error > 0 && h("small.dim", ` ±${Math.round(elo_error)}`)];
  const headings = ["#", "Player", "Elo", "95% range", ...Object.keys(columns)];
  return h("div.scrolls", { tabindex: 0, role: "group", "aria-label": "Ratings" }, h("table.ratings",
    h("thead", h("tr", headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", rows.map((row, place) => h("tr",
      h("td.dim", String(place + 1)),
      h("th", { scope: "row" }, who(row)),
      h("td", figure(row)),
      h("td", bar(row)),
      Object.values(columns).map((cell) => h("td", String(cell(row)))))))));
}

/** For a game with no rivals, where nobody is beaten. */
export function utilityTable(rows, who) {
  return h("table",
    h("thead", h("tr", ["Player", "Played", "Mean utility"].map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", rows.map((row) => h("tr", h("th", { scope: "row" }, who(row)), h("td", String(row.games)), h("td", String(row.utility ?? ""))))));
}
