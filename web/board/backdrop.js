// Draws what lies under the places and never changes: hexagons, the lines between points, and the seats' goals.

import { h, svg } from "../ui/dom.js";
import { seatColour, seatMark } from "./pieces.js";

const OPPOSITE = { top: "bottom", bottom: "top", left: "right", right: "left" };
const RADIUS = 1 / Math.sqrt(3); // of a hexagon that is one cell wide
// A hexagon's corners, clockwise from the top.
const CORNERS = [[0, -RADIUS], [0.5, -RADIUS / 2], [0.5, RADIUS / 2], [0, RADIUS], [-0.5, RADIUS / 2], [-0.5, -RADIUS / 2]];
// For each side of the rhombus, the corners of each hexagon that lie along it.
const OUTER_CORNERS = { top: [5, 0, 1], bottom: [4, 3, 2], left: [5, 4, 3], right: [0, 1, 2] };

const cornersOf = ([x, y], which) => which.map((corner) => [x + CORNERS[corner][0], y + CORNERS[corner][1]]);

/** Gives the goals as [side, seat], by the sides that the reader sees. */
export function goalsSeen({ goals = {} }, { flipped }) {
  return Object.entries(goals).map(([side, seat]) => [flipped ? OPPOSITE[side] : side, seat]);
}

export function drawBackdrop(view, geometry) {
  if (!view.grid && !view.goals) return null;
  const { width, height } = geometry;
  const outline = view.grid === "hex" ? hexSide : straightSide;
  const goals = goalsSeen(view, geometry).map(([side, seat]) => ({ seat, ...outline(side, view, geometry) }));
  const band = ({ seat, points }) => svg("g.goal", { class: seatColour(view.seats, seat) },
    svg("polyline.rim", { points }), svg("polyline", { points }));
  const emblem = ({ seat, middle }) => {
    const mark = seatMark(view.seats, seat);
    Object.assign(mark.style, geometry.offsets(middle));
    return mark;
  };
  const ground = { hex: hexagons, points: pointsAndLines }[view.grid]?.(view, geometry);
  const picture = svg("svg", { viewBox: `0 0 ${width} ${height}` }, goals.map(band), ground);
  return h("div.backdrop", { "aria-hidden": "true" }, picture, goals.map(emblem));
}

function straightSide(side, _, { width, height }) {
  const [x, y] = [side === "right" ? width : 0, side === "bottom" ? height : 0];
  const end = side === "top" || side === "bottom" ? [width, y] : [x, height];
  return { points: [[x, y], end], middle: [(x + end[0]) / 2, (y + end[1]) / 2] };
}

function hexSide(side, view, geometry) {
  const [columns, rows] = [view.width - (view.height - 1) / 2, view.height];
  const isAcross = side === "top" || side === "bottom";
  const cell = (column, row) => geometry.middle({ x: column + row / 2, y: row });
  const along = (step, out = 0) => ({
    top: cell(step, -out), bottom: cell(step, rows - 1 + out), left: cell(-out, step), right: cell(columns - 1 + out, step),
  })[side];
  const length = isAcross ? columns : rows;
  const points = Array.from({ length }, (_, step) => cornersOf(along(step), OUTER_CORNERS[side])).flat();
  const notch = Math.floor(length / 2) + (side === "top" || side === "left" ? -0.1 : -0.9); // between two hexagons
  return { points, middle: along(notch, 0.75) };
}

function hexagons({ places, columns, rows, height }, geometry) {
  const hexagon = (place) => svg("polygon.hexagon", { points: cornersOf(geometry.middle(geometry.seen(place)), [0, 1, 2, 3, 4, 5]) });
  // Text is set large and then shrunk, since browsers round a font's size before they scale it.
  const label = (text, at) => svg("text.axis", { transform: `translate(${geometry.middle(at)}) scale(0.01)` }, text);
  return [
    places.filter(({ square }) => square !== "gap").map(hexagon),
    geometry.inOrder(columns).map((text, x) => label(text, { x: x + height / 2 + 0.1, y: height + 0.35 })),
    geometry.inOrder(rows).map((text, y) => label(text, { x: y / 2 - 1.2, y })),
  ];
}

function pointsAndLines({ places, lines = [], style }, geometry) {
  const middles = new Map(places.map((place) => [place.name, geometry.middle(geometry.seen(place))]));
  const spot = ({ name }) => {
    const [cx, cy] = middles.get(name);
    return style === "pits" ? svg("circle.pit", { cx, cy, r: 0.45 }) : svg("circle.point", { cx, cy, r: 0.09 });
  };
  return [
    svg("rect.ground", { width: geometry.width, height: geometry.height, rx: 0.2 }),
    lines.map((line) => svg("polyline.line", { points: line.map((name) => middles.get(name)) })),
    places.filter(({ square }) => square !== "gap").map(spot),
  ];
}
