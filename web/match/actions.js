// Lists what one can do about a match besides moving. An action is a button's attributes, with its `label` and `run`.

import { accept, challenge, incomingChallenges, pendingType } from "../net/matchmaking.js";
import { server } from "../net/session.js";
import { shareDialog } from "../net/share.js";
import { button, closeDialogs, dialog, h } from "../ui/dom.js";
import { tournamentPath } from "../ui/format.js";
import { go } from "../ui/router.js";
import { lastChoice, seatDue } from "./rolls.js";
import { chosenTime, inviteButton, playBotsButton, timeChoice, tooFewBots } from "./setup.js";
import { SkillChoice, botsNear, skillAfter } from "./skill.js";

const opponents = (players, seat) => players.filter((_, index) => index !== seat);

export function runningActions({ state, mySeat }, playing) {
  if (mySeat === null) return [];
  const hintAction = { label: "Hint", run: () => playing.askForHint(), disabled: !playing.isMyTurn };
  const resignAction = { label: "Resign", run: () => confirmResigning(state) };
  // Only a match against bots may be aborted, and a bot never agrees to a draw.
  if (state.may_abort) return [takebackAction(state, "Undo"), hintAction, resignAction];
  if (state.takeback_offer) return [...answersToTakeback(state), resignAction];
  return [...(state.may_take_back ? [takebackAction(state, "Take back")] : []), drawAction(state), resignAction];
}

/** `variation` is null while the match's own moves are shown. */
export function finishedActions({ match, variation, ply, address, exploring, toggleExplorer, leaveVariation }) {
  const { state } = variation ?? match;
  const endsInGameOver = variation ? seatDue(state, state.ply) === null : state.reason === "rules";
  const shareLabel = variation ? "Link to this line" : "Link to this move";
  let leading = null;
  if (variation) leading = { label: "Back to the match", run: leaveVariation };
  else if (state.tournament) leading = { label: "Standings", run: () => go(tournamentPath(state.tournament)) };
  else if (match.mySeat !== null) leading = rematchAction(state, match.record?.rated);
  return [
    leading && { ...leading, class: "primary", "data-leading": true },
    !variation && match.mySeat !== null && nextSkillAction(state, match.record?.rated),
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

function takebackAction(state, label) {
  const to = lastChoice(state, state.seat);
  const run = () => server.ask("takeback", { match: state.match, to }).catch((error) => {
    if (error.cause !== "no_takebacks" || !state.may_abort) throw error;
    return startAgain(state, to);
  });
  return { label, run, disabled: to < 0 };
}

function answersToTakeback({ match, seat, takeback_offer: { to, agreed } }) {
  const decline = () => server.ask("decline_takeback", { match });
  if (agreed.includes(seat)) return [{ label: "Cancel the takeback", run: decline }];
  return [{ label: "Allow it", run: () => server.ask("takeback", { match, to }), class: "primary" }, { label: "Decline", run: decline }];
}

/**
 * Against a bot that cannot take moves back, this aborts the match, and starts another from its first `plies`.
 * If there were rolls, it names this match, so that the same ones come again.
 */
async function startAgain(state, plies) {
  const { match, game, time, players, seat, start, moves, rolls } = state;
  const kept = moves.slice(0, plies);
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

/** After a match against house bots, it offers the skill that is suggested, unless that would be a rematch. */
function nextSkillAction(state, rated) {
  const { game, time, players, seat } = state;
  const others = opponents(players, seat);
  const skill = others.length > 0 && others.every((name) => name.startsWith("house-")) && skillAfter(state);
  if (!skill || botsNear(skill, others.length).every((name) => others.includes(name))) return null;
  const run = () => challenge({ game, time, rated, seat, opponents: botsNear(skill, others.length) });
  return { label: `Try skill ${skill}`, run, title: "Suggested by your results", disabled: pendingType() === "challenge" };
}

async function playFrom({ game, start, moves, view }, ply) {
  const position = { game, start, moves: moves.slice(0, ply) };
  const { turn, rolling } = await server.ask("position", position);
  const seat = turn ?? rolling;
  const getTerms = () => ({ ...position, seat, time: chosenTime() });
  const seats = view.seats.length;
  const skill = new SkillChoice();
  skill.suggestFor(game);
  dialog(`Play ${view.seats[seat]} from here`, [
    h("div.setup", seats > 1 && skill.element, timeChoice()),
    h("div.actions",
      !tooFewBots(seats) && playBotsButton(seats, skill, getTerms),
      seats > 1 && inviteButton(seats, getTerms),
      button("Cancel", closeDialogs)),
  ]);
}
