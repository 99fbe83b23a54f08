// Draws charts along a finished match, with a column for each move and zero across the middle.

import { SEAT_STYLES, seatColour } from "../board/pieces.js";
import { h, plot, svg, update } from "../ui/dom.js";
import { duration } from "../ui/format.js";

const WIDTH = 600;
export const MIDDLE = 50;
const REACH = 46; // how far a value of 1 lies from the middle
const UNPROVED_REACH = 0.85; // only a proved win or loss is drawn at 1 or -1
const SQUEEZE_START = 1.2; // scores are drawn nearly in proportion up to this multiple of the usual one

/** Gives [x, y] for the move at `index` of `count`, with a value from -1 to 1. */
export const chartPoint = (index, count, value) => [((index + 0.5) / count) * WIDTH, MIDDLE - REACH * value];
/** Joins points for an SVG path. The first comes twice, so that a lone point still shows. */
export const polyline = (points) => [points[0], ...points].map((point) => point.join(" ")).join("L");

export const seatCurve = (seats, seat, points) =>
  svg(`path.curve.dash-${seat % SEAT_STYLES}`, { class: seatColour(seats, seat), d: `M${polyline(points)}` });
export const curveKey = (seats, seat) =>
  h("span.key", svg("svg", { viewBox: "0 0 24 4" }, seatCurve(seats, seat, [[1, 2], [23, 2]])), seats[seat]);

/** Scores come in any unit. This gives a function that puts each between -1 and 1, and squeezes all but the smallest `share`. */
export function scoreScale(evaluations, share = 0.9) {
  const sizes = evaluations.filter(({ win_in }) => !win_in).map(({ score }) => Math.abs(score)).sort((a, b) => a - b);
  const usual = sizes[Math.floor(sizes.length * share)] || sizes.at(-1) || 1;
  return ({ score, win_in }) => (win_in ? Math.sign(win_in) : UNPROVED_REACH * Math.tanh(score / usual / SQUEEZE_START));
}

/** Frames the shapes for `count` moves, with a cursor that `showCursors` moves. A click goes to a move. */
export function chart({ title, note, shapes }, count, onPly) {
  const picture = plot(`${title} by move`, WIDTH, svg("path.axis", { d: `M0 ${MIDDLE}H${WIDTH}` }), shapes, svg("path.cursor"));
  picture.addEventListener("click", ({ clientX }) => {
    const { left, width } = picture.getBoundingClientRect();
    onPly(Math.ceil(((clientX - left) / width) * count));
  });
  return h("figure.chart", h("figcaption", h("b", title), h("span.dim", note)), picture);
}

/** Points each chart in `element` at the move that led to `ply`. */
export function showCursors(element, ply, count) {
  const [x] = chartPoint(ply - 1, count, 0);
  for (const cursor of element.querySelectorAll(".cursor")) cursor.setAttribute("d", ply ? `M${x} 0V${2 * MIDDLE}` : "");
}

/** Bots count in units of their own, so each has its own scale. */
function scoreChart(plies, { movers, view: { seats } }) {
  const curves = seats.flatMap((_, seat) => {
    const reported = [...plies.keys()].filter((index) => movers[index] === seat && typeof plies[index].info?.score === "number");
    if (!reported.length) return [];
    const scale = scoreScale(reported.map((index) => plies[index].info));
    const direction = seat === 1 && seats.length === 2 ? -1 : 1;
    const points = reported.map((index) => chartPoint(index, plies.length, direction * (scale(plies[index].info) || 0)));
    return [{ key: curveKey(seats, seat), shape: seatCurve(seats, seat, points) }];
  });
  const note = [curves.map(({ key }) => key), seats.length === 2 && `· up is good for ${seats[0]}`];
  return curves.length ? { title: "Score", note, shapes: curves.map(({ shape }) => shape) } : null;
}

/** The first seat's times rise from the middle, and the others' hang from it. */
function timeChart(plies, { movers, view: { seats } }) {
  if (plies.every(({ think_ms }) => think_ms === null)) return null;
  const longest = plies.reduce((most, { think_ms }) => Math.max(most, think_ms ?? 0), 0);
  const column = WIDTH / plies.length;
  const shapes = plies.map(({ think_ms }, index) => {
    const height = think_ms === null ? 0 : Math.max(1, (REACH * think_ms) / (longest || 1));
    const y = movers[index] === 0 ? MIDDLE - height : MIDDLE;
    return svg("rect.bar", { class: seatColour(seats, movers[index]), x: (index + 0.15) * column, y, width: 0.7 * column, height });
  });
  return { title: "Time", note: `${seats[0]} above · longest ${duration(longest)}`, shapes };
}

/** Shows the charts that a finished match's record gives: each bot's score, and each move's time. */
export function showRecordCharts(element, { finishedRecord, state }, ply, onPly) {
  const plies = finishedRecord?.plies ?? [];
  const contents = () => [scoreChart(plies, state), timeChart(plies, state)].filter(Boolean);
  update(element, plies.length, () => contents().map((content) => chart(content, plies.length, onPly)));
  showCursors(element, ply, plies.length);
}
