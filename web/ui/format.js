// How times, scores and results are said.

import { h } from "./dom.js";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** The id is the invitation's secret, so it goes after the #, which no server or log is sent. */
export const invitationPath = (id) => `/invitation#${id}`;
export const playerPath = (name) => `/players/${encodeURIComponent(name)}`;
export const playerLink = (name) => h("a", { href: playerPath(name) }, h("bdi", name));
export const plainName = (name) => h("bdi", { title: name }, name === "?" ? "Unknown" : name);
export const versus = (players) => players.flatMap((name, seat) => [seat > 0 && h("span.dim", " v "), plainName(name)]);
export const counted = (count, one, several = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : several}`;
export const points = (score) => (score === 0.5 ? "½" : String(score));

export function duration(ms) {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 60000) return `${Number((ms / 1000).toFixed(1))} s`;
  return ms < 7200000 ? `${Number((ms / 60000).toFixed(1))} min` : `${Number((ms / 3600000).toFixed(1))} h`;
}

export function timeControl(time) {
  if (!time) return "no\u00a0clock";
  if (time.move_ms) return `${duration(time.move_ms)} a move`;
  return duration(time.base_ms) + (time.increment_ms ? ` + ${duration(time.increment_ms)}` : "");
}

/** A file that gives no time control does not say that there was none. */
export const terms = (time, imported) => [imported && "imported", (time || !imported) && timeControl(time)].filter(Boolean).join(" · ");

export function clockFace(ms) {
  const two = (number) => String(number).padStart(2, "0");
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}:${two(minutes % 60)}:${two(seconds % 60)}`;
  return `${minutes}:${two(seconds % 60)}${ms < 10000 ? `.${Math.floor(ms / 100) % 10}` : ""}`;
}

const HOW = {
  resigned: "by resignation",
  time: "on time",
  illegal: "by forfeit",
  crashed: "by forfeit",
  abandoned: "by forfeit",
};

/** The result in a few words, and the server's own account where that says more. */
export function verdict({ reason, detail, scores }, seatNames) {
  const winner = scores?.indexOf(1) ?? -1;
  if (reason === "unknown" && scores?.length === 2) {
    // An imported file's own words, such as "Time forfeit", need not say who won.
    const result = winner < 0 ? "Draw" : `${seatNames[winner]} wins`;
    if (!detail?.startsWith(result)) return [result, detail ?? ""];
  }
  const account = reason === "time" ? detail.split(": ")[0] : detail; // the milliseconds are in the record
  return winner >= 0 && reason in HOW ? [`${seatNames[winner]} wins ${HOW[reason]}`, account] : [detail, ""];
}

export function toMove(view, turn) {
  if (turn === null || !Object.keys(view.moves).length) return "The game is over here";
  return `${view.seats[turn]} to move${view.places?.some(({ mark }) => mark === "check") ? ", in check" : ""}`;
}

/** What a search found a move to be worth, for the mover. */
export function worth({ score, win_in, margin, proved, bound }) {
  const limit = bound === "lower" ? "≥ " : bound === "upper" ? "≤ " : "";
  if (typeof win_in === "number" && win_in && bound !== (win_in > 0 ? "upper" : "lower")) {
    const [by, within] = limit ? ["by at least", "within"] : ["by", "in"];
    return `${win_in > 0 ? "wins" : "loses"} ${typeof margin === "number" ? `${by} ${Math.abs(margin)}` : `${within} ${Math.abs(win_in)}`}`;
  }
  if (score === 0 && proved && !limit) return "a draw";
  return `${limit}${score > 0 ? "+" : score < 0 ? "−" : ""}${Number(Math.abs(score).toPrecision(5))}`;
}

/** A bot's report is its own word, so any field may be missing or of any type. */
export function thoughts(info) {
  const has = (field) => typeof info?.[field] === "number";
  const parts = has("depth") ? [`depth ${info.depth}`] : [];
  if (has("win_in") && info.win_in) parts.push(worth(info));
  else if (has("score")) parts.push(`score ${worth({ score: info.score, bound: info.bound })}`);
  return parts.join(", ");
}
