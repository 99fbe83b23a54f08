// Shows in a replay what the reader's own bot printed at each move, and why it forfeited. An organiser sees every seat.

import { beginsRound, firstRound } from "../match/move_list.js";
import { server, session } from "../net/session.js";
import { button, fill, h } from "../ui/dom.js";
import { botPath } from "../ui/format.js";
import { asSentence, listing } from "./parts.js";
import { voidButton } from "./voiding.js";

/** Resolves with the panel's `element` and `show(ply)`, or with null if the reader had no bot in the match. */
export async function printsPanel({ state, record }, onPly) {
  const { seats } = await server.ask("prints", { match: state.match });
  if (!seats.length) return null;
  const whose = (seat) => (session.isOrganiser || seats.length > 1 ? h("bdi", state.players[seat]) : "your bot");
  const printed =
    seats.flatMap(({ seat, plies }) => plies.map(([index, text]) => ({ seat, index, text }))).sort((a, b) => a.index - b.index);
  const rows = printed.map(({ seat, index, text }) => h("li",
    button(moveLabel(state, index), () => onPly(index + 1)),
    h("div", seats.length > 1 && h("small.dim", whose(seat)), h("pre", text.trimEnd()))));
  const list = h("ol.printed", { tabindex: 0, "aria-label": "Prints" }, rows);
  const atFault = seats.find(({ seat }) => seat === state.at_fault);

  const element = h("section.card.course.prints", { "aria-label": "Prints and faults" },
    atFault && [
      h("h2", "Why ", whose(atFault.seat), state.reason === "time" ? " lost on time" : " forfeited"),
      h("div.bad", h("p", h("bdi", asSentence(state.detail))), atFault.log && listing("Traceback", atFault.log)),
    ],
    h("h2", "What ", seats.length > 1 ? "the bots" : whose(seats[0].seat), " printed"),
    rows.length ? list : h("p.dim", "Nothing. What a bot prints while it chooses a move is shown here."),
    session.isOrganiser ? voiding(record) : h("div.actions", h("a.button", { href: botPath(record.ladder) }, "My bot's results")));

  const show = (ply) => {
    const current = rows[printed.findLastIndex(({ index }) => index < ply)];
    const previous = list.querySelector("[aria-current]") ?? undefined;
    if (current === previous) return;
    previous?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "step");
    list.scrollTop = current?.offsetTop ?? 0; // scrollIntoView would scroll the board away
  };
  return { element, show };
}

/** Numbers a move as the list of moves does, by its round. */
function moveLabel(state, index) {
  if (index >= state.written.length) return "no move";
  const begun = state.written.filter((_, earlier) => earlier <= index && beginsRound(state, earlier)).length;
  return [h("span.dim", `${firstRound(state) + begun - 1}.`), h("b", state.written[index])];
}

function voiding({ match, scores, voided }) {
  const place = h("div.actions");
  const sayVoid = () => fill(place, h("p.dim", { role: "status" }, "This match is void, and counts nowhere."));
  return voided ? sayVoid() : fill(place, scores && voidButton("Void this match", match, sayVoid));
}
