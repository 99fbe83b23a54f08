// Writes names, addresses, times and scores for people to read.

import { h } from "./dom.js";

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
const HOUR_MS = 60 * MINUTE_MS;
export const LOW_CLOCK_MS = 10 * SECOND_MS;
const BOUND_SIGNS = new Map([["lower", "≥ "], ["upper", "≤ "]]);

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text) => `${capital(text)}.`;
export const counted = (count, one, several = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : several}`;
export const percent = (part, whole) => `${Math.round((100 * part) / whole)}%`;
export const probabilityText = (probability) => `${Number((100 * probability).toPrecision(3))}%`;
export const points = (score) => (score === 0.5 ? "½" : String(score));
/** Joins short facts with dots, and leaves out those that are empty or false. */
export const facts = (...parts) => parts.filter(Boolean).join(" · ");

/** An invitation's id is its secret, so it goes after the #, which no server or log is sent. */
export const invitationPath = (id) => `/invitation#${id}`;
export const matchPath = (id) => `/matches/${id}`;
export const tournamentPath = (id) => `/tournaments/${id}`;
export const ladderPath = (name) => `/ladders/${encodeURIComponent(name)}`;
/** The page of the reader's own bot, or for an organiser, of the bot of `name`. */
export const botPath = (ladder, name) => withQuery(`${ladderPath(ladder)}/bot`, { name });
export const organiserPath = (ladder) => `${ladderPath(ladder)}/organiser`;
export const signInPath = ({ name, token }) => `/account#${new URLSearchParams({ name, token })}`;
export const playerPath = (name) => `/players/${encodeURIComponent(name)}`;

/** Adds a query to a path, and leaves out the fields that are null or empty. */
export function withQuery(path, fields) {
  const query = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value != null && value !== "")));
  return query ? `${path}?${query}` : path;
}

export const playerLink = (name) => h("a", { href: playerPath(name) }, h("bdi", name));
export const plainName = (name) => h("bdi", { title: name }, name === "?" ? "Unknown" : name);
export const versus = (players) => h("span", players.map((name, seat) => [seat > 0 && h("span.dim", " v "), plainName(name)]));

export function duration(ms) {
  const inUnits = (unitMs) => Number((ms / unitMs).toFixed(1));
  if (ms < SECOND_MS) return `${ms} ms`;
  if (ms < MINUTE_MS) return `${inUnits(SECOND_MS)} s`;
  return ms < 2 * HOUR_MS ? `${inUnits(MINUTE_MS)} min` : `${inUnits(HOUR_MS)} h`;
}

export function timeControl(time) {
  if (!time) return "no\u00a0clock";
  if (time.move_ms) return `${duration(time.move_ms)} a move`;
  const period = time.moves ? ` for ${counted(time.moves, "move")}` : "";
  return duration(time.base_ms) + period + (time.increment_ms ? ` + ${duration(time.increment_ms)}` : "");
}

/** Says how a match is timed. An imported file that gives no time control does not say that there was none. */
export function storedTimeControl({ time, times }, imported) {
  const text = (times ?? [time]).map(timeControl).join(" v ");
  return imported ? facts("imported", time && text) : text;
}

export function clockFace(ms) {
  const twoDigits = (number) => String(number % 60).padStart(2, "0");
  const seconds = Math.floor(ms / SECOND_MS);
  const minutes = Math.floor(ms / MINUTE_MS);
  if (ms >= HOUR_MS) return `${Math.floor(ms / HOUR_MS)}:${twoDigits(minutes)}:${twoDigits(seconds)}`;
  const tenths = ms < LOW_CLOCK_MS ? `.${Math.floor(ms / 100) % 10}` : "";
  return `${minutes}:${twoDigits(seconds)}${tenths}`;
}

/** Says what a search found a move to be worth, for the mover. With no score and no proof, it says nothing. */
export function evaluation({ score, win_in, margin, proved, bound, expected }) {
  const boundSign = BOUND_SIGNS.get(bound) ?? "";
  // "At most a win" proves nothing, and nor does "at least a loss".
  if (typeof win_in === "number" && win_in !== 0 && bound !== (win_in > 0 ? "upper" : "lower")) {
    const verb = win_in > 0 ? "wins" : "loses";
    if (typeof margin === "number") return `${verb} ${boundSign ? "by at least" : "by"} ${Math.abs(margin)}`;
    return `${verb} ${boundSign ? "within" : "in"} ${Math.abs(win_in)}`;
  }
  if (typeof score !== "number") return "";
  if (score === 0) return proved && !expected && !boundSign ? "a draw" : `${boundSign}0`;
  return `${boundSign}${score > 0 ? "+" : "−"}${Number(Math.abs(score).toPrecision(5))}`;
}
