// Hands a bot in, waits for its check, and shows the verdict.

import { server } from "../net/session.js";
import { h } from "../ui/dom.js";
import { asSentence, listing } from "./parts.js";
import { sendFiles } from "./transfer.js";

const FIRST_WAIT_MS = 400;
const LONGEST_WAIT_MS = 5000;
const SLOWING = 1.2;

export const faultOf = ({ fault }, log) => [h("p", h("bdi", asSentence(fault))), log && listing("Traceback", log)];

/** `whose` has the `ladder`, and a `name` if an organiser acts for someone. It resolves once the bot is stored. */
export async function handIn(files, outcome, { whose, onVerdict, signal }) {
  const first = await sendFiles(files, outcome, "submit", whose);
  const { number } = first.submission;
  let shown = null;

  // Another bot may be handed in meanwhile, and then has the place for its own verdict.
  const isStillShown = () => !signal.aborted && (shown === null || outcome.element.contains(shown));
  async function follow({ submission, log, trouble }, waitMs) {
    if (!isStillShown()) return;
    const title = whose.name ? ["Submission ", number, " of ", h("bdi", submission.name)] : `Submission ${number}`;
    if (submission.status !== "checking") {
      if (submission.status === "accepted") outcome.good(h("p", h("b", title, " passed its check."), " It is in the ladder now."));
      else outcome.bad(h("p", h("b", title, " failed its check."), " It replaces nothing."), faultOf(submission, log));
      return onVerdict(submission);
    }
    const words = trouble
      ? ` has arrived. Its check must wait, since ${trouble}. You may close this page.`
      : " has arrived. Checking it…";
    if (!shown?.textContent.endsWith(words)) {
      shown = h("p", title, words);
      outcome.busy(shown, !trouble && h("progress", { "aria-label": "Checking" }));
    }
    await new Promise((resolve) => setTimeout(resolve, waitMs));
    while (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    follow(await server.ask("submission", { ...whose, number }), Math.min(SLOWING * waitMs, LONGEST_WAIT_MS));
  }
  follow(first, FIRST_WAIT_MS);
}
