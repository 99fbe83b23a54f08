// Leads a student who has just signed in to the ladders that take submissions.

import { gameTitle, server } from "../net/session.js";
import { entry, h } from "../ui/dom.js";
import { facts, ladderPath } from "../ui/format.js";
import { briefMoment } from "./moments.js";

const NEWEST = 10; // ladders that are looked at besides the running ones, since each takes a request

/** Resolves with null if there are none. */
export async function assignmentsCard() {
  const { ladders } = await server.ask("ladders");
  const taking = [];
  for (const { name } of [...ladders.filter(({ running }) => running), ...ladders.filter(({ running }) => !running).slice(0, NEWEST)]) {
    const ladder = await server.ask("ladder", { name });
    if (ladder.submissions) taking.push(ladder);
  }
  if (!taking.length) return null;
  return h("section.card.narrow.course", h("h2", "Your assignments"), h("ul.rows", taking.map(assignmentRow)));
}

function assignmentRow({ name, game, submissions: { open, deadline_ms } }) {
  const about = entry(h("bdi", name), facts(gameTitle(game), deadline_ms !== null && `due ${briefMoment(deadline_ms)}`));
  return h("li", h("a", { href: ladderPath(name) }, about, open ? h("span.badge", "Hand in") : h("span.tag", "closed")));
}
