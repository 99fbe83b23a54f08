// Lets the organiser create a ladder that takes submissions.

import { gameOptions, server, session } from "../net/session.js";
import { copyField, shareLink } from "../net/share.js";
import { fill, h, select } from "../ui/dom.js";
import { ladderPath, organiserPath, timeControl } from "../ui/format.js";
import { ladderCommand, ladderRequest } from "./ladder_request.js";
import { ZONE_HINT, momentInput, readMoment } from "./moments.js";
import { opponentChoice } from "./opponents.js";
import { card, field, form, nameInput, numberInput, refusal } from "./parts.js";

const TIMES = [
  ...[50, 100, 200, 500, 1000, 2000, 5000].map((move_ms) => ({ move_ms })),
  { base_ms: 10000, increment_ms: 100 },
  { base_ms: 60000, increment_ms: 1000 },
];
const USUAL_TIME = 2;
const FUNCTIONS = [["", "choose or evaluate"], ["choose", "choose: their own search"], ["evaluate", "evaluate: only the evaluation"]];
const LENGTHS = [["pairs", "A set number of pairs"], ["standing", "Standing: it never ends"]];

export const pairsInput = () => numberInput("pairs", 10000, { value: 10, required: true });
export const PAIRS_HINT = "For each opponent. A pair is one opening, played from each seat.";

/** Gives the card's `element`, and `chooseGame`, which takes the id of a game that has just been added. */
export function newLadderCard(onCreated) {
  const games = h("select", { name: "game" });
  const chooseGame = (game) => fill(games, gameOptions().map(([value, title]) => h("option", { value, selected: value === game }, title)));
  const opponents = opponentChoice();
  const [pairs, depth] = [pairsInput(), numberInput("depth", 64, { placeholder: "No limit" })];
  const disables = (input, value) => ({ target }) => (input.disabled = target.value === value);
  chooseGame("connect4");

  async function create(fields, outcome) {
    const number = (text) => Number(text) || undefined;
    const terms = {
      name: fields.name.trim().normalize("NFC"),
      game: fields.game,
      time: TIMES[fields.time],
      pairs: number(fields.pairs),
      opponents: opponents.chosen(),
      require: fields.require,
      depth: number(fields.depth),
      deadline_ms: readMoment(fields.moment),
      per_day: number(fields.per_day),
    };
    if (terms.deadline_ms < Date.now()) throw refusal("that deadline has passed already");
    await requireNewName(terms.name);
    outcome.busy(h("p", "Trying the fixed opponents…"));
    const { name } = await server.ask("open_ladder", ladderRequest(terms));
    outcome.good(h("p", h("b", h("bdi", name), " is taking submissions."), " Students find it when they sign in, or at this address."),
      shareLink("Address of the ladder", ladderPath(name))[0],
      h("div.actions", h("a.button", { href: organiserPath(name) }, "Manage it")),
      h("details.more", h("summary", "The command that can change it later"),
        copyField("Command", ladderCommand({ ...terms, game: asArgument(terms.game) }))));
    onCreated();
  }

  const content = [
    h("div.fields",
      field("Name", nameInput({ placeholder: "week-1" })),
      field("Game", games),
      field("Time", select({ name: "time" }, TIMES.map((time, index) => [index, timeControl(time)]), USUAL_TIME)),
      field("Submissions a day", numberInput("per_day", 1000, { placeholder: "No limit" })),
      field("Length", select({ onchange: disables(pairs, "standing") }, LENGTHS)),
      field("Pairs", pairs, PAIRS_HINT),
      field("Students write", select({ name: "require", onchange: disables(depth, "choose") }, FUNCTIONS)),
      field("Depth", depth, "Of the search that plays their evaluate."),
      field("Deadline", momentInput(), `${ZONE_HINT} It may be left empty.`)),
    opponents.element,
    h("div.actions", h("button.primary", "Create the ladder")),
  ];
  return { element: card("3. A new ladder", form(content, create)), chooseGame };
}

/** A command names a user's game by its file. Its rules have a digest for a version, where built-in ones have a small number. */
function asArgument(id) {
  const isBuiltIn = /^\d{1,3}$/.test(session.welcome.games.find(({ game }) => game === id).rules_version);
  return isBuiltIn ? id : id.replace(/^[^,]+/, "$&.py");
}

/** To open a ladder that exists is to change it. */
async function requireNewName(name) {
  const existing = await server.ask("ladder", { name }).catch((error) => (error.code === "not_found" ? null : Promise.reject(error)));
  if (existing) throw refusal(`there is a ladder named ${existing.name} already; choose another name`);
}
