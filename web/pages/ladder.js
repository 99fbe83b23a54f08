// Shows one ladder: its standings, the cross-table, the sequential test, and its matches.

import { gameTitle, server, session } from "../net/session.js";
import { entry, fill, h, plot, svg, update } from "../ui/dom.js";
import { SECOND_MS, counted, duration, facts, organiserPath, percent, sentence, timeControl, withQuery } from "../ui/format.js";
import { loadModule } from "../ui/notices.js";
import { isInUse, poll } from "../ui/poll.js";
import { setTitle, showNotFound } from "../ui/router.js";
import { ratingTable, row, rowHeading, scrolling, signed, table } from "../ui/tables.js";
import { matchList } from "./archive.js";

const REFRESH_MS = 1500; // for each page of the ladder
const STOPPED_REFRESH_MS = 15000;
const ROUGH_UNDER_PAIRS = 50;
const MOST_COLUMNS = 40;
const PLOT = { width: 600, middle: 50, leastPairs: 10, headroom: 1.25 };

export function ladderPage({ root, id, query, signal }) {
  const summary = h("section.card.wide");
  const [test, cross, matches] = [h("div"), h("div"), h("div")];
  let listedAtCount = null; // how many matches the ladder had when they were last listed
  let handIn; // resolves with the card for handing in, once that is wanted

  async function refresh() {
    const ladder = await fetchLadder(id).catch((error) => showNotFound(root, error));
    if (!ladder) return null;
    if (ladder.submissions) handIn ??= loadHandIn(ladder, signal);
    const handInCard = await handIn;
    if (signal.aborted) return null;
    setTitle(ladder.name);
    if (!summary.parentNode) {
      fill(root, handInCard?.element, summary, test, cross, h("section.card.wide", h("h2", "Matches"), matches));
    }
    handInCard?.show(ladder);
    update(summary, [ladder.standings, statusOf(ladder), ladder.trouble, ladder.seconds_left], () => summaryOf(ladder));
    update(test, ladder.sprt, () => ladder.sprt && sequentialTest(ladder.sprt, ladder.pairings[0]));
    update(cross, ladder.pairings, () => ladder.rated && ladder.games > 0 && ladder.standings.length > 2 && crossTable(ladder));
    if (listedAtCount !== ladder.games && !isInUse(matches)) {
      listedAtCount = ladder.games;
      const list = matchList({ ladder: id }, query, () => fill(matches, list));
    }
    // An extension or a voided match starts a detached ladder again.
    if (ladder.status === "finished" && !ladder.detached) return null;
    return ladder.pageCount * (["stopped", "finished"].includes(ladder.status) ? STOPPED_REFRESH_MS : REFRESH_MS);
  }

  server.on("welcome", poll(refresh, signal), signal);
}

async function loadHandIn(ladder, signal) {
  const course = await loadModule(import("../course/hand_in_card.js"));
  return course?.handInCard(ladder, signal);
}

/** A large ladder comes in pages. While it runs, a row may come on two of them. */
export async function fetchLadder(name) {
  const pages = [await server.ask("ladder", { name })];
  while (pages.at(-1).more) pages.push(await server.ask("ladder", { name, page: pages.length }));
  const distinct = (rows, keyOf) => [...new Map(rows.map((each) => [keyOf(each), each])).values()];
  const rank = ({ utility, elo }) => utility ?? elo ?? -Number.MAX_VALUE;
  const standings = distinct(pages.flatMap((page) => page.standings), (each) => each.name).sort((a, b) => rank(b) - rank(a));
  const pairings = distinct(pages.flatMap((page) => page.pairings), ({ a, b }) => `${a}/${b}`);
  return { ...pages[0], standings, pairings, pageCount: pages.length };
}

export const isPaused = ({ status, detached }) => detached && ["stopping", "stopped"].includes(status);

function statusOf(ladder) {
  if (isPaused(ladder)) return "paused";
  return ladder.submissions?.open ? "taking submissions" : ladder.status;
}

/** Gives a ladder's name and status, how far it has got, and what holds it up. `link` goes beside the name. */
export function ladderHeading(ladder, link) {
  const { name, game, time, status, games, scheduled, seconds_left, sprt, trouble } = ladder;
  const hasFixedLength = Boolean(scheduled) && !sprt;
  const played = hasFixedLength ? `${games} of ${scheduled} matches` : counted(games, "match", "matches");
  const timeLeft = hasFixedLength && seconds_left > 0 && `about ${duration(SECOND_MS * seconds_left)} left`;
  return [
    h("header.spread", h("h1", h("bdi", name), h("span.tag", statusOf(ladder))), link),
    h("p.dim", facts(gameTitle(game), timeControl(time), played, timeLeft)),
    trouble && h("p.warning.trouble", sentence(trouble)),
    hasFixedLength && status !== "finished" && games < scheduled &&
      h("progress", { max: scheduled, value: games, "aria-label": "Matches played" }),
  ];
}

function summaryOf(ladder) {
  const { name, detached, standings, sprt, pairings, repeats, rated } = ladder;
  const isRough = pairings.some(({ wins, draws, losses }) => wins + draws + losses < 2 * ROUGH_UNDER_PAIRS);
  const effectOfRepeats = sprt ? "The test counts each only once." : "The error bars are wider for it.";
  return [
    ladderHeading(ladder, session.isOrganiser && detached && h("a.button", { href: organiserPath(name) }, "Manage")),
    standings.length > 0 && standingsTable(ladder),
    isRough && h("p.dim.footnote", `With fewer than ${ROUGH_UNDER_PAIRS} pairs in a pairing, its error bars are rough.`),
    rated && repeats > 0 && h("p.dim.footnote", `${repeats} of the matches repeated an earlier one move for move. ${effectOfRepeats}`),
  ];
}

/** A game with no rivals, where nobody is beaten, has mean utilities in place of ratings. */
export function standingsTable({ name: ladder, standings, rated }) {
  const nameCell = ({ name, absent, forfeits }) => {
    const [player, earlier] = name.split("@"); // only an earlier version is named
    const reasons = Object.entries(forfeits).map(([reason, count]) => `${count} ${reason}`).join(", ");
    const link = h("a", { href: withQuery("/archive", { ladder, player }) }, h("bdi", player));
    return entry(link, facts(earlier && `earlier version ${earlier}`, absent && "absent", reasons && `forfeits: ${reasons}`));
  };
  const utilityRow = (standing) => row(nameCell(standing), [standing.games, standing.utility]);
  if (!rated) return table("table", ["Player", "Played", "Mean utility"], standings.map(utilityRow));
  return ratingTable(standings, nameCell, ["Score", "Won", "Drawn", "Lost"], ({ points, games, wins, draws, losses }) =>
    [games > 0 && percent(points, games), wins, draws, losses]);
}

function crossTable({ standings, pairings }) {
  const results = new Map();
  for (const { a, b, wins, draws, losses } of pairings) {
    results.set(`${a}/${b}`, { wins, draws, losses });
    results.set(`${b}/${a}`, { wins: losses, draws, losses: wins });
  }
  const fixed = standings.filter((each) => each.fixed);
  const opponents = (fixed.length ? fixed : standings).slice(0, MOST_COLUMNS).map(({ name }) => name);
  const cell = (name, opponent) => {
    if (!results.has(`${name}/${opponent}`)) return h("td.dim", "·");
    const { wins, draws, losses } = results.get(`${name}/${opponent}`);
    const share = (wins + draws / 2) / (wins + draws + losses);
    const title = `${name} against ${opponent}: ${wins} won, ${draws} drawn, ${losses} lost`;
    return h(share > 0.5 ? "td.ahead" : "td", { title }, Math.round(100 * share));
  };
  const rows = standings.map(({ name }, index) =>
    h("tr", rowHeading(h("span.dim", `${index + 1} `), h("bdi", name)), opponents.map((opponent) => cell(name, opponent))));
  const grid = table("table.cross", [null, ...opponents.map((name) => h("bdi", name))], rows);
  return h("section.card.wide", h("h2", "Score against each other, in percent"), scrolling("Cross-table", grid));
}

function testOutcome({ elo0, elo1, model, verdict, exhausted }) {
  const unit = model === "logistic" ? "Elo" : "normalised Elo";
  if (verdict === "H1") return `Passed: the lead is nearer to ${elo1} than to ${elo0} ${unit}.`;
  if (verdict === "H0") return `Failed: the lead is nearer to ${elo0} than to ${elo1} ${unit}.`;
  if (exhausted) return "No verdict: the bots only repeat matches that the test has counted.";
  return `Is the lead ${elo0} or ${elo1} ${unit}? No verdict yet.`;
}

function sequentialTest(sprt, pairing) {
  const [lower, upper] = sprt.bounds;
  const [pairs, llr] = sprt.curve.at(-1) ?? [0, 0];
  const reach = PLOT.headroom * Math.max(upper, -lower, Math.abs(llr));
  const x = (count) => (PLOT.width * count) / Math.max(pairs, PLOT.leastPairs);
  const y = (value) => PLOT.middle * (1 - value / reach);
  const level = (selector, value) => svg(selector, { d: `M0 ${y(value)}H${PLOT.width}` });
  const curve = svg("path.trend", { d: `M${[[0, 0], ...sprt.curve].map(([count, value]) => `${x(count)} ${y(value)}`).join("L")}` });
  const lead = pairing?.elo_error != null && ` ${pairing.a} leads by ${signed(pairing.elo)} ±${Math.round(pairing.elo_error)} Elo.`;
  const caption = `The log-likelihood ratio is ${llr.toFixed(2)} after ${pairs} pairs.`;
  return h("section.card.wide.sprt", h("h2", "Sequential test"),
    h("p", h("b", testOutcome(sprt)), lead),
    h("small.dim", `It passes at ${upper.toFixed(2)}`),
    plot(caption, PLOT.width, level("path.bound", upper), level("path.bound", lower), level("path.axis", 0), curve),
    h("p.spread", h("small.dim", `It fails at −${(-lower).toFixed(2)}`), h("small.dim", caption)));
}
