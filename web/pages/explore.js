// The explorer as a page of its own: any game, from its start.

import { addressKeeper, addressWith, readCount, readLine } from "../match/url_state.js";
import { linkDialog } from "../match/actions.js";
import { Board } from "../board/board.js";
import { Branch } from "../match/variation.js";
import { button, fill, h, update } from "../ui/dom.js";
import { Explorer } from "../analysis/explorer_panel.js";
import { notify } from "../ui/notices.js";
import { go, missing, setTitle } from "../ui/router.js";
import { link, session } from "../net/session.js";
import { Sheet } from "../match/move_list.js";
import { Stepper } from "../match/stepper.js";
import { chosen } from "../match/setup.js";
import { typingForm } from "../match/move_input.js";
import { capital, toMove } from "../ui/format.js";

export async function explorePage({ root, query, signal }) {
  const { previews } = session.welcome;
  const game = query.get("game") || (chosen.game in previews ? chosen.game : Object.keys(previews)[0]);
  const start = query.get("start") || null;
  let view;
  try {
    ({ view } = await link.ask("position", { game, start }));
  } catch (error) {
    return missing(root, `${capital(error.message)}.`);
  }
  if (signal.aborted) return;

  const trunk = { game, start, players: view.seats, moves: [], written: [], movers: [] };
  let branch = new Branch(trunk, 0, readLine(query), { changed: draw, refused: (error) => notify(`${capital(error.message)}.`) });
  let cursor = readCount(query, "ply") ?? Infinity;
  let turned = false;

  const keepAddress = addressKeeper(signal);
  const board = new Board((move) => follow([move], 1));
  const stepper = new Stepper((ply) => ((cursor = ply), draw()), () => ((turned = !turned), draw()), signal);
  const sheet = new Sheet((ply) => stepper.pick(ply));
  const explorer = new Explorer(follow, () => stepper.pick(shownPly() - 1), signal);
  const typing = typingForm(() => branch.viewAt(shownPly())?.moves ?? "The position has not come yet.", (move) => follow([move], 1));
  const status = h("div.status", { role: "status" });
  const games = [...new Set([...Object.keys(previews), game])];
  const onchange = ({ target }) => go(`/explore?${new URLSearchParams({ game: target.value })}`);
  const page = h("div.match.explore",
    h("div.table", board.element),
    h("div.side", explorer.element, h("div.panels", h("section.card",
      h("header", h("h1", "Explore"), h("select", { "aria-label": "Game", onchange }, games.map((value) => h("option", { value, selected: value === game }, session.title(value))))),
      status,
      h("div.actions", button("Link to this line", () => linkDialog("Link to this line", address()))),
      sheet.element, stepper.element, typing))));

  const shownPly = () => Math.min(cursor, branch.state.ply);
  const address = () => addressWith({ game, start, ply: shownPly() < branch.state.ply ? shownPly() : null, line: branch.ownMoves });

  function follow(moves, count) {
    const ply = shownPly();
    branch = branch.after(ply, moves);
    cursor = ply + count;
    draw();
  }

  function draw() {
    if (signal.aborted) return;
    const [{ state }, ply] = [branch, shownPly()];
    const known = branch.viewAt(ply);
    view = known ?? view; // until the server answers, the last board stays up
    board.show(view, { flipped: Boolean(view.flips) && turned, playable: Boolean(known), steering: "keyboard" });
    sheet.show(state, ply);
    stepper.show(ply, state.ply, { running: false, flips: view.flips });
    explorer.show(state, ply, view.seats);
    page.dataset.ply = known ? ply : "";
    keepAddress(address());
    if (!known) return;
    const played = ply ? `${view.seats[state.movers[ply - 1]]} played ${state.written[ply - 1]}` : "The start";
    const captions = (view.captions ?? []).map((caption, seat) => caption && `${view.seats[seat]}: ${caption}`);
    const words = [toMove(view, state.movers[ply] ?? state.turn), [played, ...captions].filter(Boolean).join(" · ")];
    update(status, words, () => [h("strong", words[0]), h("small.dim", words[1])]);
  }

  setTitle(`Explore ${session.title(game)}`);
  fill(root, page);
  session.onChange(draw, signal);
  draw();
}
