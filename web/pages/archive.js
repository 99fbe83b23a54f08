// Stored matches, with filters and pages. Both are in the address, so Back and links work.

import { fill, h } from "../ui/dom.js";
import { go, setTitle } from "../ui/router.js";
import { link, session } from "../net/session.js";
import { capital, counted, points, terms, versus } from "../ui/format.js";

const PAGE = 20;
const FILTERS = ["game", "player", "ladder"];
const ENDINGS = { rules: "", agreed: "agreed", time: "on time", illegal: "illegal move", unknown: "" };

/** As briefly as will do: the time today, the day this year, and otherwise the year too. */
function when(date) {
  const now = new Date();
  if (date.toDateString() === now.toDateString()) return date.toLocaleTimeString(undefined, { timeStyle: "short" });
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString(undefined, { day: "numeric", month: "short", year });
}

export function archivePage({ root, query }) {
  setTitle("Archive");
  const wanted = Object.fromEntries(FILTERS.map((name) => [name, query.get(name)?.slice(0, 100) || undefined]));
  const games = [["", "Any"], ...Object.entries(session.welcome.previews).map(([game, { title }]) => [game, title])];
  const field = (name, control) => h("label", capital(name), control);
  const onsubmit = (event) => {
    event.preventDefault();
    const filled = [...new FormData(event.target)].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value);
    go(`/archive${filled.length ? "?" : ""}${new URLSearchParams(filled)}`);
  };
  fill(root, h("section.card.wide",
    h("h1", "Archive"),
    h("form.filters", { onsubmit },
      field("game", h("select", { name: "game" }, games.map(([value, title]) => h("option", { value, selected: value === wanted.game }, title)))),
      FILTERS.slice(1).map((name) => field(name, h("input", { name, value: wanted[name], maxlength: 100, autocapitalize: "off" }))),
      h("button.primary", "Filter")),
    matchList(wanted, query)));
}

/** One page of the matches that fit `wanted`, with links to the others. `ready` is called once it is filled. */
export function matchList(wanted, query, ready) {
  const list = h("div.match-list");
  const before = query.get("before")?.slice(0, 100);
  const pageAt = (edge) => {
    const next = new URLSearchParams(query);
    if (edge) next.set("before", edge);
    else next.delete("before");
    return `${location.pathname}?${next}`.replace(/\?$/, "");
  };
  link.ask("matches", { ...wanted, before, limit: PAGE, brief: true }).then(
    ({ records, more, imported }) => fill(list,
      records.length ? h("ul.rows", records.map((record) => row(record, imported.includes(record.match)))) : h("p.dim", "No stored match fits."),
      h("nav.actions", { "aria-label": "Pages" },
        before && h("a.button", { href: pageAt(null) }, "Newest"),
        more && h("a.button", { href: pageAt(records.at(-1).match) }, "Older"))),
    (error) => fill(list, h("p.warning", `${capital(error.message)}.`))).then(ready);
  return list;
}

/** An imported date is a day, not a moment, so it must not move with the reader's time zone. A tag may give only a year. */
function dateOf({ started_at, source, tags }) {
  if (!started_at) return /^\d{4}/.exec(tags.Date)?.[0];
  const date = new Date(started_at);
  if (source !== "import") return h("time", { datetime: started_at, title: date.toLocaleString() }, when(date));
  return h("time", { datetime: started_at.slice(0, 10) }, date.toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" }));
}

function row(record, imported) {
  const { match, game, time, ladder, players, scores, utilities, reason, moves, voided, source, tags } = record;
  const event = source === "import" && /[^?\s]/.test(tags.Event ?? "") && tags.Event;
  const facts = [session.title(game), terms(time, imported), counted(moves.length, "move"), voided && "void", ladder ?? event];
  const alone = players.length === 1 && utilities && `utility ${utilities[0]}`; // it always scores 1
  const result = scores ? alone || scores.map(points).join(" – ") : reason === "unknown" ? "No result" : reason ? capital(reason) : h("span.badge", "Live");
  const date = dateOf(record);
  return h("li", h("a", { href: `/matches/${match}` },
    h("span.entry", h("span", versus(players)), h("small.dim", facts.filter(Boolean).join(" · "))),
    h("span.entry.outcome", h("span", scores && h("small.dim", `${ENDINGS[reason] ?? reason} `), h("b", result)), date && h("small.dim", date))));
}
