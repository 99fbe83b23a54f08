// A finished match's analysis: asks for it, waits for it, and shows it move by move.

import { button, fill, h, svg, update } from "../ui/dom.js";
import { lineButtons } from "./explorer_panel.js";
import { Chart, HEIGHT, WIDTH, curveKey, curveOf, squeezer } from "../match/charts.js";
import { link } from "../net/session.js";
import { capital, counted, worth } from "../ui/format.js";

const POLL_MS = 400;
const VERDICTS = { inaccuracy: ["?!", "inaccuracies"], mistake: ["?", "mistakes"], blunder: ["??", "blunders"] };

export class Analysis {
  element = h("section.card.analysis", { "aria-label": "Analysis", tabindex: -1 });
  marks = []; // by ply, for the move list
  #answer = { status: "none" };
  #news = h("p", { role: "status" });
  #progress = h("progress", { "aria-label": "Moves analysed" });
  #start = button("Analyse", () => this.#ask(true), { class: "primary" });
  #comment = h("div.verdict", { "aria-live": "polite" });
  #chart = null;
  #ply = 0;
  #timer;
  #state;
  #page;
  #signal;

  /** `page` has `changed()`, `pick(ply)`, and `follow(ply, moves, count)`, which plays a line from a ply of the match. */
  constructor(state, page, signal) {
    this.#state = state;
    this.#page = page;
    this.#signal = signal;
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    fill(this.element, h("div.spread", h("h2", "Analysis"), this.#start), this.#news, this.#progress);
    this.#drawWait();
    this.#ask(false);
  }

  async #ask(start) {
    clearTimeout(this.#timer);
    const was = this.#answer.status;
    const answer = await link.ask("review", { match: this.#state.match, start }).catch(({ code, message }) => ({ status: "refused", code, message }));
    if (this.#signal.aborted || this.#chart) return;
    // The queue does not outlive a restart of the server.
    const forgotten = answer.status === "none" && ["queued", "running"].includes(was);
    this.#answer = forgotten ? { status: "failed", detail: "the server restarted" } : answer;
    if (answer.plies) this.#build(answer.plies);
    else this.#drawWait();
    clearTimeout(this.#timer);
    if (["queued", "running"].includes(answer.status)) this.#timer = setTimeout(() => this.#ask(false), POLL_MS);
    this.#page.changed();
  }

  #drawWait() {
    const { status, code, message, detail, ahead, done, total } = this.#answer;
    const waiting = status === "queued" || status === "running";
    const words = {
      none: "",
      queued: `Waiting for the analyst${ahead ? `, behind ${counted(ahead, "other match", "other matches")}` : ""}…`,
      running: "Analysing…",
      no_analyst: "This server has no analyst just now. Analysis needs its house bots.",
      failed: `The analysis failed: ${detail}.`,
      refused: code === "busy" ? `The analyst is busy: ${message}.` : `This match cannot be analysed: ${message}.`,
    }[status];
    update(this.#news, words, () => words);
    this.#news.className = waiting ? "dim" : "warning";
    if (waiting && document.activeElement === this.#start) this.element.focus({ preventScroll: true });
    this.#start.hidden = waiting || (status === "refused" && ["bad_message", "not_found"].includes(code));
    this.#progress.hidden = !waiting;
    if (waiting) Object.assign(this.#progress, { max: total, value: done });
  }

  #build(plies) {
    const { seats } = this.#state.view;
    const lead = squeezer(plies.map(({ played }) => played), 0.6); // or a long won ending would flatten the mistakes
    // Each score is the mover's. Where one seat's gain is the other's loss, two scores in a row have opposite signs.
    const agreement = plies.slice(1).reduce((sum, { seat, best }, ply) => sum + (seat === plies[ply].seat ? 0 : lead(best) * lead(plies[ply].played)), 0);
    const opposed = seats.length === 2 && agreement <= 0;
    const step = WIDTH / plies.length;
    const points = plies.map(({ seat, played }, ply) => [(ply + 0.5) * step, (HEIGHT / 2) * (1 - 0.92 * lead(played) * (opposed && seat ? -1 : 1))]);
    const trace = (some) => [some[0], ...some].map((point) => point.join(" ")).join("L");
    const movers = seats.map((_, seat) => seat).filter((seat) => plies.some((each) => each.seat === seat));
    const curves = opposed
      ? [svg("path.lead", { d: `M${step / 2} ${HEIGHT / 2}L${trace(points)}V${HEIGHT / 2}` }), svg("path.curve.tone-none", { d: `M${trace(points)}` })]
      : movers.map((seat) => curveOf(seats, seat, `M${trace(points.filter((_, ply) => plies[ply].seat === seat))}`));
    const dots = plies.map(({ verdict }, ply) => verdict && svg(`path.slip.${verdict}`, { d: `M${points[ply].join(" ")}h0` }));
    const note = opposed ? `up is good for ${seats[0]}` : movers.map((seat) => curveKey(seats, seat));
    this.#chart = new Chart("Analysis", note, [curves, dots], plies.length, this.#page.pick);
    this.marks = plies.map(({ verdict }) => verdict && { verdict, sign: VERDICTS[verdict][0] });
    if (this.element.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    fill(this.element, this.#chart.element, this.#comment, h("ul.slips", movers.map((seat) => this.#slips(plies, seat))));
  }

  /** Each count is a button that goes to the next such move. */
  #slips(plies, seat) {
    const counts = Object.entries(VERDICTS).map(([verdict, [, several]]) => {
      const found = plies.flatMap((each, ply) => (each.seat === seat && each.verdict === verdict ? [ply + 1] : []));
      const next = () => this.#page.pick(found.find((ply) => ply > this.#ply) ?? found[0]);
      return found.length > 0 && button(counted(found.length, verdict, several), next, { class: verdict });
    }).filter(Boolean);
    const name = this.#state.view.seats[seat];
    return h("li", { "aria-label": name }, h("span", name), counts.length ? counts : h("span.dim", "no mistakes"));
  }

  /** Tells of the move that led to `ply`. */
  show(ply) {
    if (!this.#chart) return;
    this.#chart.point(ply);
    this.#ply = ply;
    update(this.#comment, ply, () => {
      if (!ply) return h("p.dim", "Step through the moves to see what each was worth.");
      const { seat, played, best, pv, written, verdict, note } = this.#answer.plies[ply - 1];
      const follow = (moves, count) => this.#page.follow(ply - 1, moves, count);
      // Among several seats, two moves may both lose, and one by less.
      const told = verdict && worth(played) === worth(best) ? ({ score }) => worth({ score }) : worth;
      return [
        h("p", h("b", { class: verdict ?? "sound" }, this.#state.written[ply - 1] + (this.marks[ply - 1]?.sign ?? "")), ` ${told(played)} `, h("span.dim", `for ${this.#state.view.seats[seat]}`)),
        h("p", verdict && `${capital(verdict)}. `, note),
        verdict && [h("p.dim", `The better line (${told(best)}):`), lineButtons("The better line", pv, written, follow)],
      ];
    });
  }
}
