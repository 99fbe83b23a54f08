// One address for playing a match, watching it, and replaying it.

import { actionsFor } from "./actions.js";
import { Board } from "./board.js";
import { button, closeDialogs, fill, h, update } from "./dom.js";
import { Graph } from "./graph.js";
import { Line } from "./line.js";
import { notify } from "./notices.js";
import { withoutRules } from "./relic.js";
import { missing, setTitle } from "./router.js";
import { Seats } from "./seats.js";
import { link, session } from "./session.js";
import { Sheet } from "./sheet.js";
import { Stepper } from "./stepper.js";
import { capital, duration, timeControl, verdict } from "./words.js";

const TICK_MS = 50;

export function matchPage({ root, id, query, signal }) {
  let cursor = /^\d+$/.test(query.get("ply")) ? Number(query.get("ply")) : null; // null follows the last move
  let turned = false;
  let sentAtPly = null;
  let view = null;
  let addressTimer;

  const line = new Line(id, signal, draw, (error) => missing(root, `${capital(error.message)}.`));
  const board = new Board(play);
  const seats = new Seats();
  const stepper = new Stepper(pick, () => ((turned = !turned), draw()), signal);
  const sheet = new Sheet((ply) => stepper.pick(ply));
  const graph = new Graph((ply) => stepper.pick(ply));
  const [heading, status, spoken, actions] = [h("header"), h("div.status", { tabindex: -1 }), h("p.unseen", { role: "status" }), h("div.actions")];
  const typed = h("input", { "aria-label": "Type a move", placeholder: "Type a move", autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const typing = h("form.typing", { onsubmit: playTyped }, typed);
  const page = h("div.match",
    h("div.table", seats.above, board.element, seats.below),
    h("div.side", h("section.card", heading, status, actions, sheet.element, stepper.element, typing), graph.element),
    spoken);

  const shownPly = () => Math.min(cursor ?? Infinity, line.state.ply);
  const myTurn = () => line.running && line.state.seat !== null && line.state.turn === line.state.seat && sentAtPly !== line.state.ply;

  function pick(ply) {
    cursor = ply < line.state.ply ? ply : null;
    // Browsers limit how often the address may change, and a held key would pass that limit.
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", location.pathname + (cursor === null ? "" : `?ply=${cursor}`)), 150);
    draw();
  }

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

  function playTyped(event) {
    event.preventDefault();
    if (!myTurn()) return notify("It is not your turn.");
    const moves = Object.entries(line.state.view.moves);
    const bare = (text) => text.replace(/[\s+#=x-]/g, "").replaceAll("0", "O");
    const meaning = (fold) => moves.filter(([move, { text }]) => [move, text].some((each) => fold(bare(each)) === fold(bare(typed.value))));
    const found = [meaning((text) => text), meaning((text) => text.toLowerCase())].find((each) => each.length === 1);
    if (!found) return notify(`That is not a legal move. One that is: ${moves[0][1].text}`);
    typed.value = "";
    return play(found[0][0]);
  }

  function statement(ply) {
    const { state } = line;
    const names = state.view.seats;
    if (!line.running) {
      const [headline, detail] = verdict(state, names);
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
    if (!state) return;
    if (!state.view) return update(root, state.notice, () => withoutRules(state));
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
    const known = line.viewAt(ply);
    view = known ?? view ?? state.view; // until the server answers, the last board stays up
    const playing = line.running && state.seat !== null;
    const flipped = Boolean(view.flips) && (state.seat === 1) !== turned;
    board.show(view, { flipped, playable: myTurn() && ply === state.ply, steering: playing });
    seats.show(line, ply, view, view.flips ? Number(flipped) : (state.seat ?? 0));
    sheet.show(state, ply);
    stepper.show(ply, state.ply, { running: line.running, flips: view.flips });
    graph.show(line, ply);
    typing.hidden = !playing;
    page.style.setProperty("--seats", Math.max(2, state.players.length));
    page.dataset.ply = known ? ply : "";

    const title = session.title(state.game);
    const ladder = line.record?.ladder;
    setTitle(`${title}: ${state.players.join(" v ")}`);
    update(heading, [ladder, state.notice], () => [
      h("h1", title),
      h("p.dim", timeControl(state.time), ladder && [" · ", h("a", { href: `/archive?${new URLSearchParams({ ladder })}` }, ladder)]),
      state.notice && h("p.warning", state.notice),
    ]);
    const [headline, detail] = statement(ply);
    update(status, [headline, detail], () => [h("strong", headline), h("small.dim", detail)]);
    status.dataset.state = line.running ? (state.turn === state.seat ? "mine" : "theirs") : "over";
    const played = ply ? `${view.seats[state.movers[ply - 1]]} played ${state.written[ply - 1]}. ` : "";
    update(spoken, [played, headline, line.running && detail], () => played + (ply === state.ply ? `${headline}. ${detail}` : ""));
    const offered = actionsFor(line, ply);
    // Each button looks its action up when it is pressed, so that it need not be rebuilt after every move.
    const press = (index) => () => actionsFor(line, shownPly())[index][1]();
    update(actions, offered, () => offered.map(([label, , attributes], index) => button(label, press(index), attributes)));
  }

  const ticker = setInterval(() => line.running && seats.tick(line, shownPly()), TICK_MS);
  session.onChange(draw, signal);
  signal.addEventListener("abort", () => {
    clearInterval(ticker);
    clearTimeout(addressTimer);
  });
}
