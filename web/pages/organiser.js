// Shows the organiser's first page: the ladders, the three steps that make one, and the workers.

import { gamesCard } from "../course/games.js";
import { newLadderCard } from "../course/new_ladder.js";
import { rosterCard } from "../course/roster.js";
import { workersCard } from "../course/workers.js";
import { server } from "../net/session.js";
import { fill, h, update } from "../ui/dom.js";
import { organiserPath } from "../ui/format.js";
import { poll } from "../ui/poll.js";
import { setTitle } from "../ui/router.js";
import { ladderRows } from "./ladder_list.js";
import { requireOrganiser } from "./organiser_sign_in.js";

const REFRESH_MS = 5000;

export function organiserPage({ root, signal }) {
  setTitle("Your course");
  if (!requireOrganiser(root)) return;
  const list = h("div");
  const workers = workersCard();
  const none = () => h("p.dim", "There is no ladder yet. The three steps below make one, to which your students hand in their bots.");
  const refreshNow = poll(async () => {
    if (!requireOrganiser(root)) return null;
    const [{ ladders }] = await Promise.all([server.ask("ladders"), workers.refresh()]);
    update(list, ladders, () => (ladders.length ? ladderRows(ladders, organiserPath) : none()));
    return REFRESH_MS;
  }, signal);
  const newLadder = newLadderCard(refreshNow);
  fill(root,
    h("section.card.wide", h("h1", "Your course"), list),
    gamesCard(newLadder.chooseGame), rosterCard(), newLadder.element, workers.element);
}
