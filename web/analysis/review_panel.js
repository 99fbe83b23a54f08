// Asks for the review of a finished match, waits for it, and shows it move by move. To the reader it is the "Analysis".

import { MIDDLE, chart, chartPoint, curveKey, polyline, scoreScale, seatCurve, showCursors } from "../match/charts.js";
import { server } from "../net/session.js";
import { button, fill, h, svg, update } from "../ui/dom.js";
import { counted, evaluation, percent, sentence } from "../ui/format.js";
import { lineButtons } from "./explorer_panel.js";
import { chanceFigures, hasChance, isRoll, luckChart, totalsOf } from "./luck.js";

const POLL_MS = 400;
const UNSQUEEZED_SHARE = 0.6; // with more, a long won ending would flatten the mistakes
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const PLURALS = { inaccuracy: "inaccuracies", mistake: "mistakes", blunder: "blunders" };

const isUnderWay = ({ status }) => status === "queued" || status === "running";

function progressText({ status, code, message, detail, ahead }) {
  return {
    none: "",
    queued: `Waiting for the analyst${ahead ? `, behind ${counted(ahead, "other match", "other matches")}` : ""}…`,
    running: "Analysing…",
    no_analyst: "This server has no analyst just now. Analysis needs its house bots.",
    failed: `The analysis failed: ${detail}.`,
    refused: code === "busy" ? `The analyst is busy: ${message}.` : `This match cannot be analysed: ${message}.`,
  }[status];
}

/** An expected utility is drawn in proportion. */
function plainScale(plies) {
  const largest = Math.max(...plies.map(({ played }) => Math.abs(played.score))) || 1;
  return ({ score }) => score / largest;
}

const chanceText = (chance) => (chance === undefined ? "" : `, with a chance of winning of ${percent(chance, 1)}`);

/** Gives a function that puts a ply's `played` or `best` between -1 and 1. Learned weights give it as a chance of winning. */
function scaleOf(plies) {
  if (plies[0].win_chance !== undefined) return (ply, which) => 2 * (which === "best" ? ply.best_win_chance : ply.win_chance) - 1;
  const scale = hasChance(plies) ? plainScale(plies) : scoreScale(plies.map(({ played }) => played), UNSQUEEZED_SHARE);
  return (ply, which) => scale(ply[which]);
}

/** Draws one curve where a seat's gain is the other's loss, and otherwise a curve for each of `movers`. */
function reviewChart(plies, seats, movers) {
  const scale = scaleOf(plies);
  // Each score is the mover's. Between opposed seats, two scores in a row have opposite signs.
  const agreement = (earlier, later) => (earlier.seat === later.seat ? 0 : scale(earlier, "played") * scale(later, "best"));
  const opposed = seats.length === 2 && plies.slice(1).reduce((sum, ply, index) => sum + agreement(plies[index], ply), 0) <= 0;
  const points = plies.map((ply, index) => chartPoint(index, plies.length, scale(ply, "played") * (opposed && ply.seat === 1 ? -1 : 1)));
  const dots = plies.map(({ verdict }, index) => verdict && svg(`path.mistake-dot.${verdict}`, { d: `M${points[index].join(" ")}h0` }));
  if (opposed) {
    const area = svg("path.lead", { d: `M${points[0][0]} ${MIDDLE}L${polyline(points)}V${MIDDLE}` });
    return { note: `up is good for ${seats[0]}`, shapes: [area, svg("path.curve.colour-none", { d: `M${polyline(points)}` }), dots] };
  }
  const curves = movers.map((seat) => seatCurve(seats, seat, points.filter((_, index) => plies[index].seat === seat)));
  return { note: movers.map((seat) => curveKey(seats, seat)), shapes: [curves, dots] };
}

export class ReviewPanel {
  element = h("section.card.review", { "aria-label": "Analysis", tabindex: -1 });
  marks = []; // by ply, for the move list
  #answer = { status: "none" };
  #news = h("p", { role: "status" });
  #progress = h("progress", { "aria-label": "Moves analysed" });
  #startButton = button("Analyse", () => this.#ask({ start: true }), { class: "primary" });
  #verdict = h("div.verdict", { "aria-live": "polite" });
  #figures = null; // how to write the values of a game with chance
  #ply = 0;
  #timer;
  #state;
  #page;

  /** `page` has its `signal`, `onChange()`, `onPly(ply)`, and `onBetterLine(ply, moves, count)`, which plays a line from a ply. */
  constructor(state, page) {
    this.#state = state;
    this.#page = page;
    page.signal.addEventListener("abort", () => clearTimeout(this.#timer));
    fill(this.element, h("div.spread", h("h2", "Analysis"), this.#startButton), this.#news, this.#progress);
    this.#drawProgress();
    this.#ask({ start: false });
  }

  async #ask({ start }) {
    clearTimeout(this.#timer);
    const wasUnderWay = isUnderWay(this.#answer);
    const asRefused = ({ code, message }) => ({ status: "refused", code, message });
    const answer = await server.ask("review", { match: this.#state.match, start }).catch(asRefused);
    if (this.#page.signal.aborted || this.#answer.plies) return;
    // The queue does not outlive a restart of the server.
    this.#answer = wasUnderWay && answer.status === "none" ? { status: "failed", detail: "the server restarted" } : answer;
    if (answer.plies) this.#drawReview(answer.plies);
    else this.#drawProgress();
    clearTimeout(this.#timer);
    if (isUnderWay(answer)) this.#timer = setTimeout(() => this.#ask({ start: false }), POLL_MS);
    this.#page.onChange();
  }

  #drawProgress() {
    const { code, done, total } = this.#answer;
    const underWay = isUnderWay(this.#answer);
    const text = progressText(this.#answer);
    update(this.#news, text, () => text);
    this.#news.className = underWay ? "dim" : "warning";
    if (underWay && document.activeElement === this.#startButton) this.element.focus({ preventScroll: true });
    this.#startButton.hidden = underWay || ["bad_message", "not_found"].includes(code);
    this.#progress.hidden = !underWay;
    if (underWay) Object.assign(this.#progress, { max: total, value: done });
  }

  #drawReview(plies) {
    const { seats } = this.#state.view;
    const movers = [...seats.keys()].filter((seat) => plies.some((ply) => ply.seat === seat));
    this.#figures = hasChance(plies) ? chanceFigures(plies) : null;
    const figure = chart({ title: "Analysis", ...reviewChart(plies, seats, movers) }, plies.length, this.#page.onPly);
    this.marks = plies.map(({ verdict }) => verdict && { verdict, sign: SIGNS[verdict] });
    if (this.element.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    const counts = h("ul.mistake-counts", movers.map((seat) => this.#mistakeCounts(plies, seat)));
    const luck = this.#figures && chart({ title: "Luck", ...luckChart(plies, seats, movers) }, plies.length, this.#page.onPly);
    fill(this.element, figure, luck, this.#verdict, counts);
  }

  /** Each count is a button that goes to the next such move. */
  #mistakeCounts(plies, seat) {
    const counts = Object.entries(PLURALS).flatMap(([verdict, plural]) => {
      const found = plies.flatMap((ply, index) => (ply.seat === seat && ply.verdict === verdict ? [index + 1] : []));
      const goToNext = () => this.#page.onPly(found.find((ply) => ply > this.#ply) ?? found[0]);
      return found.length ? [button(counted(found.length, verdict, plural), goToNext, { class: verdict })] : [];
    });
    const name = this.#state.view.seats[seat];
    const { luck, loss } = totalsOf(plies, seat);
    const totals = this.#figures && h("span.totals.dim", `luck ${this.#figures.signed(luck)} · loss by play ${this.#figures.plain(loss)}`);
    return h("li", { "aria-label": name }, h("span", name), counts.length ? counts : h("span.dim", "no mistakes"), totals);
  }

  /** Tells of the move that led to `ply`. */
  show(ply) {
    if (!this.#answer.plies) return;
    showCursors(this.element, ply, this.#answer.plies.length);
    this.#ply = ply;
    update(this.#verdict, ply, () => {
      if (ply === 0) return h("p.dim", "Step through the moves to see what each was worth.");
      const reviewed = this.#answer.plies[ply - 1];
      return isRoll(reviewed) ? this.#aboutRoll(reviewed, ply) : this.#aboutMove(reviewed, ply);
    });
  }

  #aboutRoll({ seat, played, best, luck, win_chance }, ply) {
    const { signed } = this.#figures;
    const forSeat = h("span.dim", `for ${this.#state.view.seats[seat]}${chanceText(win_chance)}`);
    return [
      h("p", h("b", `Rolled ${this.#state.written[ply - 1]}`), ` ${signed(played.score)} `, forSeat),
      h("p", `Luck ${signed(luck)}, since ${signed(best.score)} was to be expected.`),
    ];
  }

  #aboutMove({ seat, played, best, verdict, note, win_chance, best_win_chance, ...betterLine }, ply) {
    const onLine = (moves, count) => this.#page.onBetterLine(ply - 1, moves, count);
    // Among several seats, two moves may both lose, and one by less. Only their scores then tell them apart.
    const readAlike = verdict && evaluation(played) === evaluation(best);
    const describe = (found) => this.#figures?.signed(found.score) ?? evaluation(readAlike ? { score: found.score } : found);
    const move = h("b", { class: verdict }, this.#state.written[ply - 1], SIGNS[verdict]);
    return [
      h("p", move, ` ${describe(played)} `, h("span.dim", `for ${this.#state.view.seats[seat]}${chanceText(win_chance)}`)),
      h("p", verdict && `${sentence(verdict)} `, note),
      verdict && [h("p.dim", `The better line (${describe(best)}${chanceText(best_win_chance)}):`), lineButtons("The better line", betterLine, onLine)],
    ];
  }
}
