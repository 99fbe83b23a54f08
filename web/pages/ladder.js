// One ladder: standings, the cross-table, the sequential test, and its matches.

import { matchList } from "./archive.js";
import { fill, h, svg, update } from "../ui/dom.js";
import { ratingTable, signed, utilityTable } from "../ui/tables.js";
import { missing, setTitle } from "../ui/router.js";
import { link, session } from "../net/session.js";
import { capital, duration, timeControl } from "../ui/format.js";

const REFRESH_MS = 1500;
const ROUGH_UNDER_PAIRS = 50;
const MOST_COLUMNS = 40;

export function ladderPage({ root, id, query, signal }) {
  const [summary, test, cross, matches] = [h("section.card.wide"), h("div"), h("div"), h("div")];
  let timer;

  async function refresh() {
    clearTimeout(timer);
    let ladder;
    try {
      ladder = await wholeLadder(id);
    } catch (error) {
      return missing(root, `${capital(error.message)}.`);
    }
    if (signal.aborted) return;
    setTitle(ladder.name);
    if (!summary.parentNode) fill(root, summary, test, cross, h("section.card.wide", h("h2", "Matches"), matches));
    update(summary, [ladder.standings, ladder.status, ladder.seconds_left], () => standings(ladder));
    update(test, ladder.sprt, () => ladder.sprt && sequentialTest(ladder));
    update(cross, ladder.pairings, () => ladder.rated && ladder.standings.length > 2 && crossTable(ladder));
    if (matches.games !== ladder.games && !matches.matches(":focus-within, :hover")) {
      matches.games = ladder.games;
      const list = matchList({ ladder: id }, query, () => fill(matches, list));
    }
    clearTimeout(timer);
    if (ladder.status !== "finished") timer = setTimeout(refresh, REFRESH_MS * ladder.pages * (ladder.status === "stopped" ? 10 : 1));
  }

  link.whileOpen(refresh, signal);
  signal.addEventListener("abort", () => clearTimeout(timer));
}

// A large ladder comes in pages. While it runs, a row may come on two of them.
async function wholeLadder(name) {
  const pages = [await link.ask("ladder", { name })];
  while (pages.at(-1).more) pages.push(await link.ask("ladder", { name, page: pages.length }));
  const rows = (field, key) => [...new Map(pages.flatMap((page) => page[field]).map((row) => [key(row), row])).values()];
  const figure = (row) => row.utility ?? row.elo ?? -Number.MAX_VALUE;
  const standings = rows("standings", (row) => row.name).sort((a, b) => figure(b) - figure(a));
  return { ...pages[0], standings, pairings: rows("pairings", ({ a, b }) => `${a}/${b}`), pages: pages.length };
}

const matchesOf = (ladder, player) => `/archive?${new URLSearchParams({ ladder: ladder.name, player: player.split("@")[0] })}`;

function standings(ladder) {
  const { name, game, time, status, games, scheduled, seconds_left, sprt, pairings, repeats, rated } = ladder;
  const ends = scheduled !== null && !sprt;
  const facts = [session.title(game), timeControl(time), ends ? `${games} of ${scheduled} matches` : `${games} matches`];
  if (ends && seconds_left) facts.push(`about ${duration(1000 * seconds_left)} left`);
  const forfeits = (row) => Object.entries(row.forfeits).map(([reason, count]) => `${count} ${reason}`).join(", ");
  const who = (row) => {
    const remark = [row.absent && "absent", forfeits(row) && `forfeits: ${forfeits(row)}`].filter(Boolean).join(" · ");
    return h("span.entry", h("a", { href: matchesOf(ladder, row.name) }, h("bdi", row.name)), remark && h("small.dim", remark));
  };
  const score = ({ points, games }) => (games ? `${Math.round((100 * points) / games)}%` : "");
  const rough = pairings.some(({ wins, draws, losses }) => wins + draws + losses < 2 * ROUGH_UNDER_PAIRS);
  return [
    h("h1", h("bdi", name), h("span.tag", status)),
    h("p.dim", facts.join(" · ")),
    ends && status !== "finished" && h("progress", { max: scheduled, value: games, "aria-label": "Matches played" }),
    !rated && utilityTable(ladder.standings, who),
    rated && ratingTable(ladder.standings, who, { Score: score, Won: (row) => row.wins, Drawn: (row) => row.draws, Lost: (row) => row.losses }),
    rough && h("p.dim.footnote", `With fewer than ${ROUGH_UNDER_PAIRS} pairs in a pairing, its error bars are rough.`),
    rated && repeats > 0 && h("p.dim.footnote", `${repeats} of the matches repeated an earlier one move for move. ${sprt ? "The test counts each only once" : "The error bars are wider for it"}.`),
  ];
}

function crossTable(ladder) {
  const results = new Map();
  for (const { a, b, wins, draws, losses } of ladder.pairings) {
    results.set(`${a}/${b}`, [wins, draws, losses]).set(`${b}/${a}`, [losses, draws, wins]);
  }
  const rows = ladder.standings.map((row, place) => ({ ...row, place: place + 1 }));
  const columns = (rows.some(({ fixed }) => fixed) ? rows.filter(({ fixed }) => fixed) : rows).slice(0, MOST_COLUMNS);
  const cell = (row, column) => {
    if (!results.has(`${row.name}/${column.name}`)) return h("td.dim", "·");
    const [wins, draws, losses] = results.get(`${row.name}/${column.name}`);
    const share = (wins + draws / 2) / (wins + draws + losses);
    const title = `${row.name} against ${column.name}: ${wins} won, ${draws} drawn, ${losses} lost`;
    return h(share > 0.5 ? "td.ahead" : "td", { title }, String(Math.round(100 * share)));
  };
  return h("section.card.wide", h("h2", "Score against each other, in percent"),
    h("div.scrolls", { tabindex: 0, role: "group", "aria-label": "Cross-table" }, h("table.cross",
      h("thead", h("tr", h("td"), columns.map(({ name }) => h("th", { scope: "col" }, h("bdi", name))))),
      h("tbody", rows.map((row) => h("tr", h("th", { scope: "row" }, h("span.dim", `${row.place} `), h("bdi", row.name)), columns.map((column) => cell(row, column))))))));
}

function sequentialTest({ sprt: { elo0, elo1, model, bounds: [lower, upper], curve, verdict, exhausted }, pairings: [pairing] }) {
  const [pairs, llr] = curve.at(-1) ?? [0, 0];
  const reach = 1.25 * Math.max(upper, -lower, Math.abs(llr));
  const y = (value) => 50 - (50 * value) / reach;
  const line = [[0, 0], ...curve].map(([count, value]) => `${(600 * count) / Math.max(pairs, 10)} ${y(value)}`).join("L");
  const unit = model === "logistic" ? "Elo" : "normalised Elo";
  const outcome = { H1: `Passed: the lead is nearer to ${elo1} than to ${elo0} ${unit}.`, H0: `Failed: the lead is nearer to ${elo0} than to ${elo1} ${unit}.` };
  const open = exhausted ? "No verdict: the bots only repeat matches that the test has counted." : `Is the lead ${elo0} or ${elo1} ${unit}? No verdict yet.`;
  const lead = pairing?.elo_error != null && ` ${pairing.a} leads by ${signed(pairing.elo)} ±${Math.round(pairing.elo_error)} Elo.`;
  const words = `The log-likelihood ratio is ${llr.toFixed(2)} after ${pairs} pairs.`;
  return h("section.card.wide.test", h("h2", "Sequential test"),
    h("p", h("b", outcome[verdict] ?? open), lead),
    h("small.dim", `It passes at ${upper.toFixed(2)}`),
    svg("svg", { viewBox: "0 0 600 100", preserveAspectRatio: "none", role: "img", "aria-label": words },
      [upper, lower].map((bound) => svg("path.bound", { d: `M0 ${y(bound)}H600` })),
      svg("path.axis", { d: "M0 50H600" }),
      svg("path.llr", { d: `M${line}` })),
    h("p.spread", h("small.dim", `It fails at −${(-lower).toFixed(2)}`), h("small.dim", words)));
}
