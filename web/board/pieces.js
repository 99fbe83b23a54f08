// Draws pieces. Each seat has a shape or an emblem of its own as well as a colour.

import { h, svg } from "../ui/dom.js";

const NAMED_TONES = ["red", "yellow", "black", "white"];
const CHESSMEN = ["king", "queen", "rook", "bishop", "knight", "pawn"];

/** The class that gives a seat its colour: the one that the seat is named for, if it is. */
export function tone(seatNames, seat) {
  const name = seatNames[seat]?.toLowerCase();
  return `tone-${NAMED_TONES.includes(name) ? name : seat === null ? "none" : seat % 4}`;
}

const text = (words, size) => svg("text", { x: 50, y: 52, "font-size": size }, words);

const EMBLEMS = [
  () => svg("circle.emblem", { cx: 50, cy: 50, r: 21 }),
  () => svg("path.emblem", { d: "M50 27 73 50 50 73 27 50Z" }),
  () => svg("path.emblem", { d: "M50 28 71 65H29Z" }),
  () => svg("path.emblem", { d: "M50 28V72M28 50H72" }),
];

const SHAPES = {
  disc: (seat) => [svg("circle.body", { cx: 50, cy: 50, r: 41 }), seat !== null && EMBLEMS[seat % 4]()],
  cross: () => svg("path.stroke", { d: "M27 27 73 73M73 27 27 73" }),
  ring: () => svg("circle.stroke", { cx: 50, cy: 50, r: 26 }),
  box: (seat) => [svg("rect.wash", { x: 11, y: 11, width: 78, height: 78, rx: 9 }), text(String(seat + 1), 40)],
};

export function drawPiece({ seat, shape }, seatNames) {
  if (CHESSMEN.includes(shape)) {
    return h("img.piece", { src: `/static/chess/${shape}-${seat ? 1 : 0}.svg`, alt: "", draggable: "false" });
  }
  const parts = Object.hasOwn(SHAPES, shape) ? SHAPES[shape](seat) : text(shape, Math.min(64, 130 / shape.length));
  return svg("svg.piece", { viewBox: "0 0 100 100", class: tone(seatNames, seat), "aria-hidden": "true" }, parts);
}

export function namePiece({ seat, shape }, seatNames) {
  const plain = seat !== null && Object.hasOwn(SHAPES, shape);
  return [seatNames[seat], !plain && shape].filter(Boolean).join(" ");
}

/** The small mark that stands beside a seat's name. */
export const seatMark = (seatNames, seat) => h("span.seat-mark", drawPiece({ seat, shape: "disc" }, seatNames));
