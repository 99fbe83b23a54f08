// Lets the organiser upload a game.

import { gameIds, gameTitle, server } from "../net/session.js";
import { fill, h } from "../ui/dom.js";
import { dropZone } from "./drop_zone.js";
import { card, field } from "./parts.js";
import { sendFiles } from "./transfer.js";

/** `onAdded` gets the id of each new game, once the session lists it. */
export function gamesCard(onAdded) {
  const hosted = h("p.dim");
  const options = h("input", { autocapitalize: "off", placeholder: "size=5" });
  const showHosted = () => fill(hosted, `This server has ${gameIds().map(gameTitle).join(", ")}. To use one of those, skip this step.`);
  async function onFiles(files, outcome) {
    const { game } = await sendFiles(files, outcome, "add_game", { options: options.value.trim() });
    await server.renew();
    outcome.good(h("p", h("b", gameTitle(game)), " is on the server now."));
    showHosted();
    onAdded(game);
  }
  showHosted();
  return card("1. The game", hosted,
    dropZone({ prompt: "Drop your own game here: its Python file, or its folder or a zip.", onFiles }).element,
    h("details.more", h("summary", "The game takes options"),
      field("Options of the game", options, "Set them before you choose the file.")));
}
