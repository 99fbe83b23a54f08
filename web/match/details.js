// A finished match's tags, and its downloads.

import { button, h } from "../ui/dom.js";
import { link } from "../net/session.js";

const FORMATS = { pgn: "PGN", jsonl: "JSON Lines", csv: "CSV" };
const KEPT_MS = 60000; // long enough for a browser that asks where to save

/** Over the socket, since a closed server gives out no record by HTTP. */
async function download(match, format) {
  const { text } = await link.ask("export", { match, format });
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: `${match}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

export function details({ match, tags }) {
  const known = Object.entries(tags).filter(([, value]) => /[^?.\s-]/.test(value));
  const save = ([format, name]) => button(name, () => download(match, format), { "aria-label": `Download ${name}` });
  return [
    h("div.downloads", h("h2", "Download"), Object.entries(FORMATS).map(save)),
    known.length > 0 && h("dl.tags", { "aria-label": "Tags" }, known.map(([name, value]) => [h("dt.dim", name), h("dd", h("bdi", value))])),
  ];
}
