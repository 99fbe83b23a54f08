// Sums up the review of a game with chance, in which each roll has its `luck` and each move its `loss`.

import { chartPoint, curveKey, seatCurve } from "../match/charts.js";

export const isRoll = (ply) => ply.luck !== undefined;
export const hasChance = ([first]) => isRoll(first) || first.loss !== undefined;

export function totalsOf(plies, seat) {
  const sum = (field) => plies.reduce((total, ply) => total + (ply.seat === seat ? (ply[field] ?? 0) : 0), 0);
  return { luck: sum("luck"), loss: sum("loss") };
}

/** Utilities come in any unit, so these functions write a value to the place that gives the largest score four digits. */
export function chanceFigures(plies) {
  const largest = Math.max(...plies.flatMap(({ played, best }) => [Math.abs(played.score), Math.abs(best.score)])) || 1;
  const places = Math.max(0, Math.min(20, 3 - Math.floor(Math.log10(largest))));
  const plain = (value) => Math.abs(value).toFixed(places);
  return { plain, signed: (value) => (value < 0 && Number(plain(value)) ? "−" : "+") + plain(value) };
}

/** Draws each seat's luck so far. */
export function luckChart(plies, seats, movers) {
  const sums = movers.map((seat) => {
    let sum = 0;
    return plies.map((ply) => (sum += ply.seat === seat ? (ply.luck ?? 0) : 0));
  });
  const largest = Math.max(...sums.flat().map(Math.abs)) || 1;
  const curve = (seat, nth) => seatCurve(seats, seat, sums[nth].map((sum, index) => chartPoint(index, plies.length, sum / largest)));
  return { note: [movers.map((seat) => curveKey(seats, seat)), "· so far"], shapes: movers.map(curve) };
}
