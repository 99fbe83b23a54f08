// The choices before a match: game, level, side and time. The last ones made are remembered.

import { stillBoard } from "../board/board.js";
import { h } from "../ui/dom.js";
import { challenge } from "../net/matchmaking.js";
import { link, recall, remember, session } from "../net/session.js";
import { go } from "../ui/router.js";
import { invitationPath } from "../ui/format.js";

const MINUTE = 60000;
const TIMES = {
  None: null,
  "1 min": { base_ms: MINUTE, increment_ms: 0 },
  "3 + 2": { base_ms: 3 * MINUTE, increment_ms: 2000 },
  "10 + 5": { base_ms: 10 * MINUTE, increment_ms: 5000 },
  "30 s/move": { move_ms: 30000 },
};
const LEVELS = ["1", "2", "3", "4", "5"];

export const chosen = { game: "connect4", level: "2", side: "0", time: "None", rated: "no", ...recall("terms") };

/** A group of radio buttons. Each option is [value, label]. */
function choice(field, legend, options, onChange, hint) {
  if (!options.some(([value]) => value === chosen[field])) chosen[field] = options[0][0];
  const radio = ([value, label]) => {
    const onchange = () => {
      chosen[field] = value;
      remember("terms", chosen);
      onChange?.();
    };
    return h("label", h("input", { type: "radio", name: field, value, checked: value === chosen[field], onchange }), h("span", label));
  };
  return h(`fieldset.choice.of-${field}`, h("legend", legend, hint && h("span.dim", ` ${hint}`)), h("div", options.map(radio)));
}

export function gameChoice(onChange) {
  const card = ([game, { title, view }]) => [game, [stillBoard(view), h("b", title.replace(/ (?=×)|(?<=×|for) /g, "\u00a0"))]];
  return choice("game", "Game", Object.entries(session.welcome.previews).map(card), onChange);
}

export const levelChoice = () => choice("level", "Bot level", LEVELS.map((level) => [level, level]), null, "5 is the strongest");
export const timeChoice = () => choice("time", "Time", Object.keys(TIMES).map((name) => [name, name]), null, "minutes + seconds a move");

export const ratedChoice = () => choice("rated", "Leaderboard", [["no", "Friendly"], ["yes", "Rated"]]);

export function sideChoice(seatNames) {
  const seats = seatNames.map((name, seat) => [String(seat), name.replace("Player ", "")]);
  return choice("side", "Your side", [...seats, ["random", "Random"]], null, `${seatNames[0]} begins`);
}

export const chosenTime = () => TIMES[chosen.time];

/** A player takes one seat of a match, so more seats take the nearest levels too. */
export function chosenBots(seats) {
  const distance = (level) => Math.abs(level - chosen.level + 0.1);
  return [...LEVELS].sort((a, b) => distance(a) - distance(b)).slice(0, seats - 1).map((level) => `house-${level}`);
}
export const enoughBots = (seats) => seats <= LEVELS.length + 1;
export const playLabel = (seats) => ["Play", "Play the bot"][seats - 1] ?? "Play the bots";

export const chosenTerms = () => ({ game: chosen.game, time: chosenTime(), rated: chosen.rated === "yes", seat: chosen.side === "random" ? null : Number(chosen.side) });

export const playAgainst = (opponents, terms) => challenge({ ...terms, opponents });

export async function invite(terms, seats) {
  const from = location.href;
  const answer = await link.ask("challenge", { ...terms, opponents: Array(seats - 1).fill(null) });
  if (location.href === from) go(invitationPath(answer.challenge));
}
