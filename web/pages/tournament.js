// Shows one tournament as it goes on: how to join it, its standings, and its rounds.

import { server, session } from "../net/session.js";
import { actions, advice, confirm, invitation, isOwner, stage } from "../tournaments/controls.js";
import { describe, styles } from "../tournaments/parts.js";
import { pairingRows, standingsTable, tieBreakNote } from "../tournaments/results.js";
import { fill, h, select, update } from "../ui/dom.js";
import { SECOND_MS, sentence } from "../ui/format.js";
import { setTitle, showNotFound } from "../ui/router.js";

const COUNTDOWN_STEP_MS = 250;

export async function tournamentPage({ root, id, signal }) {
  let report = null; // the server's last `tournament` event
  let nextRoundAt = null;
  let chosenRound = null; // or else the last
  let house = [];
  const [head, status, controls, invite, standings, rounds] = [h("div"), h("p", { role: "status" }), h("div.actions"), h("div"), h("div"), h("div")];
  const countdown = h("p.countdown");
  const ask = (type, fields) => server.ask(type, { tournament: id, ...fields });
  const remove = (name) => confirm(`Remove ${name}?`, "Remove", () => ask("leave_tournament", { name }));

  function draw() {
    const me = session.welcome.name;
    const mayRemove = isOwner(report) && report.status !== "finished";
    setTitle(report.name);
    update(head, [report.by, report.trouble], () => [
      h("h1", h("bdi", report.name)),
      h("p.dim", describe(report), " · opened by ", h("bdi", report.by)),
      report.trouble && h("p.warning", sentence(report.trouble)),
    ]);
    const summary = [h("b", stage(report)), " ", advice(report)];
    update(status, h("p", summary).textContent, () => summary);
    const offered = h("div", actions(report, ask, house));
    update(controls, [offered.textContent, report.standings.length > 1, report.rounds.length], () => [...offered.children]);
    const inviting = invitation(report);
    update(invite, inviting !== null, () => inviting);
    update(standings, [report.standings, report.status, mayRemove], () => [
      h("h2", report.rounds.length ? "Standings" : "Players"),
      standingsTable(report, me, mayRemove ? remove : null),
      report.rounds.length > 0 && tieBreakNote(report),
    ]);
    drawRound();
    drawCountdown();
  }

  function drawRound() {
    const index = chosenRound ?? report.rounds.length - 1;
    const onchange = ({ target }) => {
      chosenRound = target.selectedIndex === report.rounds.length - 1 ? null : target.selectedIndex;
      fill(list, pairingRows(report.rounds[target.selectedIndex], session.welcome.name));
    };
    const list = h("div", index >= 0 && pairingRows(report.rounds[index], session.welcome.name));
    const choice = () => select({ "aria-label": "Round", onchange }, report.rounds.map((_, each) => [each, `Round ${each + 1}`]), index);
    update(rounds, [report.rounds.length, report.rounds[index]], () =>
      index >= 0 && h("section.card.wide", h("header.spread", h("h2", "Pairings"), choice()), list));
  }

  function drawCountdown() {
    const seconds = Math.ceil((nextRoundAt - performance.now()) / SECOND_MS);
    countdown.textContent = nextRoundAt !== null && seconds > 0 ? `The next round begins in ${seconds} s.` : "";
  }

  await styles;
  if (signal.aborted) return;
  server.on("tournament", (event) => {
    if (event.tournament !== id) return;
    if (!report) {
      fill(root, h("div.tournament",
        h("section.card.wide", head, status, countdown, controls), h("section.card.wide", standings), rounds, invite));
    }
    report = event;
    nextRoundAt = event.next_round_ms === undefined ? null : performance.now() + event.next_round_ms;
    draw();
  }, signal);
  server.whileOpen(async () => {
    ({ house } = await server.ask("lobby", { follow: false }));
    if (!signal.aborted) await ask("tournament", { follow: true }).catch((error) => showNotFound(root, error));
  }, signal);
  const timer = setInterval(drawCountdown, COUNTDOWN_STEP_MS);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    if (report && report.status !== "finished") ask("tournament", { follow: false });
  });
}
