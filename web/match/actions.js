// Lists what one can do about a match besides moving. An action is a button's attributes, with its `label` and `run`.

import { accept, challenge, incomingChallenges, pendingType } from "../net/matchmaking.js";
import { server } from "../net/session.js";
import { shareDialog } from "../net/share.js";
import { button, closeDialogs, dialog, h } from "../ui/dom.js";
import { lastChoice, seatDue } from "./rolls.js";
import { chosenTime, inviteButton, levelChoice, playBotsButton, timeChoice, tooFewBots } from "./setup.js";

const opponents = (players, seat) => players.filter((_, index) => index !== seat);

export function runningActions({ state, mySeat }) {
  if (mySeat === null) return [];
  const undoAction = { label: "Undo", run: () => undo(state), disabled: lastChoice(state, mySeat) < 0 };
  // Only a match against bots may be aborted, and a bot never agrees to a draw.
  return [state.may_abort ? undoAction : drawAction(state), { label: "Resign", run: () => confirmResigning(state) }];
}

/** `variation` is null while the match's own moves are shown. */
export function finishedActions({ match, variation, ply, address, exploring, toggleExplorer, leaveVariation }) {
  const { state } = variation ?? match;
  const endsInGameOver = variation ? seatDue(state, state.ply) === null : state.reason === "rules";
  const shareLabel = variation ? "Link to this line" : "Link to this move";
  let leading = null;
  if (variation) leading = { label: "Back to the match", run: leaveVariation };
  else if (match.mySeat !== null) leading = rematchAction(state, match.record?.rated);
  return [
    leading && { ...leading, class: "primary", "data-leading": true },
    { label: "Explorer", run: toggleExplorer, "aria-expanded": String(exploring), "data-leading": !leading },
    { label: "Play from here", run: () => playFrom(state, ply), disabled: ply === state.ply && endsInGameOver },
    { label: shareLabel, run: () => shareDialog(shareLabel, address) },
  ].filter(Boolean);
}

function drawAction({ match, ply, seat, draw_offers }) {
  const run = () => server.ask("draw", { match, ply });
  if (draw_offers.includes(seat)) return { label: "Draw offered", run, disabled: true };
  return draw_offers.length ? { label: "Accept the draw", run, class: "primary" } : { label: "Offer a draw", run };
}

function confirmResigning({ match }) {
  const resign = () => {
    closeDialogs();
    return server.ask("resign", { match });
  };
  dialog("Resign this match?", h("div.actions", button("Keep playing", closeDialogs), button("Resign", resign, { class: "primary" })));
}

/**
 * A stored move is never changed, so this aborts the match, and starts another from just before the player's last choice.
 * If there were rolls, it names this match, so that the same ones come again.
 */
async function undo(state) {
  const { match, game, time, players, seat, start, moves, rolls } = state;
  const kept = moves.slice(0, lastChoice(state, seat));
  try {
    await server.ask("abort", { match });
  } catch (error) {
    if (error.code !== "match_over") throw error; // as when the request was sent again after a break
  }
  const undoes = rolls.size > 0 ? match : null;
  await challenge({ game, time, seat, start, moves: kept, undoes, opponents: opponents(players, seat) }, { replace: true });
}

/** In a rematch everyone moves on by one seat. */
function rematchAction({ game, time, players, seat, start }, rated) {
  const incoming = [...incomingChallenges.values()].find((each) => each.game === game && players.includes(each.by));
  if (incoming) return { label: "Accept the rematch", run: () => accept(incoming.challenge) };
  const rotated = [players.at(-1), ...players.slice(0, -1)];
  const nextSeat = (seat + 1) % players.length;
  const run = () => challenge({ game, time, start, rated, seat: nextSeat, opponents: opponents(rotated, nextSeat) });
  return { label: players.length > 1 ? "Rematch" : "Play again", run, disabled: pendingType() === "challenge" };
}

async function playFrom({ game, start, moves, view }, ply) {
  const position = { game, start, moves: moves.slice(0, ply) };
  const { turn, rolling } = await server.ask("position", position);
  const seat = turn ?? rolling;
  const getTerms = () => ({ ...position, seat, time: chosenTime() });
  const seats = view.seats.length;
  dialog(`Play ${view.seats[seat]} from here`, [
    h("div.setup", seats > 1 && levelChoice(), timeChoice()),
    h("div.actions",
      !tooFewBots(seats) && playBotsButton(seats, getTerms),
      seats > 1 && inviteButton(seats, getTerms),
      button("Cancel", closeDialogs)),
  ]);
}
