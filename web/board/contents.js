// Draws all that one place holds: a piece, a pile or a stack, and its label.

import { h, svg } from "../ui/dom.js";
import { drawPiece, drawStar, label, seatColour, showsItsSeat, styleOf } from "./pieces.js";

const MOST_SEEDS = 12; // drawn in a pit; its number says the rest
// Each seat's seeds have a shape of their own: round, diamond, triangular or square.
const SEEDS = ["M43 17a7 7 0 0 0 14 0a7 7 0 0 0-14 0Z", "M50 8 57 17 50 26 43 17Z", "M50 9 58 24H42Z", "M44 11H56V23H44Z"];
const STACK_RISE = 26; // from the lowest piece to the highest, in hundredths of a cell

const square = (selector, ...parts) => svg(selector, { viewBox: "0 0 100 100", "aria-hidden": "true" }, parts);

/** Gives the shapes that only their colour would tell apart, because several seats have them on this board. */
export function sharedShapes(places) {
  const pieces = places.flatMap(({ piece, under = [] }) => (piece ? [...under, piece] : [])).filter((piece) => !showsItsSeat(piece));
  const owners = new Map(pieces.map(({ shape, seat }) => [shape, seat]));
  return new Set(pieces.filter(({ shape, seat }) => seat > 1 || owners.get(shape) !== seat).map(({ shape }) => shape));
}

/** `ghost` is a piece that is passing through in a move that is not yet finished. */
export function drawContents(place, view, { shared, ghost }) {
  const passing = ghost && drawPiece(ghost, view.seats);
  passing?.classList.add("ghost");
  return [
    place.square === "star" && drawStar(),
    place.piece ? drawStack(place, view, shared) : passing,
    place.label && square("svg.place-label", label(place.label, Math.min(22, 170 / place.label.length))),
  ];
}

/** Says what a place's text is written on. A seat's text off the board is the count of a pile of its pieces. */
function groundOf({ square, piece }, style) {
  if (square === "gap") return piece.seat === null ? null : "pile";
  return style === "tiles" ? "tile" : null;
}

function drawStack(place, { seats, style }, shared) {
  const { piece, under = [] } = place;
  if (style === "pits" && "count" in piece) return drawSeeds(piece, seats);
  const layers = [...under, piece];
  const drawn = layers.map((layer) => drawPiece(layer, seats, groundOf(place, style)));
  if (drawn.length > 1) {
    drawn.forEach((layer, index) => Object.assign(layer.style, { scale: 0.74, top: `${STACK_RISE * (0.5 - index / under.length)}%` }));
  }
  const isCounted = under.length > 0 || "count" in piece;
  const needsEmblem = piece.seat !== null && shared.has(piece.shape) && !showsItsSeat(piece);
  const badges = [
    isCounted && drawCount(layers.reduce((sum, { count = 1 }) => sum + count, 0)),
    needsEmblem && h("span.owner", drawPiece({ seat: piece.seat, shape: "disc" }, seats)),
  ].filter(Boolean);
  return badges.length ? h("span.piece.stack", drawn, badges) : drawn[0];
}

function drawCount(count) {
  const text = String(count);
  return square("svg.count", svg("circle", { cx: 50, cy: 50, r: 46 }), label(text, Math.min(68, 120 / text.length)));
}

function drawSeeds({ seat, count }, seats) {
  const shown = Math.min(count, MOST_SEEDS);
  const seed = (_, index) => svg("path.body", { d: SEEDS[styleOf(seat)], transform: `rotate(${(360 * index) / shown} 50 50)` });
  const seeds = square("svg.piece.seeds", Array.from({ length: shown }, seed), label(String(count), count < 100 ? 36 : 24));
  seeds.classList.add(seatColour(seats, seat));
  return seeds;
}
