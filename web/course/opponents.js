// Lets the organiser choose a new ladder's fixed opponents.

import { button, entry, fill, h, select } from "../ui/dom.js";
import { dropZone } from "./drop_zone.js";
import { LONGEST_NAME } from "./parts.js";
import { sendFiles } from "./transfer.js";

const DEPTHS = [1, 2, 3, 4, 5, 6, 8];
const PRESETS = [
  { name: "random", bot: "random", about: "Random moves" },
  ...DEPTHS.map((depth) => ({ name: `depth-${depth}`, bot: `search,depth=${depth}`, about: `Search to depth ${depth}` })),
  { name: "search", bot: "search", about: "Search at full strength" },
  { name: "mcts", bot: "mcts", about: "Monte Carlo tree search" },
];

/** Gives the `element`, and `chosen`, which gives the opponents as `ladderRequest` takes them. */
export function opponentChoice() {
  const opponents = new Map([[PRESETS[0].name, PRESETS[0]]]);
  const list = h("div");
  const presets = select({ "aria-label": "Opponent to add" }, PRESETS.map(({ about }, index) => [index, about]), 2);

  function draw() {
    const remove = (name) => {
      opponents.delete(name);
      draw();
      presets.focus();
    };
    const row = ({ name, about }) =>
      h("li", entry(h("bdi", name), about), button("Remove", () => remove(name), { "aria-label": `Remove ${name}` }));
    const none = h("p.dim", "With none, the students' bots play one another.");
    fill(list, opponents.size ? h("ul.rows", [...opponents.values()].map(row)) : none);
  }

  function add(opponent) {
    opponents.set(opponent.name, opponent);
    draw();
  }

  async function onFiles(files, outcome) {
    const stored = await sendFiles(files, outcome, "store_files");
    const [path] = files[0].path.split("/");
    const name = path.normalize("NFC").replace(/\.(py|zip)$/i, "").replace(/[^\p{L}\p{M}\p{Nd} _.-]/gu, "_").slice(0, LONGEST_NAME).trim();
    add({ name, bot: ".", files: stored.files, path: path.replace(/\.zip$/i, ""), about: `Your own, from ${path}` });
    outcome.clear();
  }

  draw();
  const element = h("fieldset.group", h("legend", "Fixed opponents"), list,
    h("div.share", presets, button("Add", () => add(PRESETS[presets.value]))),
    h("details.more", h("summary", "Add a bot of your own"),
      dropZone({ prompt: "Drop its file, its folder or a zip here.", onFiles }).element));
  return { element, chosen: () => [...opponents.values()] };
}
