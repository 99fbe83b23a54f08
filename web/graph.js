// Each bot's score and each move's time, along a finished match.

import { fill, h, svg } from "./dom.js";
import { tone } from "./pieces.js";
import { duration } from "./words.js";

const WIDTH = 600;
const HEIGHT = 100;

export class Graph {
  element = h("div.graphs");
  #record = null;
  #cursors = [];
  #onPick;

  constructor(onPick) {
    this.#onPick = onPick;
  }

  show(line, ply) {
    const record = line.record?.reason ? line.record : null;
    if (record !== this.#record) this.#build(record, line.state);
    this.#record = record;
    const x = ((ply - 0.5) / line.state.ply) * WIDTH;
    for (const cursor of this.#cursors) cursor.setAttribute("d", ply ? `M${x} 0V${HEIGHT}` : "");
  }

  #build(record, { movers, view: { seats } }) {
    this.#cursors = [];
    const plies = record?.plies ?? [];
    const step = WIDTH / plies.length;
    const chart = (title, note, shapes) => {
      const cursor = svg("path.cursor");
      this.#cursors.push(cursor);
      const onclick = ({ currentTarget, clientX }) => {
        const { left, width } = currentTarget.getBoundingClientRect();
        this.#onPick(Math.ceil(((clientX - left) / width) * plies.length));
      };
      const frame = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": `${title} by move`, onclick };
      return h("figure", h("figcaption", h("b", title), h("span.dim", note)), svg("svg", frame, shapes, cursor));
    };

    // Bots count in units of their own, so each has its own scale, which squeezes the large scores.
    const curves = seats.flatMap((_, seat) => {
      const reports = plies.flatMap(({ info }, ply) => (movers[ply] === seat && typeof info?.score === "number" ? [[ply, info]] : []));
      if (!reports.length) return [];
      const sizes = reports.filter(([, info]) => !info.win_in).map(([, info]) => Math.abs(info.score)).sort((a, b) => a - b);
      const scale = sizes[Math.floor(sizes.length * 0.9)] || 1;
      const points = reports.map(([ply, { score, win_in }]) => {
        const lead = win_in ? Math.sign(score) : 0.85 * Math.tanh(score / scale / 1.2);
        return `${(ply + 0.5) * step} ${(HEIGHT / 2) * (1 - 0.92 * (seat === 1 && seats.length === 2 ? -lead : lead))}`;
      });
      return [{ seat, shape: svg(`path.curve.dash-${seat % 2}`, { class: tone(seats, seat), d: `M${points[0]}L${points.join("L")}` }) }];
    });
    const key = ({ seat }) => h("span.key", svg("svg", { viewBox: "0 0 24 4" }, svg(`path.curve.dash-${seat % 2}`, { class: tone(seats, seat), d: "M1 2H23" })), seats[seat]);
    const upward = seats.length === 2 ? `up is good for ${seats[0]}` : "each for itself";

    // Seat 0's times rise from the middle, and the others' hang from it.
    const longest = plies.reduce((most, { think_ms }) => Math.max(most, think_ms ?? 0), 0);
    const bars = plies.map(({ think_ms }, ply) => {
      const height = think_ms === null ? 0 : Math.max(1, (0.46 * HEIGHT * think_ms) / (longest || 1));
      const y = HEIGHT / 2 - (movers[ply] === 0 ? height : 0);
      return svg("rect.bar", { class: tone(seats, movers[ply]), x: (ply + 0.15) * step, y, width: 0.7 * step, height });
    });
    const axis = () => svg("path.axis", { d: `M0 ${HEIGHT / 2}H${WIDTH}` });
    fill(this.element,
      curves.length > 0 && chart("Score", [curves.map(key), `· ${upward}`], [axis(), curves.map(({ shape }) => shape)]),
      plies.some(({ think_ms }) => think_ms !== null) && chart("Time", `${seats[0]} above · longest ${duration(longest)}`, [axis(), bars]));
  }
}
