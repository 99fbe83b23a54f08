// Charts along a finished match, and two of them: each bot's score, and each move's time.

import { fill, h, svg } from "../ui/dom.js";
import { tone } from "../board/pieces.js";
import { duration } from "../ui/format.js";

export const WIDTH = 600;
export const HEIGHT = 100;

/** A frame with a column for each of `count` moves, and a cursor. A click picks a move. */
export class Chart {
  #cursor = svg("path.cursor");
  #count;

  constructor(title, note, shapes, count, onPick) {
    this.#count = count;
    const onclick = ({ currentTarget, clientX }) => {
      const { left, width } = currentTarget.getBoundingClientRect();
      onPick(Math.ceil(((clientX - left) / width) * count));
    };
    const frame = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": `${title} by move`, onclick };
    const axis = svg("path.axis", { d: `M0 ${HEIGHT / 2}H${WIDTH}` });
    this.element = h("figure.chart", h("figcaption", h("b", title), h("span.dim", note)), svg("svg", frame, axis, shapes, this.#cursor));
  }

  point(ply) {
    this.#cursor.setAttribute("d", ply ? `M${((ply - 0.5) / this.#count) * WIDTH} 0V${HEIGHT}` : "");
  }
}

/** Scores come in any unit. This gives a function that puts each of `values` between -1 and 1, and squeezes those past the `share` smallest. */
export function squeezer(values, share = 0.9) {
  const sizes = values.filter(({ win_in }) => !win_in).map(({ score }) => Math.abs(score)).sort((a, b) => a - b);
  const scale = sizes[Math.floor(sizes.length * share)] || sizes.at(-1) || 1;
  return ({ score, win_in }) => (win_in ? Math.sign(win_in) : 0.85 * Math.tanh(score / scale / 1.2));
}

export const curveOf = (seats, seat, d) => svg(`path.curve.dash-${seat % 4}`, { class: tone(seats, seat), d });
export const curveKey = (seats, seat) => h("span.key", svg("svg", { viewBox: "0 0 24 4" }, curveOf(seats, seat, "M1 2H23")), seats[seat]);

export class Graph {
  element = h("div.graphs");
  #record = null;
  #charts = [];
  #onPick;

  constructor(onPick) {
    this.#onPick = onPick;
  }

  show(line, ply) {
    const record = line.record?.reason ? line.record : null;
    if (record !== this.#record) this.#build(record, line.state);
    this.#record = record;
    for (const chart of this.#charts) chart.point(ply);
  }

  #build(record, { movers, view: { seats } }) {
    const plies = record?.plies ?? [];
    const step = WIDTH / plies.length;
    const chart = (title, note, shapes) => new Chart(title, note, shapes, plies.length, this.#onPick);

    // Bots count in units of their own, so each has its own scale.
    const curves = seats.flatMap((_, seat) => {
      const reports = plies.flatMap(({ info }, ply) => (movers[ply] === seat && typeof info?.score === "number" ? [[ply, info]] : []));
      if (!reports.length) return [];
      const lead = squeezer(reports.map(([, info]) => info));
      const upward = seat === 1 && seats.length === 2 ? -1 : 1;
      const points = reports.map(([ply, info]) => `${(ply + 0.5) * step} ${(HEIGHT / 2) * (1 - 0.92 * upward * (lead(info) || 0))}`);
      return [{ key: curveKey(seats, seat), shape: curveOf(seats, seat, `M${points[0]}L${points.join("L")}`) }];
    });
    const upward = seats.length === 2 && `· up is good for ${seats[0]}`;

    // Seat 0's times rise from the middle, and the others' hang from it.
    const longest = plies.reduce((most, { think_ms }) => Math.max(most, think_ms ?? 0), 0);
    const bars = plies.map(({ think_ms }, ply) => {
      const height = think_ms === null ? 0 : Math.max(1, (0.46 * HEIGHT * think_ms) / (longest || 1));
      const y = HEIGHT / 2 - (movers[ply] === 0 ? height : 0);
      return svg("rect.bar", { class: tone(seats, movers[ply]), x: (ply + 0.15) * step, y, width: 0.7 * step, height });
    });
    this.#charts = [
      curves.length > 0 && chart("Score", [curves.map(({ key }) => key), upward], curves.map(({ shape }) => shape)),
      plies.some(({ think_ms }) => think_ms !== null) && chart("Time", `${seats[0]} above · longest ${duration(longest)}`, bars),
    ].filter(Boolean);
    fill(this.element, this.#charts.map(({ element }) => element));
  }
}
