// Puts what a board shows into words, for a screen reader.

import { namePiece } from "./pieces.js";

const MARKS = { win: "winning line", check: "in check" };
const SQUARES = { gap: "off the board", star: "star" };

/** Gives what people call a place. */
export function nameOf({ name, label, x, y }, { style, height }, inHand) {
  if (label) return label;
  if (inHand) return "in hand";
  return style === "rack" ? `column ${x + 1}, row ${height - y}` : name;
}

function nameContents({ piece, under = [], drawn }, { seats, style }) {
  if (!piece) return drawn ? "drawn" : "empty";
  const counted = (count) => `${count} ${style === "pits" ? "seed" : "piece"}${count === 1 ? "" : "s"}`;
  const nameLayer = (layer) => [namePiece(layer, seats), "count" in layer && counted(layer.count)].filter(Boolean).join(", ");
  return [...under, piece].reverse().map(nameLayer).join(" on ");
}

/** Says where a place is, what it holds, and what part it has in a move. */
export function describePlace(place, view, { inHand, last, chosen, hinted, movable }) {
  const notes = [last && "last move", chosen && "selected", hinted && "legal move", movable && !chosen && "can move"];
  const words = [nameOf(place, view, inHand), SQUARES[place.square], nameContents(place, view), MARKS[place.mark], ...notes];
  return words.filter(Boolean).join(", ");
}

/** Gives a sentence for each seat that has goals, which come as [side, seat]. */
export function nameGoals(goals, seats) {
  const sidesOf = (seat) => goals.filter(([, owner]) => owner === seat).map(([side]) => side);
  return seats.flatMap((name, seat) => (sidesOf(seat).length ? `${name}: ${sidesOf(seat).join(" and ")}` : []));
}
