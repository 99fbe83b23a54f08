// Lets a student hand in on a ladder's page, or says why they cannot.

import { server, session } from "../net/session.js";
import { h, update } from "../ui/dom.js";
import { botPath, organiserPath } from "../ui/format.js";
import { poll } from "../ui/poll.js";
import { dropZone } from "./drop_zone.js";
import { handIn } from "./hand_in.js";
import { briefMoment } from "./moments.js";
import { asSentence } from "./parts.js";
import { PROGRESS_GAP_MS, notSignedIn, termsList, whyNotNow, whyNotTaken } from "./terms.js";

const REFRESH_MS = 30000;

/** Gives the card's `element`, and `show`, which takes each later report of the ladder. */
export function handInCard({ name, submissions }, signal) {
  let terms = submissions;
  let progress = null;
  let playing; // the submission that is in the ladder
  let shutOut = null; // why the server lets this name have no bot here
  const [about, warning, footer] = [h("div"), h("p.warning"), h("div.own-bot")];

  async function refresh() {
    try {
      [progress, shutOut] = [await server.ask("progress", { ladder: name }), null];
      playing = progress.submissions.find(({ number }) => number === progress.playing);
    } catch (error) {
      if (error.code !== "unauthorized") throw error;
      shutOut = error.message;
    }
    draw();
    return REFRESH_MS;
  }
  const refreshSoon = session.isGuest ? () => {} : poll(refresh, signal, PROGRESS_GAP_MS);
  function onVerdict(submission) {
    if (submission.status === "accepted") playing = submission;
    draw();
    refreshSoon();
  }
  const onFiles = (files, outcome) => handIn(files, outcome, { whose: { ladder: name }, onVerdict, signal }).finally(refreshSoon);
  const drop = dropZone({ prompt: "Drop your bot here: a Python file, a folder or a zip.", onFiles, reword: whyNotTaken });

  function obstacle() {
    if (session.isOrganiser && (session.isGuest || shutOut)) {
      return ["Students hand in here. You can hand in for one on ", h("a", { href: organiserPath(name) }, "your page of this ladder"), "."];
    }
    if (session.isGuest) return notSignedIn();
    return shutOut ? asSentence(shutOut) : progress?.refusal && whyNotNow(progress, terms);
  }

  function draw() {
    const list = termsList(terms, progress);
    const why = obstacle();
    update(about, list.textContent, () => list);
    update(warning, why ?? null, () => why);
    drop.zone.hidden = Boolean(why);
    update(footer, [Boolean(progress), playing], () => progress && [
      h("span.dim", playing ? `Submission ${playing.number}, of ${briefMoment(playing.at_ms)}, is playing.` : "No bot of yours plays yet."),
      h("a.button", { href: botPath(name) }, "My bot's results"),
    ]);
  }

  const show = (ladder) => {
    if (JSON.stringify(ladder.submissions) !== JSON.stringify(terms)) refreshSoon();
    terms = ladder.submissions;
    draw();
  };
  const title = h("h2", "Hand in to ", h("bdi", name));
  return { element: h("section.card.wide.course", { "aria-label": "Hand in" }, title, about, warning, drop.element, footer), show };
}
