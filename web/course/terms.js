// Says on what terms a ladder takes submissions, and why an author cannot hand in.

import { h } from "../ui/dom.js";
import { MINUTE_MS, counted } from "../ui/format.js";
import { DAY_MS, deadlineText, fullMoment } from "./moments.js";
import { asSentence } from "./parts.js";

/** The least time between a page's requests for `progress`, which reads all of an author's matches. */
export const PROGRESS_GAP_MS = 5000;
// The server writes the moments in these refusals in its own time zone.
const LATE = /^the deadline passed/;
const OVER_THE_LIMIT = /^the limit is \d+ in 24 hours/;

const countedToday = (submissions) =>
  submissions.filter(({ status, by_organiser, at_ms }) => status !== "failed" && !by_organiser && at_ms > Date.now() - DAY_MS);

function requirement(options) {
  const { require, depth } = Object.fromEntries(options.split(",").map((option) => option.split("=")));
  const search = `the built-in search${depth ? `, at depth ${depth}` : ""}`;
  if (require === "choose") return ["Write ", h("code", "choose(state, clock)"), "."];
  if (require === "evaluate") return ["Write ", h("code", "evaluate(state, seat)"), `. It is played by ${search}.`];
  return ["Write ", h("code", "choose(state, clock)"), ", or ", h("code", "evaluate(state, seat)"), ` for ${search}.`];
}

/** With an author's `progress`, it gives their own deadline and what is left of their day's limit. */
export function termsList({ deadline_ms, per_day, options }, progress) {
  const dueMs = progress?.deadline_ms ?? deadline_ms;
  const left = progress && per_day && ` You have ${Math.max(0, per_day - countedToday(progress.submissions).length)} left.`;
  const term = (name, ...content) => [h("dt.dim", name), h("dd", content)];
  return h("dl.terms",
    term("Deadline", dueMs === null ? "None" : deadlineText(dueMs), dueMs > deadline_ms && h("span.tag", "extended")),
    per_day && term("Limit", `${counted(per_day, "submission")} in any 24 hours, not counting those that fail.`, left),
    term("The bot", requirement(options)));
}

export function whyNotNow({ refusal, deadline_ms, submissions }, { per_day }) {
  if (LATE.test(refusal)) return `The deadline passed on ${fullMoment(deadline_ms)}. Ask your teacher for an extension.`;
  const oldest = OVER_THE_LIMIT.test(refusal) && countedToday(submissions).at(-per_day);
  if (!oldest) return asSentence(refusal);
  return `You have reached the day's limit. You can hand in again on ${fullMoment(oldest.at_ms + DAY_MS + MINUTE_MS - 1)}.`;
}

export function whyNotTaken(message) {
  if (LATE.test(message)) return "this came after the deadline, and was not handed in";
  return OVER_THE_LIMIT.test(message) ? "this is over the day's limit, and was not handed in" : message;
}

export const notSignedIn = () => ["You are not signed in. Open the sign-in link that your teacher gave you. If the class has no links, ",
  h("a", { href: "/account" }, "choose a name"), "."];
