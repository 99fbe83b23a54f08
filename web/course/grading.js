// Lets the organiser download a ladder's grades and submissions, and start its final round.

import { server } from "../net/session.js";
import { button, h } from "../ui/dom.js";
import { organiserPath } from "../ui/format.js";
import { go } from "../ui/router.js";
import { saveFile, saveSheet } from "../ui/save.js";
import { PAIRS_HINT, pairsInput } from "./new_ladder.js";
import { LONGEST_NAME, Outcome, card, field, form, nameInput, tick } from "./parts.js";
import { fetchSubmissions } from "./transfer.js";

const FINAL = "-final";

export function downloadsCard(ladder) {
  const outcome = new Outcome();
  const everyVersion = tick("Include every version, and not only each student's last good one");
  async function grades() {
    const { csv, notes } = await server.ask("grades", { ladder });
    saveSheet(`${ladder}-grades.csv`, csv);
    outcome.good(h("p", "The grades are in your downloads."), notes.map((note) => h("p", note)));
  }
  async function submissions() {
    saveFile(`${ladder}-submissions.zip`, await fetchSubmissions({ ladder, every_version: everyVersion.control.checked }, outcome));
    outcome.good(h("p", "The submissions are in your downloads."));
  }
  return card("Grades",
    h("p.dim", "The sheet has a row for each student, with their score against each fixed opponent."),
    h("div.actions",
      button("Download the grades", () => outcome.of(grades), { class: "primary" }),
      button("Download all submissions", () => outcome.of(submissions))),
    everyVersion,
    outcome.element);
}

export function finalRoundCard(ladder, signal) {
  async function start({ name, pairs, round_robin }, outcome) {
    outcome.busy(h("p", "Starting it…"));
    const final = await server.ask("final_round", { ladder, name: name.trim(), pairs: Number(pairs), round_robin: Boolean(round_robin) });
    if (!signal.aborted) go(organiserPath(final.name));
  }
  return card("Final round",
    h("p.dim", "It is a new ladder of everyone's last good version, on the same terms, with grades of its own."),
    form([
      h("div.fields",
        field("Name of the round", nameInput({ value: ladder.slice(0, LONGEST_NAME - FINAL.length) + FINAL })),
        field("Pairs", pairsInput(), PAIRS_HINT)),
      tick("All against all, without the fixed opponents", { name: "round_robin" }),
      h("div.actions", h("button", "Start the final round")),
    ], start));
}
