// Shows the organiser one ladder, to watch it, pause it, see to its class, and grade it.

import { classCards } from "../course/class_cards.js";
import { downloadsCard, finalRoundCard } from "../course/grading.js";
import { card } from "../course/parts.js";
import { voidButton } from "../course/voiding.js";
import { server } from "../net/session.js";
import { button, fill, h, update } from "../ui/dom.js";
import { ladderPath, withQuery } from "../ui/format.js";
import { isInUse, poll } from "../ui/poll.js";
import { setTitle, showNotFound } from "../ui/router.js";
import { matchRow } from "./archive.js";
import { fetchLadder, isPaused, ladderHeading, standingsTable } from "./ladder.js";
import { requireOrganiser } from "./organiser_sign_in.js";

const REFRESH_MS = 3000; // for each page of the ladder
const NEWEST = 40; // matches, among which the running ones are looked for
const FINISHED_SHOWN = 5;

export function ladderOrganiserPage({ root, id, signal }) {
  const [heading, controls, standings, matches] = [h("div"), h("div.actions"), h("div.standings"), h("div.match-list")];
  let ofClass = null;
  let mustList = true; // whether the matches are to be listed even under the pointer

  async function refresh() {
    if (!requireOrganiser(root)) return null;
    const ladder = await fetchLadder(id).catch((error) => (error.code === "not_found" ? showNotFound(root, error) : Promise.reject(error)));
    if (!ladder || signal.aborted) return null;
    const { name, status, detached } = ladder;
    setTitle(`Manage ${name}`);
    ofClass ??= classCards(name, refreshNow, signal);
    const { records } = await server.ask("matches", { ladder: name, limit: NEWEST, brief: true });
    await ofClass.show(ladder);
    update(heading, { ...ladder, re: null }, () => ladderHeading(ladder));
    update(controls, status, () => [pauseButton(ladder, refreshNow), h("a.button", { href: ladderPath(name) }, "The students' page")]);
    update(standings, ladder.standings, () => ladder.standings.length > 0 && standingsTable(ladder));
    if (mustList || !isInUse(matches)) update(matches, records, () => matchLists(name, records, afterVoiding));
    mustList = false;
    if (!heading.parentNode) {
      fill(root, h("section.card.wide", heading, controls, standings), detached && ofClass.elements, card("Matches", matches),
        downloadsCard(name), detached && finalRoundCard(name, signal));
    }
    return ladder.pageCount * REFRESH_MS;
  }

  const refreshNow = poll(refresh, signal);
  const afterVoiding = () => {
    mustList = true;
    refreshNow();
  };
}

function pauseButton(ladder, onChange) {
  const { name, status, detached } = ladder;
  if (!detached || status === "finished") return null;
  if (isPaused(ladder)) return button("Resume", () => server.ask("resume_ladder", { name }).then(onChange), { class: "primary" });
  const title = "Running matches are played out, and students can still hand in";
  return button("Pause", () => server.ask("close_ladder", { name, finish: true }).then(onChange), { title });
}

function matchLists(ladder, records, onVoided) {
  const running = records.filter(({ reason }) => !reason);
  const finishedRow = (record) => {
    const row = matchRow(record, false);
    if (record.scores && !record.voided) row.append(voidButton("Void", record.match, onVoided));
    return row;
  };
  const finished = records.filter(({ reason }) => reason).slice(0, FINISHED_SHOWN);
  return [
    running.length ? h("ul.rows.long", running.map((record) => matchRow(record, false))) : h("p.dim", "No match is being played just now."),
    finished.length > 0 && [
      h("h3", "The last to finish"),
      h("ul.rows", finished.map(finishedRow)),
      h("div.actions", h("a.button", { href: withQuery("/archive", { ladder }) }, "All matches")),
    ],
  ];
}
