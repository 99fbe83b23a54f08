// Lists stored matches, with filters and pages. Both are in the address, so Back and links work.

import { gameOptions, gameTitle, server } from "../net/session.js";
import { entry, fill, h, select } from "../ui/dom.js";
import { capital, counted, facts, matchPath, points, sentence, storedTimeControl, versus, withQuery } from "../ui/format.js";
import { LONGEST_ID, go, setTitle } from "../ui/router.js";

const PAGE_SIZE = 20;
const ENDINGS = { rules: "", time: "on time", illegal: "illegal move", unknown: "" }; // other reasons are shown as they are

const readField = (query, name) => query.get(name)?.slice(0, LONGEST_ID) || undefined;

export function archivePage({ root, query }) {
  setTitle("Archive");
  const filters = { game: readField(query, "game"), player: readField(query, "player"), ladder: readField(query, "ladder") };
  const textField = (name) => h("input", { name, value: filters[name], maxlength: LONGEST_ID, autocapitalize: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    const fields = [...new FormData(event.target)].map(([name, value]) => [name, value.trim()]);
    go(withQuery("/archive", Object.fromEntries(fields)));
  };
  const form = h("form.filters", { onsubmit },
    h("label", "Game", select({ name: "game" }, [["", "Any"], ...gameOptions()], filters.game)),
    h("label", "Player", textField("player")),
    h("label", "Ladder", textField("ladder")),
    h("button.primary", "Filter"));
  fill(root, h("section.card.wide", h("h1", "Archive"), form, matchList(filters, query)));
}

/** Makes a list of one page of the matches that fit `filters`, with links to the others. `onFilled` is called once it has come. */
export function matchList(filters, query, onFilled) {
  const list = h("div.match-list");
  const before = readField(query, "before");
  const pageBefore = (match) => ({ href: withQuery(location.pathname, { ...Object.fromEntries(query), before: match }) });
  const showPage = ({ records, more, imported }) => {
    const rows = records.map((record) => matchRow(record, imported.includes(record.match)));
    const links = [before && h("a.button", pageBefore(null), "Newest"), more && h("a.button", pageBefore(records.at(-1).match), "Older")];
    fill(list, rows.length ? h("ul.rows", rows) : h("p.dim", "No stored match fits."), h("nav.actions", { "aria-label": "Pages" }, links));
  };
  const showError = (error) => fill(list, h("p.warning", sentence(error.message)));
  server.ask("matches", { ...filters, before, limit: PAGE_SIZE, brief: true }).then(showPage, showError).then(onFilled);
  return list;
}

export function matchRow(record, imported) {
  const { match, game, ladder, players, scores, reason, moves, rolls = [], voided, source, tags } = record;
  const event = source === "import" && /[^?\s]/.test(tags.Event ?? "") ? tags.Event : null;
  const length = counted(moves.length - rolls.length, "move");
  const about = facts(gameTitle(game), storedTimeControl(record, imported), length, voided && "void", ladder ?? event);
  const ending = scores && h("small.dim", `${ENDINGS[reason] ?? reason} `);
  const date = dateOf(record);
  const outcome = h("span.entry.outcome", h("span", ending, h("b", resultOf(record))), date && h("small.dim", date));
  return h("li", h("a", { href: matchPath(match) }, entry(versus(players), about), outcome));
}

function resultOf({ players, scores, utilities, reason }) {
  if (scores && players.length === 1 && utilities) return `utility ${utilities[0]}`; // a lone player always scores 1
  if (scores) return scores.map(points).join(" – ");
  if (!reason) return h("span.badge", "Live");
  return reason === "unknown" ? "No result" : capital(reason);
}

/** An imported date is a day, not a moment, so it must not move with the reader's time zone. A tag may give only a year. */
function dateOf({ started_at, source, tags }) {
  if (!started_at) return /^\d{4}/.exec(tags.Date)?.[0];
  const date = new Date(started_at);
  if (source !== "import") return h("time", { datetime: started_at, title: date.toLocaleString() }, briefDate(date));
  return h("time", { datetime: started_at.slice(0, 10) }, date.toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" }));
}

/** Writes only the time for today, only the day for this year, and otherwise the year too. */
function briefDate(date) {
  const now = new Date();
  if (date.toDateString() === now.toDateString()) return date.toLocaleTimeString(undefined, { timeStyle: "short" });
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString(undefined, { day: "numeric", month: "short", year });
}
