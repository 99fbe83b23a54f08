// Lists an author's submissions. Each opens to show its fault, its traceback and its source.

import { server } from "../net/session.js";
import { entry, fill, h, select, update } from "../ui/dom.js";
import { counted, facts } from "../ui/format.js";
import { signed } from "../ui/tables.js";
import { sizeText } from "./files.js";
import { faultOf } from "./hand_in.js";
import { briefMoment } from "./moments.js";
import { listing } from "./parts.js";

export const ratingText = ({ elo, elo_error }) => `${signed(elo)}${elo_error > 0 ? ` ±${Math.round(elo_error)}` : ""} Elo`;

export function statusTag({ status, number }, playing) {
  if (number === playing) return h("span.badge", "playing");
  return h(`span.tag.${status}`, status === "accepted" ? "replaced" : status);
}

/** Gives the list's `element`, and `show`, which takes a `progress`. Rows are kept, so that an open one stays open. */
export function versionList(whose) {
  const element = h("div.versions");
  const rows = new Map();
  const show = ({ submissions, playing, standings }) => {
    for (const submission of submissions) {
      const { number, status, version } = submission;
      if (!rows.has(number)) {
        rows.set(number, versionRow({ ...whose, number }));
        element.prepend(rows.get(number).element);
      }
      rows.get(number).show(submission, playing, status === "accepted" && standings.find((each) => each.version === version));
    }
  };
  return { element, show };
}

function versionRow(which) {
  const [summary, fault, source] = [h("summary"), h("div"), h("div")];
  let failed = false;
  async function load() {
    if (!element.open) return;
    if (failed && !fault.firstChild) {
      const { submission, log } = await server.ask("submission", which);
      fill(fault, h("div.bad", faultOf(submission, log)));
    }
    if (!source.firstChild) fill(source, await sourceViewer(which));
  }
  const element = h("details", { ontoggle: load }, summary, fault, source);
  const show = (submission, playing, standing) => {
    const { number, at_ms, by_organiser, status } = submission;
    const rating = standing?.games > 0 && facts(standing.elo !== null && ratingText(standing), counted(standing.games, "match", "matches"));
    const about = facts(briefMoment(at_ms), by_organiser && "by the organiser", rating, submission.fault);
    update(summary, [about, status, playing], () => [entry(h("b", `Submission ${number}`), about), statusTag(submission, playing)]);
    if (failed === (status === "failed")) return;
    failed = true;
    load();
  };
  return { element, show };
}

async function sourceViewer(which) {
  const body = h("div");
  const showText = ({ path, text }) => {
    if (text === null) return fill(body, h("p.dim", "This file is not text, or is too large to show."));
    const lines = text.trimEnd().split(/\r\n?|\n/);
    const numbers = h("pre.line-numbers", { "aria-hidden": "true" }, lines.map((_, index) => index + 1).join("\n"));
    fill(body, h("div.source", numbers, listing(`Source of ${path}`, lines.join("\n"))));
  };
  const first = await server.ask("source", which);
  const onchange = async ({ target }) => showText(await server.ask("source", { ...which, path: target.value }));
  const options = first.files.map(({ path, size }) => [path, `${path} (${sizeText(size)})`]);
  showText(first);
  return [options.length > 1 ? select({ "aria-label": "File", onchange }, options, first.path) : h("p.dim", h("bdi", options[0][1])), body];
}
