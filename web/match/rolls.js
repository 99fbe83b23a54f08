// Tells rolls from moves in a match's or a variation's state, whose `rolls` is the set of the indexes of its outcomes.

const MOST_TOLD = 60; // plies
const inWords = new Intl.ListFormat("en-GB");

/** Gives the seat that is to move or to roll after `ply` plies, or null at the end. */
export const seatDue = ({ movers, turn, rolling }, ply) => movers[ply] ?? turn ?? rolling;

export const isRollDue = (state, ply) => (ply < state.ply ? state.rolls.has(ply) : state.rolling !== null);

/** Gives the index of the last move that `seat` chose before `ply`, or -1. */
export function lastChoice({ movers, rolls }, seat, ply = movers.length) {
  return movers.findLastIndex((mover, index) => index < ply && mover === seat && !rolls.has(index));
}

/** Gives the view of a `position` event. Where a roll is due, its moves are the outcomes, each with its `probability`. */
export function viewWithOutcomes({ view, outcomes }) {
  if (!outcomes) return view;
  const moves = Object.entries(outcomes).map(([text, probability]) => [text, { text, places: [], probability }]);
  return { ...view, moves: Object.fromEntries(moves) };
}

/** Lists the places of the last ply that touched any, going back over rolls so that a roll does not hide the move before it. */
export function lastPlaces(shown, ply, view) {
  const names = (view?.places ?? []).filter(({ last }) => last).map(({ name }) => name);
  if (names.length || !view?.places || !shown.state.rolls.has(ply - 1)) return names;
  return lastPlaces(shown, ply - 1, shown.viewAt(ply - 1));
}

/**
 * Says what led to `ply`, as in "Black rolled 3 and played e3b3. You rolled 2."
 * That is all since `mySeat` last chose a move, or with no such seat the last two turns.
 */
export function recentPlies(state, ply, seats, mySeat) {
  const { movers, written, rolls } = state;
  const first = mySeat === null ? turnStart(state, turnStart(state, ply)) : lastChoice(state, mySeat, ply) + 1;
  const turns = [];
  for (let index = Math.max(first, ply - MOST_TOLD); index < ply; index++) {
    if (movers[index] !== turns.at(-1)?.seat) turns.push({ seat: movers[index], deeds: [] });
    const { deeds } = turns.at(-1);
    // A move that is called "roll" goes without saying once its outcome is told.
    const isImplied = written[index] === "roll" && index + 1 < ply && rolls.has(index + 1) && movers[index + 1] === movers[index];
    if (!isImplied) deeds.push(`${rolls.has(index) ? "rolled" : "played"} ${written[index]}`);
  }
  return turns.map(({ seat, deeds }) => `${seat === mySeat ? "You" : seats[seat]} ${inWords.format(deeds)}.`).join(" ");
}

/** Gives the index at which the turn that holds the last of `ply` plies began. For a lone seat, each ply is a turn. */
function turnStart({ movers, players }, ply) {
  if (players.length === 1) return Math.max(0, ply - 1);
  return movers.findLastIndex((mover, index) => index < ply && mover !== movers[ply - 1]) + 1;
}
