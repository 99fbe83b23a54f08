// Shows the players' bars above and below the board, with their clocks.

import { seatMark } from "../board/pieces.js";
import { entry, h, update } from "../ui/dom.js";
import { LOW_CLOCK_MS, clockFace, counted, evaluation, facts, plainName, playerLink } from "../ui/format.js";
import { isRollDue, lastChoice, seatDue } from "./rolls.js";

/** A bot's report is its own word, so any field may be missing or of any type. */
function describeReport(info) {
  const has = (field) => typeof info?.[field] === "number";
  const parts = has("depth") ? [`depth ${info.depth}`] : [];
  if (has("win_in") && info.win_in !== 0) parts.push(evaluation(info));
  else if (has("score")) parts.push(`score ${evaluation({ score: info.score, bound: info.bound })}`);
  return parts.filter(Boolean).join(", ");
}

function makeBar(seatName) {
  const about = h("div.about");
  const clock = h("span.clock", { role: "timer", "aria-label": `${seatName}'s clock` });
  return { about, clock, element: h("div.seat", about, clock) };
}

export class Seats {
  above = h("div.seats");
  below = h("div.seats");
  #bars = null;

  /** `shown` is the match or a variation of it. The bar of `nearSeat` goes below the board. */
  show({ mySeat, namesArePlayers }, { shown, ply, view, nearSeat }) {
    const { players, scores } = shown.state;
    const turn = seatDue(shown.state, ply);
    const due = isRollDue(shown.state, ply) ? "to roll" : "to move";
    this.#bars ??= players.map((_, seat) => makeBar(view.seats[seat]));
    this.#bars.forEach(({ about }, seat) => {
      const info = shown.infos[lastChoice(shown.state, seat, ply)];
      const toGo = shown.running && shown.state.moves_to_go?.[seat];
      const period = toGo && `${counted(toGo, "move")} to go`;
      const detail = facts(view.seats[seat] + (seat === mySeat ? " (you)" : ""), view.captions?.[seat], period, describeReport(info));
      const won = ply === shown.state.ply && players.length > 1 && scores?.[seat] === 1;
      update(about, [detail, won, seat === turn && due, namesArePlayers], () => [
        seatMark(view.seats, seat),
        entry(namesArePlayers ? playerLink(players[seat]) : plainName(players[seat]), detail),
        seat === turn && h("span.turn", due),
        won && h("span.badge", "Winner"),
      ]);
    });
    update(this.above, nearSeat, () => this.#bars.filter((_, seat) => seat !== nearSeat).map(({ element }) => element));
    update(this.below, nearSeat, () => this.#bars[nearSeat].element);
    this.showClocks(shown, ply);
  }

  showClocks(shown, ply) {
    const clocks = shown.clocksAt(ply);
    this.#bars?.forEach(({ clock }, seat) => {
      clock.hidden = !clocks;
      if (!clocks) return;
      const running = shown.running && shown.state.ticking && seat === shown.state.turn;
      clock.textContent = clockFace(clocks[seat]);
      clock.classList.toggle("running", running);
      clock.classList.toggle("low", running && clocks[seat] < LOW_CLOCK_MS);
    });
  }
}
