// Says how a match or a variation stands. A status is [headline, detail].

import { h, update } from "../ui/dom.js";
import { duration } from "../ui/format.js";
import { isRollDue, seatDue } from "./rolls.js";

const FORFEIT = "by forfeit";
const HOW_WON = { resigned: "by resignation", time: "on time", illegal: FORFEIT, crashed: FORFEIT, abandoned: FORFEIT };

const checkNote = (view) => (view.places?.some(({ mark }) => mark === "check") ? ", in check" : "");

export function showStatus(element, [headline, detail]) {
  update(element, [headline, detail], () => [h("strong", headline), h("small.dim", detail)]);
}

/** Says whose move or roll it is after `ply` plies, where the board is `view`. */
export function toMove(state, ply, view) {
  const seat = seatDue(state, ply);
  if (seat === null || !Object.keys(view.moves).length) return "The game is over here";
  return `${view.seats[seat]} to ${isRollDue(state, ply) ? "roll" : "move"}${checkNote(view)}`;
}

/** Says which move or roll led to `ply`. `verbs` has the word for each. */
export function lastMove({ movers, written, rolls }, ply, { seats }, verbs = ["played", "rolled"]) {
  return ply === 0 ? "The start" : `${seats[movers[ply - 1]]} ${verbs[Number(rolls.has(ply - 1))]} ${written[ply - 1]}`;
}

export function variationStatus(state, ply, view) {
  return ["Not played in the match", `${lastMove(state, ply, view, ["plays", "rolls"])}. ${toMove(state, ply, view)}.`];
}

/** `plan` says what premove or hint this player has. */
export function runningStatus(state, ply, plan) {
  const { view, turn, rolling, seat, time, movers, rolls, draw_offers } = state;
  if (rolling !== null) return [rolling === seat ? "Rolling for you" : `${view.seats[rolling]} to roll`, plan];
  const headline = (turn === seat ? "Your turn" : `${view.seats[turn]} to move`) + checkNote(view);
  const offers = draw_offers.filter((by) => by !== seat).map((by) => `${view.seats[by]} offers a draw.`);
  if (ply < state.ply) return [headline, "You are looking at an earlier position."];
  const notes = [takebackNote(state), ...offers, plan].filter(Boolean);
  if (notes.length) return [headline, notes.join(" ")];
  const isFirst = turn === seat && !movers.some((mover, index) => mover === seat && !rolls.has(index));
  return [headline, time && isFirst ? "The time of your first move is given back." : ""];
}

function takebackNote({ takeback_offer: offer, seat, view, written }) {
  if (!offer) return "";
  return `${offer.by === seat ? "You ask" : `${view.seats[offer.by]} asks`} to take back ${written[offer.to]}.`;
}

export function finishedStatus({ state, record }, ply) {
  const [headline, detail] = result(state);
  if (ply === state.ply) return [headline, detail];
  const thinkMs = record?.plies[ply - 1]?.think_ms;
  return [headline, lastMove(state, ply, state.view) + (thinkMs == null ? "" : ` in ${duration(thinkMs)}`)];
}

/** Gives the result in a few words, and the server's own account where that says more. */
function result({ reason, detail, scores, view }) {
  const winner = view.seats[scores?.indexOf(1)];
  if (reason === "unknown" && scores?.length === 2) {
    // An imported file's own words, such as "Time forfeit", need not say who won.
    const headline = winner === undefined ? "Draw" : `${winner} wins`;
    if (!detail?.startsWith(headline)) return [headline, detail ?? ""];
  }
  if (winner === undefined || !(reason in HOW_WON)) return [detail, ""];
  return [`${winner} wins ${HOW_WON[reason]}`, reason === "time" ? detail.split(": ")[0] : detail]; // the record has the milliseconds
}
