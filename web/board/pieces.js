// Draws pieces, each in a square of 100 units. A seat has a shape or an emblem of its own as well as a colour.

import { h, svg } from "../ui/dom.js";

const NAMED_COLOURS = ["red", "yellow", "black", "white"];
const CHESSMEN = ["king", "queen", "rook", "bishop", "knight", "pawn"];
export const SEAT_STYLES = 4; // further seats use the same colours, emblems and dashes again

/** A view may have any whole number for a seat, such as the -1 of a board of 1 and -1. */
export const styleOf = (seat) => ((seat % SEAT_STYLES) + SEAT_STYLES) % SEAT_STYLES;

/** Gives the CSS class of a seat's colour, which is the one that the seat is named for, if it is named for one. */
export function seatColour(seatNames, seat) {
  if (seat === null) return "colour-none";
  const name = seatNames[seat]?.toLowerCase();
  return `colour-${NAMED_COLOURS.includes(name) ? name : styleOf(seat)}`;
}

/** Writes a text across the square, by default at a size that fits. */
export const label = (text, size = Math.min(64, 130 / text.length)) => svg("text", { x: 50, y: 52, "font-size": size }, text);

const EMBLEMS = [
  () => svg("circle.emblem", { cx: 50, cy: 50, r: 21 }),
  () => svg("path.emblem", { d: "M50 27 73 50 50 73 27 50Z" }),
  () => svg("path.emblem", { d: "M50 28 71 65H29Z" }),
  () => svg("path.emblem", { d: "M50 28V72M28 50H72" }),
];

const SHAPES = {
  disc: (seat) => [svg("circle.body", { cx: 50, cy: 50, r: 41 }), seat !== null && EMBLEMS[styleOf(seat)]()],
  crown: () => [svg("circle.body", { cx: 50, cy: 50, r: 41 }), svg("path.crown", { d: "M30 66 25 37 39 49 50 29 61 49 75 37 70 66Z" })],
  cross: () => svg("path.stroke", { d: "M27 27 73 73M73 27 27 73" }),
  ring: () => svg("circle.stroke", { cx: 50, cy: 50, r: 26 }),
  box: (seat) => [svg("rect.wash", { x: 11, y: 11, width: 78, height: 78, rx: 9 }), label(seat + 1, 40)],
};

const GROUNDS = {
  pile: (text) => [svg("circle.body", { cx: 50, cy: 50, r: 33 }), label(text, Math.min(40, 90 / text.length))],
  tile(text) {
    const tile = svg("rect", { x: 4, y: 4, width: 92, height: 92, rx: 8 });
    tile.style.setProperty("--doublings", Math.log2(Number(text) >= 1 ? Number(text) : 1));
    return [tile, label(text, Math.min(44, 112 / text.length))];
  },
};

/** A shape that is not known here is written as text, on the `ground` if one is named: "pile" or "tile". */
export function drawPiece({ seat, shape }, seatNames, ground = null) {
  if (CHESSMEN.includes(shape)) return h("img.piece", { src: `/static/chess/${shape}-${seat ? 1 : 0}.svg`, alt: "", draggable: "false" });
  const written = () => (ground ? svg(`g.${ground}`, GROUNDS[ground](shape)) : label(shape));
  const parts = Object.hasOwn(SHAPES, shape) ? SHAPES[shape](seat) : written();
  return svg("svg.piece", { viewBox: "0 0 100 100", class: seatColour(seatNames, seat), "aria-hidden": "true" }, parts);
}

/** Says whether more than its colour tells a piece from another seat's of the same shape. Chessmen are light or dark. */
export const showsItsSeat = ({ seat, shape }) => shape === "disc" || shape === "box" || (CHESSMEN.includes(shape) && seat < 2);

export function drawStar() {
  const petal = (turn) => svg("path", { d: "M50 50Q32 22 50 3Q68 22 50 50Z", transform: `rotate(${45 * turn} 50 50)` });
  return svg("svg.star", { viewBox: "0 0 100 100", "aria-hidden": "true" }, Array.from({ length: 8 }, (_, turn) => petal(turn)));
}

/** Names a piece for a screen reader, as in "White pawn" or "Red". */
export function namePiece({ seat, shape }, seatNames) {
  const seatSaysAll = seat !== null && shape !== "crown" && Object.hasOwn(SHAPES, shape);
  return [seatNames[seat], !seatSaysAll && shape].filter(Boolean).join(" ");
}

/** Makes the small mark that stands beside a seat's name. */
export const seatMark = (seatNames, seat) => h("span.seat-mark", drawPiece({ seat, shape: "disc" }, seatNames));
