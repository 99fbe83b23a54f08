// Lists the workers, and says how to add one.

import { server } from "../net/session.js";
import { copyField, localWarning, publicAddress } from "../net/share.js";
import { button, entry, fill, h, update } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { card } from "./parts.js";

/** Gives the card's `element`, and `refresh`. */
export function workersCard() {
  const list = h("div");
  const howToAdd = h("div.actions", button("Add a worker", async () => {
    const { token } = await server.ask("worker_token");
    howToAdd.className = "";
    fill(howToAdd,
      h("p", "Install the same release of plyhall on another Linux machine, and run this there. ",
        "A worker sees the bots that it runs, so give the command only to machines that you trust."),
      copyField("Command for a worker", `plyhall worker --server ${publicAddress()} --token ${token}`),
      localWarning("This command works"));
    howToAdd.querySelector("input").focus();
  }));
  const row = ({ name, slots, busy, trouble }) =>
    h("li", entry(h("bdi", name), trouble), h("span.dim", `${busy} of ${counted(slots, "slot")} busy`));
  const none = () => h("p.warning", "No worker is connected, so no bot can be checked or played.");
  async function refresh() {
    const { workers } = await server.ask("workers");
    update(list, workers, () => (workers.length ? h("ul.rows.long", workers.map(row)) : none()));
  }
  return { element: card("Workers", h("p.dim", "They check the submissions, and play the matches."), list, howToAdd), refresh };
}
