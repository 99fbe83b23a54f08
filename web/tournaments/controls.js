// Says where a tournament stands for its reader, and offers what they can do in it.

import { server, session } from "../net/session.js";
import { copyField, publicAddress, shareLink } from "../net/share.js";
import { button, closeDialogs, dialog, h, select } from "../ui/dom.js";
import { SECOND_MS, duration, matchPath, tournamentPath } from "../ui/format.js";

const named = (name) => h("bdi", name);
export const isOwner = ({ by }) => by === session.welcome.name || session.isOrganiser;
const ownRow = ({ standings }) => standings.find(({ name }) => name === session.welcome.name);
const ownPairing = ({ rounds }) => rounds.at(-1)?.pairings.find(({ players }) => players.includes(session.welcome.name));
const takesEntries = ({ system, status, rounds, planned_rounds }) =>
  status === "open" || (status === "running" && (system !== "swiss" || rounds.length < planned_rounds));

export function stage({ status, rounds, planned_rounds, standings, by }) {
  if (status === "open") return ["It begins when ", by === session.welcome.name ? "you start" : [named(by), " starts"], " it."];
  if (status === "running") return `Round ${rounds.length} of ${planned_rounds}.`;
  if (!rounds.length) return "It was called off.";
  const winners = standings.filter(({ rank }) => rank === 1).map(({ name }, index) => [index > 0 && " and ", named(name)]);
  return [winners, winners.length > 1 ? " share first place." : " has won."];
}

export function advice(report) {
  const [row, pairing] = [ownRow(report), ownPairing(report)];
  if (report.status === "finished") return null;
  if (!row) return report.status === "running" && takesEntries(report) && "You can still join, and play from the next round.";
  const wait = duration(report.wait_s * SECOND_MS);
  if (row.withdrawn) return "You are withdrawn, as is anyone who misses a match. Your results stand.";
  if (pairing && !pairing.scores) return pairing.match ? "Your match is being played." : `Your opponent has ${wait} to turn up.`;
  const bye = report.rounds.at(-1)?.bye === row.name ? "You have a bye, which is worth a point. " : "";
  return `${bye}Keep this site open: it takes you to each match, and you then have ${wait} for your first move.`;
}

/** `ask` sends a request about this tournament. `house` has the names of the house bots. */
export function actions(report, ask, house) {
  if (report.status === "finished") return null;
  const [row, pairing] = [ownRow(report), ownPairing(report)];
  const isIn = row && !row.withdrawn;
  const owns = isOwner(report);
  const [endLabel, endQuestion] = report.status === "open" ? ["Call it off", "Call the tournament off?"] : ["End it", "End with this round?"];
  return [
    pairing?.match && !pairing.scores && h("a.button.primary", { href: matchPath(pairing.match) }, "Go to your match"),
    !isIn && takesEntries(report) && button(row ? "Join again" : "Join", () => ask("join_tournament"), { class: "primary" }),
    owns && report.status === "open" && button("Start", () => ask("start_tournament"), { class: "primary", disabled: report.standings.length < 2 }),
    owns && takesEntries(report) && houseBotChoice(report, ask, house),
    isIn && button("Withdraw", () => confirm("Withdraw from the tournament?", "Withdraw", () => ask("leave_tournament"))),
    owns && button(endLabel, () => confirm(endQuestion, endLabel, () => ask("end_tournament"))),
  ];
}

function houseBotChoice({ standings }, ask, house) {
  const free = house.filter((bot) => !standings.some(({ name, withdrawn }) => name === bot && !withdrawn));
  const onchange = ({ target }) => {
    const name = target.value;
    target.value = "";
    return ask("join_tournament", { name });
  };
  const options = [["", "Add a bot…"], ...free.map((name) => [name, name])];
  return free.length > 0 && select({ "aria-label": "Add a house bot", onchange }, options);
}

export function confirm(question, label, action) {
  const act = () => {
    closeDialogs();
    return action();
  };
  dialog(question, h("div.actions", button("Cancel", closeDialogs), button(label, act, { class: "primary" })));
}

export function invitation(report) {
  if (!takesEntries(report)) return null;
  const { tournament } = report;
  const where = `--server ${publicAddress()}`;
  return h("section.card.wide", h("h2", "Invite players"),
    shareLink("Link to join", tournamentPath(tournament)),
    session.isGuest && h("p.dim.footnote", "You are a guest. ", h("a", { href: "/account" }, "Take a name"), ", so that the others know you."),
    h("details", h("summary", "From a terminal, or with your own bot"),
      copyField("Command to play", `plyhall tournament join ${tournament} ${where}`),
      copyField("Command for a bot", `plyhall bot mine.py --tournament ${tournament} ${where}`)));
}
