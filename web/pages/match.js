// One address for playing a match, watching it, and replaying it.

import { actionsFor } from "../match/actions.js";
import { addressKeeper, addressWith, readCount, readLine } from "../match/url_state.js";
import { Board } from "../board/board.js";
import { details } from "../match/details.js";
import { button, closeDialogs, fill, h, update } from "../ui/dom.js";
import { Graph } from "../match/charts.js";
import { Line } from "../match/model.js";
import { fetched, notify } from "../ui/notices.js";
import { withoutRules } from "../match/record_only.js";
import { missing, setTitle } from "../ui/router.js";
import { Seats } from "../match/seats.js";
import { link, session } from "../net/session.js";
import { Sheet } from "../match/move_list.js";
import { Stepper } from "../match/stepper.js";
import { typingForm } from "../match/move_input.js";
import { capital, duration, terms, toMove, verdict } from "../ui/format.js";

const TICK_MS = 50;

export function matchPage({ root, id, query, signal }) {
  let cursor = readCount(query, "ply"); // null follows the last move
  let turned = false;
  let sentAtPly = null;
  let view = null;
  let study; // of a finished match: null while it is fetched, and then { Branch, explorer, analysis }
  let branch = null; // shown in place of the match's own line
  let exploring = query.has("explore");

  const line = new Line(id, signal, draw, (error) => missing(root, `${capital(error.message)}.`));
  const keepAddress = addressKeeper(signal);
  const onMove = (move) => (line.running ? play(move) : follow(shownPly(), [move], 1));
  const board = new Board(onMove);
  const seats = new Seats();
  const stepper = new Stepper(pick, () => ((turned = !turned), draw()), signal);
  const sheet = new Sheet((ply) => stepper.pick(ply));
  const graph = new Graph(pickInMatch);
  const [heading, status, spoken, actions] = [h("header"), h("div.status", { tabindex: -1 }), h("p.unseen", { role: "status" }), h("div.actions")];
  const typing = typingForm(legalMoves, onMove);
  const about = h("section.card.details");
  const panels = h("div.panels", h("section.card", heading, status, actions, sheet.element, stepper.element, typing), graph.element, about);
  const page = h("div.match", h("div.table", seats.above, board.element, seats.below), h("div.side", panels), spoken);

  const shown = () => branch ?? line;
  const shownPly = () => Math.min(cursor ?? Infinity, shown().state.ply);
  const myTurn = () => line.running && line.state.seat !== null && line.state.turn === line.state.seat && sentAtPly !== line.state.ply;
  const address = (ply) => addressWith({ ply, explore: exploring ? 1 : null, from: branch?.fork, line: branch?.ownMoves });

  function legalMoves() {
    if (line.running) return myTurn() ? line.state.view.moves : "It is not your turn.";
    return shown().viewAt(shownPly())?.moves ?? "The position has not come yet.";
  }

  /** To step back as far as a branch's fork is to return to the match. */
  function pick(ply) {
    if (ply <= branch?.fork) branch = null;
    cursor = ply < shown().state.ply ? ply : null;
    draw();
  }

  function pickInMatch(ply) {
    branch = null;
    draw();
    stepper.pick(ply);
  }

  /** Lay out `moves` from `ply` of the line that is shown, and play `count` of them. */
  function follow(ply, moves, count) {
    if (branch && ply > branch.fork) {
      branch = branch.after(ply, moves);
    } else {
      const same = moves.findIndex((move, index) => move !== line.state.moves[ply + index]);
      const listeners = { changed: draw, refused: (error) => notify(`${capital(error.message)}.`) };
      branch = same < 0 ? null : new study.Branch(line.state, ply + same, moves.slice(same), listeners);
    }
    cursor = ply + count;
    draw();
  }

  async function beginStudy() {
    study = null;
    const { Analysis, Branch, Explorer } = (await fetched(import("../analysis/index.js"))) ?? {};
    if (!Branch || signal.aborted) return;
    const showLine = (ply, moves, count) => {
      branch = null;
      follow(ply, moves, count);
      board.element.scrollIntoView({ block: "nearest" }); // on a phone it is far above
    };
    const analysis = line.state.ply > 0 ? new Analysis(line.state, { changed: draw, pick: pickInMatch, follow: showLine }, signal) : null;
    const explorer = new Explorer((moves, count) => follow(shownPly(), moves, count), () => stepper.pick(shownPly() - 1), signal);
    study = { Branch, analysis, explorer };
    if (analysis) graph.element.before(analysis.element);
    const [from, moves] = [Math.min(readCount(query, "from") ?? 0, line.state.ply), readLine(query)];
    if (moves.length) follow(from, moves, (cursor ?? from + moves.length) - from);
    else draw();
  }

  function drawStudy(ply) {
    const { explorer, analysis } = study;
    analysis?.show(branch ? Math.min(ply, branch.fork + 1, line.state.ply) : ply);
    if (exploring) explorer.show(shown().state, ply, view.seats);
    else explorer.hide();
    if (!exploring) explorer.element.remove();
    else if (!explorer.element.parentNode) panels.before(explorer.element);
  }

  const offered = () => actionsFor(line, shown(), shownPly(), {
    address: address(shownPly()),
    leaveBranch: () => pickInMatch(branch.fork),
    explorer: { open: exploring, toggle: () => ((exploring = !exploring), draw()) },
  });

  async function play(move) {
    sentAtPly = line.state.ply;
    draw();
    try {
      await link.ask("move", { match: id, ply: sentAtPly, move });
    } catch (error) {
      sentAtPly = null;
      draw();
      throw error;
    }
  }

  function statement(ply) {
    const { state } = shown();
    const names = state.view.seats;
    if (branch && ply > branch.fork) {
      return ["Not played in the match", `${names[state.movers[ply - 1]]} plays ${state.written[ply - 1]}. ${toMove(view, state.movers[ply] ?? state.turn)}.`];
    }
    if (!line.running) {
      const [headline, detail] = verdict(line.state, names);
      const think = line.record?.plies[ply - 1]?.think_ms;
      const where = ply ? `${names[state.movers[ply - 1]]} played ${state.written[ply - 1]}${think == null ? "" : ` in ${duration(think)}`}` : "The start";
      return [headline, ply < state.ply ? where : detail];
    }
    if (sentAtPly === state.ply) return ["Sending your move…", ""];
    const offers = state.draw_offers.filter((seat) => seat !== state.seat).map((seat) => `${names[seat]} offers a draw.`);
    const first = state.time && state.turn === state.seat && !state.ticking && "Make your first move within a minute.";
    const note = ply < state.ply ? "You are looking at an earlier position." : offers.join(" ") || first || "";
    const check = state.view.places?.some(({ mark }) => mark === "check") ? ", in check" : "";
    return [(state.turn === state.seat ? "Your turn" : `${names[state.turn]} to move`) + check, note];
  }

  let lastPly = null;
  let wasRunning = false;
  function draw() {
    const { state } = line;
    if (!state || signal.aborted) return;
    if (!state.view) return update(root, [state.notice, Boolean(line.record)], () => withoutRules(line));
    if (!line.running && study === undefined) beginStudy();
    if (branch?.ownMoves.length === 0) [cursor, branch] = [branch.fork, null]; // its first move was refused
    if (!page.parentNode) fill(root, page);
    // A player who is looking back must not miss their turn while their clock runs.
    if (state.ply !== lastPly && lastPly !== null && cursor !== null && myTurn()) {
      lastPly = state.ply;
      return pick(state.ply);
    }
    // A choice of move, or a question about resigning, must not outlive what it was about.
    const justEnded = wasRunning && !line.running;
    if (justEnded || (state.ply !== lastPly && document.querySelector(".choices"))) closeDialogs();
    if (justEnded && (typing.contains(document.activeElement) || actions.contains(document.activeElement))) status.focus({ preventScroll: true });
    [lastPly, wasRunning] = [state.ply, line.running];

    const ply = shownPly();
    const known = shown().viewAt(ply);
    view = known ?? view ?? state.view; // until the server answers, the last board stays up
    const playing = line.running && state.seat !== null;
    const trying = Boolean(study && (exploring || branch));
    const flipped = Boolean(view.flips) && (line.seat === 1) !== turned;
    board.show(view, { flipped, playable: trying ? Boolean(known) : myTurn() && ply === state.ply, steering: trying ? "keyboard" : playing });
    seats.show(line, shown(), ply, view, view.flips ? Number(flipped) : (line.seat ?? 0));
    const comments = line.record?.reason ? line.record.plies.map(({ comment }) => comment) : [];
    sheet.show(shown().state, ply, { marks: study?.analysis?.marks, comments, fork: branch?.fork });
    stepper.show(ply, shown().state.ply, { running: line.running, flips: view.flips });
    graph.show(line, Math.min(ply, branch?.fork ?? ply));
    if (study) drawStudy(ply);
    update(about, Boolean(line.record?.reason), () => line.record?.reason && details(line.record));
    typing.hidden = !playing && !trying;
    page.style.setProperty("--seats", Math.max(2, state.players.length));
    page.dataset.ply = known ? ply : "";
    // A branch that the address names is not laid out until the study has come.
    if (study !== null) keepAddress(address(ply < shown().state.ply ? ply : null));

    const title = session.title(state.game);
    const ladder = line.record?.ladder;
    setTitle(`${title}: ${state.players.join(" v ")}`);
    update(heading, [ladder, state.notice, line.imported], () => [
      h("h1", title),
      h("p.dim", terms(state.time, line.imported), ladder && [" · ", h("a", { href: `/archive?${new URLSearchParams({ ladder })}` }, ladder)]),
      state.notice && h("p.warning", state.notice),
    ]);
    const [headline, detail] = statement(ply);
    update(status, [headline, detail], () => [h("strong", headline), h("small.dim", detail)]);
    status.dataset.state = line.running ? (state.turn === state.seat ? "mine" : "theirs") : "over";
    const { movers, written } = shown().state;
    const aside = branch && ply > branch.fork;
    const played = ply && !aside ? `${view.seats[movers[ply - 1]]} played ${written[ply - 1]}. ` : "";
    update(spoken, [played, headline, (line.running || aside) && detail], () => played + (aside || ply === state.ply ? `${headline}. ${detail}` : ""));
    // Each button looks its action up when it is pressed, so that it need not be rebuilt after every move.
    const press = (index) => () => offered()[index][1]();
    update(actions, offered(), () => offered().map(([label, , attributes], index) => button(label, press(index), attributes)));
  }

  const ticker = setInterval(() => line.running && seats.tick(line, shownPly()), TICK_MS);
  session.onChange(draw, signal);
  signal.addEventListener("abort", () => clearInterval(ticker));
}
