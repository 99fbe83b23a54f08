// Offers the choices for a new tournament, and opens it.

import { gameIds, gameOptions, server, session } from "../net/session.js";
import { h, select } from "../ui/dom.js";
import { MINUTE_MS, SECOND_MS, counted, duration, timeControl, tournamentPath } from "../ui/format.js";
import { go } from "../ui/router.js";
import { SYSTEMS } from "./parts.js";

const LONGEST_NAME = 60;
const MOST_ROUNDS = 15;
const clock = (minutes, seconds) => ({ base_ms: minutes * MINUTE_MS, increment_ms: seconds * SECOND_MS });
const TIMES = [clock(1, 0), clock(3, 2), clock(5, 3), clock(10, 5), clock(25, 10), { move_ms: SECOND_MS }, { move_ms: 30 * SECOND_MS }];

const field = (label, control) => h("label", h("span", label), control);
const seconds = (values) => values.map((value) => [value, value ? duration(value * SECOND_MS) : "None"]);

export function tournamentForm() {
  const games = gameIds().filter((game) => {
    const { rated, view } = session.welcome.previews[game];
    return rated && view.seats.length === 2;
  });
  const roundOptions = Array.from({ length: MOST_ROUNDS }, (_, index) => [index + 1, counted(index + 1, "round")]);
  const rounds = select({ name: "rounds" }, roundOptions, 5);
  const onchange = ({ target }) => {
    rounds.disabled = target.value !== "swiss";
  };
  const submit = h("button.primary", "Open the tournament");
  const onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      const { tournament } = await server.ask("open_tournament", requestOf(new FormData(event.target)));
      go(tournamentPath(tournament));
    } finally {
      submit.disabled = false;
    }
  };
  return h("form.tournament-form", { onsubmit },
    field("Name", h("input", { name: "title", value: "Club night", required: true, maxlength: LONGEST_NAME, pattern: ".*\\S.*" })),
    field("Game", select({ name: "game" }, gameOptions(games), "connect4")),
    field("System", select({ name: "system", onchange }, Object.entries(SYSTEMS))),
    field("Length", rounds),
    field("Time", select({ name: "time" }, TIMES.map((time, index) => [index, timeControl(time)]), 1)),
    field("Leaderboard", select({ name: "rated" }, [["no", "Unrated"], ["yes", "Rated"]])),
    field("Time to turn up", select({ name: "wait" }, seconds([30, 60, 120, 300]), 60)),
    field("Rest between rounds", select({ name: "pause" }, seconds([0, 20, 60, 300]), 20)),
    h("div.actions", submit));
}

function requestOf(form) {
  return {
    name: form.get("title"),
    game: form.get("game"),
    system: form.get("system"),
    rounds: form.has("rounds") ? Number(form.get("rounds")) : null,
    time: TIMES[form.get("time")],
    rated: form.get("rated") === "yes",
    wait_s: Number(form.get("wait")),
    pause_s: Number(form.get("pause")),
  };
}
