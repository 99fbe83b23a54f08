// Shows the explorer as a page of its own, for any game from its start.

import { ExplorerPanel } from "../analysis/explorer_panel.js";
import { Board } from "../board/board.js";
import { moveInput } from "../match/move_input.js";
import { emptyMoveList, showMoves } from "../match/move_list.js";
import { lastPlaces } from "../match/rolls.js";
import { chosen } from "../match/setup.js";
import { lastMove, showStatus, toMove } from "../match/status.js";
import { Stepper } from "../match/stepper.js";
import { addressSetter, addressWith, readCount, readLine } from "../match/url_state.js";
import { Variation } from "../match/variation.js";
import { gameIds, gameOptions, gameTitle, server, session } from "../net/session.js";
import { shareDialog } from "../net/share.js";
import { button, fill, h, select } from "../ui/dom.js";
import { facts, withQuery } from "../ui/format.js";
import { go, setTitle, showNotFound } from "../ui/router.js";

export async function explorePage({ root, query, signal }) {
  const game = query.get("game") || (gameIds().includes(chosen.game) ? chosen.game : gameIds()[0]);
  const start = query.get("start") || null;
  const position = await server.ask("position", { game, start }).catch((error) => showNotFound(root, error));
  if (!position || signal.aborted) return;

  let { view } = position; // the board that is shown, which stays up until the next has been fetched
  const unplayed = { game, start, players: view.seats, moves: [], written: [], movers: [], rolls: [] };
  let variation = new Variation(unplayed, 0, readLine(query), draw);
  let cursor = readCount(query, "ply") ?? Infinity;
  const shownPly = () => Math.min(cursor, variation.state.ply);
  const address = () => addressWith({ game, start, ply: cursor < variation.state.ply ? cursor : null, line: variation.ownMoves });
  const setAddress = addressSetter(signal);

  const onMove = (move) => tryLine([move], 1);
  const board = new Board(onMove);
  const stepper = new Stepper({ onPly: showPly, onTurn: draw, signal });
  const moveList = emptyMoveList();
  const explorer = new ExplorerPanel({ onLine: tryLine, onStepBack: () => stepper.step(-1), signal });
  const status = h("div.status", { role: "status" });
  const onchange = ({ target }) => go(withQuery("/explore", { game: target.value }));
  const card = h("section.card",
    h("header", h("h1", "Explore"), select({ "aria-label": "Game", onchange }, gameOptions([...new Set([...gameIds(), game])]), game)),
    status,
    h("div.actions", button("Link to this line", () => shareDialog("Link to this line", address()))),
    moveList,
    stepper.element,
    moveInput({ getView: () => variation.viewAt(shownPly()), onMove }));
  const page = h("div.match.explore", h("div.board-column", board.element), h("div.side", explorer.element, h("div.panels", card)));

  function showPly(ply) {
    cursor = ply;
    draw();
  }

  function tryLine(moves, count) {
    const ply = shownPly();
    variation = variation.continued(ply, moves);
    showPly(ply + count);
  }

  function draw() {
    if (signal.aborted) return;
    const { state } = variation;
    const ply = shownPly();
    const fetched = variation.viewAt(ply);
    view = fetched ?? view;
    const last = lastPlaces(variation, ply, fetched);
    board.show(view, { flipped: Boolean(view.flips) && stepper.turned, playable: Boolean(fetched), takesArrows: "after-tab", last });
    showMoves(moveList, state, ply, { onPly: (to) => stepper.goTo(to) });
    stepper.show(variation, ply, view);
    explorer.show(state, ply, view.seats);
    page.classList.toggle("has-rolls", state.rolls.size > 0 || state.rolling !== null);
    page.dataset.ply = fetched ? ply : "";
    setAddress(address());
    const captions = (view.captions ?? []).map((caption, seat) => caption && `${view.seats[seat]}: ${caption}`);
    if (fetched) showStatus(status, [toMove(state, ply, view), facts(lastMove(state, ply, view), ...captions)]);
  }

  setTitle(`Explore ${gameTitle(game)}`);
  fill(root, page);
  session.on("change", draw, signal);
  draw();
}
