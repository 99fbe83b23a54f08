// The players' bars above and below the board, with their clocks.

import { h, update } from "../ui/dom.js";
import { seatMark } from "../board/pieces.js";
import { clockFace, plainName, playerLink, thoughts } from "../ui/format.js";

const LOW_MS = 10000;

export class Seats {
  above = h("div.seats");
  below = h("div.seats");
  #bars = [];

  /** `near` is the seat whose bar goes below the board. `shown` is the match's `line`, or a branch of it. */
  show(line, shown, ply, view, near) {
    const { players, movers, scores } = shown.state;
    const { seat: mine, namesArePlayers } = line;
    const turn = ply < shown.state.ply ? movers[ply] : shown.state.turn;
    players.forEach((name, seat) => {
      const bar = (this.#bars[seat] ??= { about: h("div.about"), clock: h("span.clock", { role: "timer", "aria-label": `${view.seats[seat]}'s clock` }) });
      bar.element ??= h("div.seat", bar.about, bar.clock);
      bar.element.classList.toggle("to-move", seat === turn);
      const info = shown.infos[movers.slice(0, ply).lastIndexOf(seat)];
      const facts = [view.seats[seat] + (seat === mine ? " (you)" : ""), view.captions?.[seat], thoughts(info)].filter(Boolean).join(" · ");
      const won = ply === shown.state.ply && players.length > 1 && scores?.[seat] === 1;
      update(bar.about, [facts, won, seat === turn, namesArePlayers], () => [
        seatMark(view.seats, seat),
        h("span.entry", (namesArePlayers ? playerLink : plainName)(name), h("small.dim", facts)),
        seat === turn && h("span.turn", "to move"),
        won && h("span.badge", "Winner"),
      ]);
    });
    update(this.above, near, () => this.#bars.filter((_, seat) => seat !== near).map(({ element }) => element));
    update(this.below, near, () => this.#bars[near].element);
    this.tick(shown, ply);
  }

  tick(line, ply) {
    const clocks = line.clocksAt(ply);
    this.#bars.forEach(({ clock }, seat) => {
      clock.hidden = !clocks;
      if (!clocks) return;
      const running = line.running && line.state.ticking && seat === line.state.turn;
      clock.textContent = clockFace(clocks[seat]);
      clock.classList.toggle("running", running);
      clock.classList.toggle("low", running && clocks[seat] < LOW_MS);
    });
  }
}
