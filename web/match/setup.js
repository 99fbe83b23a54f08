// Offers the choices before a match (game, side and time), remembers the last ones, and starts the match.

import { stillBoard } from "../board/board.js";
import { challenge } from "../net/matchmaking.js";
import { recall, remember } from "../net/memory.js";
import { server, session } from "../net/session.js";
import { button, closeDialogs, h } from "../ui/dom.js";
import { MINUTE_MS, SECOND_MS, invitationPath } from "../ui/format.js";
import { go } from "../ui/router.js";
import { SKILLS, botsNear } from "./skill.js";

const TIMES = {
  None: null,
  "1 min": { base_ms: MINUTE_MS, increment_ms: 0 },
  "3 + 2": { base_ms: 3 * MINUTE_MS, increment_ms: 2 * SECOND_MS },
  "10 + 5": { base_ms: 10 * MINUTE_MS, increment_ms: 5 * SECOND_MS },
  "30 s/move": { move_ms: 30 * SECOND_MS },
};

export const chosen = { game: "connect4", side: "0", time: "None", rated: "no", ...recall("terms") };

/** Makes a group of radio buttons for a field of `chosen`. Each option is [value, label]. */
function choice(field, legend, options, { hint, onChange } = {}) {
  if (!options.some(([value]) => value === chosen[field])) chosen[field] = options[0][0];
  const onchange = ({ target }) => {
    chosen[field] = target.value;
    remember("terms", chosen);
    onChange?.();
  };
  const radio = ([value, label]) =>
    h("label", h("input", { type: "radio", name: field, value, checked: value === chosen[field], onchange }), h("span", label));
  return h(`fieldset.choice.of-${field}`, h("legend", legend, hint && h("span.dim", ` ${hint}`)), h("div", options.map(radio)));
}

export function gameChoice(onChange) {
  const unbroken = (title) => title.replace(/ (?=×)|(?<=×|for) /g, "\u00a0"); // keeps "3 × 3" and "for 3" on one line
  const card = ([game, { title, view }]) => [game, [stillBoard(view), h("b", unbroken(title))]];
  return choice("game", "Game", Object.entries(session.welcome.previews).map(card), { onChange });
}

const asOptions = (values) => values.map((value) => [value, value]);
export const timeChoice = () => choice("time", "Time", asOptions(Object.keys(TIMES)), { hint: "minutes + seconds a move" });
export const ratedChoice = () => choice("rated", "Leaderboard", [["no", "Friendly"], ["yes", "Rated"]]);

export function sideChoice(seatNames) {
  const seats = seatNames.map((name, seat) => [String(seat), name.replace("Player ", "")]);
  return choice("side", "Your side", [...seats, ["random", "Random"]], { hint: `${seatNames[0]} begins` });
}

export const chosenTime = () => TIMES[chosen.time];

/** Gives the fields of a challenge, but for its opponents. */
export function chosenTerms() {
  const seat = chosen.side === "random" ? null : Number(chosen.side);
  return { game: chosen.game, time: chosenTime(), rated: chosen.rated === "yes", seat };
}

export const tooFewBots = (seats) => seats - 1 > SKILLS.length;

/** `skill` is a SkillChoice. */
export function playBotsButton(seats, skill, getTerms, disabled = false) {
  const play = async () => {
    closeDialogs();
    return challenge({ ...getTerms(), opponents: botsNear(await skill.value(), seats - 1) });
  };
  return button({ 1: "Play", 2: "Play the bot" }[seats] ?? "Play the bots", play, { class: "primary", disabled });
}

export function inviteButton(seats, getTerms) {
  return button(seats > 2 ? "Invite friends" : "Invite a friend", async () => {
    const askedFrom = location.href;
    const answer = await server.ask("challenge", { ...getTerms(), opponents: Array(seats - 1).fill(null) });
    if (location.href === askedFrom) go(invitationPath(answer.challenge));
  });
}
