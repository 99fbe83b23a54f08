// What one can do about a match besides moving: resign, draw, undo, rematch, play from here.

import { button, dialog, h, shareable } from "../ui/dom.js";
import { localWarning } from "../pages/invitation.js";
import { accept, challenge, currentWish, offers } from "../net/matchmaking.js";
import { link, outwardUrl } from "../net/session.js";
import { chosenBots, chosenTime, enoughBots, invite, levelChoice, playAgainst, playLabel, timeChoice } from "./setup.js";

const opponents = ({ players, seat }) => players.filter((_, index) => index !== seat);

/** Each action is [label, function, attributes]. `shown` is the match's `line`, or a branch of it. */
export function actionsFor(line, shown, ply, { address, leaveBranch, explorer }) {
  const { state, seat } = line;
  if (line.running) return seat === null ? [] : whilePlaying(state);
  const aside = shown !== line;
  const goesOn = ply < shown.state.ply || (aside ? shown.state.turn !== null : state.reason !== "rules");
  const [label, action, attributes] = aside ? ["Back to the match", leaveBranch, { class: "primary" }] : seat === null ? [] : rematch(state, line.record?.rated);
  const linked = `Link to this ${aside ? "line" : "move"}`;
  return [
    label && [label, action, { ...attributes, "data-leading": true }],
    ["Explorer", explorer.toggle, { "aria-expanded": String(explorer.open), "data-leading": !label }],
    ["Play from here", () => playFrom(shown, ply), { disabled: !goesOn }],
    [linked, () => linkDialog(linked, address)],
  ].filter(Boolean);
}

function whilePlaying(state) {
  const { match, seat, draw_offers, may_abort, movers } = state;
  const resign = () => dialog("Resign this match?", (close) =>
    h("div.actions",
      button("Keep playing", close),
      button("Resign", () => {
        close();
        return link.ask("resign", { match });
      }, { class: "primary" })));
  const offered = draw_offers.includes(seat);
  const draw = [
    offered ? "Draw offered" : draw_offers.length ? "Accept the draw" : "Offer a draw",
    () => link.ask("draw", { match, ply: state.ply }),
    { disabled: offered, class: draw_offers.length && !offered ? "primary" : "plain" },
  ];
  // A bot never agrees to a draw.
  return [may_abort ? ["Undo", () => undo(state), { disabled: !movers.includes(seat) }] : draw, ["Resign", resign]];
}

/** A stored move is never changed, so this calls the match off, and starts another from just before the move. */
async function undo(state) {
  const { match, game, time, seat, start, moves, movers } = state;
  const kept = moves.slice(0, movers.lastIndexOf(seat));
  try {
    await link.ask("abort", { match });
  } catch (error) {
    if (error.code !== "match_over") throw error; // as when the request was sent again after a break
  }
  await challenge({ game, time, seat, start, moves: kept, opponents: opponents(state) }, { replace: true });
}

function rematch(state, rated) {
  const { game, time, players, start } = state;
  const offer = [...offers.values()].find((each) => each.game === game && players.includes(each.by));
  if (offer) return ["Accept the rematch", () => accept(offer.challenge), { class: "primary" }];
  const rotated = { players: [players.at(-1), ...players.slice(0, -1)], seat: (state.seat + 1) % players.length };
  const ask = () => challenge({ game, time, start, rated, seat: rotated.seat, opponents: opponents(rotated) });
  return [players.length > 1 ? "Rematch" : "Play again", ask, { class: "primary", disabled: currentWish()?.type === "challenge" }];
}

async function playFrom({ state: { game, start, moves, view } }, ply) {
  const position = { game, start, moves: moves.slice(0, ply) };
  const { turn } = await link.ask("position", position);
  const terms = () => ({ ...position, seat: turn, time: chosenTime() });
  const seats = view.seats.length;
  dialog(`Play ${view.seats[turn]} from here`, (close) => [
    h("div.terms", seats > 1 && levelChoice(), timeChoice()),
    h("div.actions",
      enoughBots(seats) && button(playLabel(seats), () => {
        close();
        return playAgainst(chosenBots(seats), terms());
      }, { class: "primary" }),
      seats > 1 && button(seats > 2 ? "Invite friends" : "Invite a friend", () => invite(terms(), seats)),
      button("Cancel", close)),
  ]);
}

export function linkDialog(title, address) {
  const { url, local } = outwardUrl(address);
  dialog(title, (close) => [shareable("Link", url), localWarning(local), h("div.actions", button("Close", close))]);
}
