// Shows how one student's bot is doing in a ladder: its versions, its rating, its opponents, and its losses first.

import { briefMoment } from "../course/moments.js";
import { asSentence, card } from "../course/parts.js";
import { ratingChart } from "../course/rating_chart.js";
import { PROGRESS_GAP_MS, notSignedIn } from "../course/terms.js";
import { ratingText, versionList } from "../course/versions.js";
import { server, session } from "../net/session.js";
import { entry, fill, h, select, update } from "../ui/dom.js";
import { facts, ladderPath, matchPath, organiserPath, percent, withQuery } from "../ui/format.js";
import { isInUse, poll } from "../ui/poll.js";
import { LONGEST_ID, go, setTitle, showNotFound } from "../ui/router.js";
import { row, scrolling, table } from "../ui/tables.js";

export function botPage({ root, id, query, signal }) {
  const [name, version] = ["name", "version"].map((key) => query.get(key)?.slice(0, LONGEST_ID) || undefined);
  const whose = { ladder: id, name };
  const back = () => (session.isOrganiser && name
    ? h("a.button", { href: organiserPath(id) }, "Back to the class")
    : h("a.button", { href: ladderPath(id) }, "Back to the ladder"));
  const showWhyNot = (why) => fill(root, h("section.card.narrow", h("h1", "No bot to show"), h("p", why), back()));
  if (session.isGuest && !(session.isOrganiser && name)) return showWhyNot(session.isOrganiser ? "Choose a student first." : notSignedIn());

  const [summary, chart, choice, opponents, matches] = [h("section.card.wide"), h("div"), h("div"), h("div"), h("div")];
  const versions = versionList(whose);
  const cards = {
    chart: card("Rating over time", chart),
    results: card("Results", choice, opponents, h("h3", "Matches, with losses first"), matches),
    versions: card("Versions", versions.element),
  };
  const onchange = ({ target }) => go(withQuery(location.pathname, { name, version: target.value }), { replace: true });

  function draw(progress) {
    const { submissions, standings, ratings } = progress;
    const numberOf = (wanted) => submissions.findLast((each) => each.status === "accepted" && each.version === wanted)?.number;
    const labelOf = (prefix) => (wanted) => (numberOf(wanted) ? `${prefix}${numberOf(wanted)}` : (wanted ?? "Its"));
    const options = standings.map((each) => [each.version, labelOf("Submission ")(each.version)]);
    setTitle(`${progress.name} in ${id}`);
    update(summary, [standings, progress.playing, submissions.length], () => [
      h("header.spread", h("h1", h("bdi", progress.name), h("span.dim", " in ", h("bdi", id))), back()),
      h("p", howItStands(progress)),
    ]);
    update(chart, [ratings, progress.version, submissions], () =>
      ratings.length > 0 && ratingChart(ratings, progress.version, labelOf("#")));
    if (!choice.matches(":focus-within")) {
      update(choice, [options, progress.version], () =>
        options.length > 1 && select({ "aria-label": "Version", onchange }, options, progress.version));
    }
    update(opponents, progress.opponents, () => opponentTable(progress.opponents));
    if (!isInUse(matches)) update(matches, progress.matches, () => matchRows(progress.matches));
    versions.show(progress);
    cards.chart.hidden = !ratings.length;
    cards.results.hidden = !standings.some(({ games }) => games > 0);
    cards.versions.hidden = !submissions.length;
    if (!summary.parentNode) fill(root, summary, Object.values(cards));
  }

  poll(async () => {
    try {
      const progress = await server.ask("progress", { ...whose, version });
      if (!signal.aborted) draw(progress);
      return PROGRESS_GAP_MS;
    } catch (error) {
      if (error.code === "not_found") showNotFound(root, error);
      else if (["unauthorized", "bad_message"].includes(error.code)) showWhyNot(asSentence(error.message));
      else throw error;
      return null;
    }
  }, signal);
}

function howItStands({ submissions, playing, standings }) {
  const current = standings.find((each) => each.current);
  if (!current) return submissions.length ? "No submission has passed its check yet." : "Nothing has been handed in yet.";
  const { games, wins, draws, losses, elo, utility } = current;
  const subject = playing ? `Submission ${playing}` : "The bot";
  if (!games) return `${subject} is in the ladder, and has not finished a match yet.`;
  if (elo === null && utility !== null) return [`${subject} is playing. Its mean utility is `, h("b", utility), "."];
  return [`${subject} is playing. It has won ${wins}, drawn ${draws} and lost ${losses}`,
    elo !== null && [", for ", h("b", ratingText(current))], "."];
}

function opponentTable(opponents) {
  const cells = ({ wins, draws, losses }) => [wins, draws, losses, h("b", percent(wins + draws / 2, wins + draws + losses))];
  const rows = opponents.map((each) => row(h("bdi", each.name), cells(each)));
  return rows.length > 0 && scrolling("Results by opponent", table("table", ["Against", "Won", "Drawn", "Lost", "Score"], rows));
}

function matchRows(matches) {
  const matchRow = ({ match, at_ms, opponents, score, reason, detail, at_fault }) => {
    const result = at_fault ? "forfeited" : ({ 0: "lost", 0.5: "drawn", 1: "won" }[score] ?? `scored ${score.toFixed(2)}`);
    const title = opponents.length ? h("span", h("span.dim", "v "), h("bdi", opponents.join(", "))) : h("span", "Alone");
    const about = entry(title, facts(briefMoment(at_ms), reason !== "rules" && detail));
    return h("li", h("a", { href: matchPath(match) }, about, h(score === 0 ? "span.tag.failed" : "span.tag", result)));
  };
  return matches.length ? h("ul.rows.long", matches.map(matchRow)) : h("p.dim", "This version has not finished a match yet.");
}
