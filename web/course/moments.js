// Writes and reads moments in the reader's own time zone.

import { h } from "../ui/dom.js";
import { MINUTE_MS } from "../ui/format.js";

const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
const UNITS = [["day", DAY_MS], ["hour", HOUR_MS], ["minute", MINUTE_MS]];
const BRIEF = { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };

function written(ms, style) {
  const year = new Date(ms).getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return new Date(ms).toLocaleString(undefined, { ...style, year });
}

export const briefMoment = (ms) => written(ms, BRIEF);
/** It names the zone, since a deadline must not be mistaken. */
export const fullMoment = (ms) => written(ms, { ...BRIEF, weekday: "short", timeZoneName: "short" });

/** Writes "in 3 days" or "5 minutes ago". It rounds towards now, so that it never promises time that is not there. */
export function fromNow(ms) {
  const aheadMs = ms - Date.now();
  if (Math.abs(aheadMs) < MINUTE_MS) return aheadMs > 0 ? "in under a minute" : "just now";
  const [unit, unitMs] = UNITS.find(([, each]) => Math.abs(aheadMs) >= 2 * each) ?? UNITS.at(-1);
  return new Intl.RelativeTimeFormat("en").format(Math.trunc(aheadMs / unitMs), unit);
}

export const deadlineText = (ms) => `${fullMoment(ms)} (${fromNow(ms)})`;
export const ZONE_HINT = `In your time zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`;
export const momentInput = (attributes) => h("input", { type: "datetime-local", name: "moment", max: "2999-12-31T23:59", ...attributes });
/** Reads such an input's value. A minute lasts to its end, as on the command line. */
export const readMoment = (text) => (text ? new Date(text).getTime() + MINUTE_MS - 1 : undefined);
