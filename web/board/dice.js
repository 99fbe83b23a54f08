// Draws dice, each in a square of 100 units.

import { svg } from "../ui/dom.js";
import { label } from "./pieces.js";

// For each number, where its pips lie among three rows of three, counted from the top left.
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568", "0234568", "01235678", "012345678"];

const pip = (spot) => svg("circle", { cx: 26 + 24 * (spot % 3), cy: 26 + 24 * Math.floor(spot / 3), r: 9 });

/** A number is a count of pips, and a text is written. */
export function drawDie(face) {
  const shown = typeof face === "number" ? [...(PIPS[face] ?? "")].map(pip) : label(face);
  return svg("svg.die", { viewBox: "0 0 100 100", role: "img", "aria-label": `Die showing ${face}` },
    svg("rect", { x: 3, y: 3, width: 94, height: 94, rx: 18 }), shown);
}
