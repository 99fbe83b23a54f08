// Hands the reader a file to save.

import { h } from "./dom.js";

const FILE_KEPT_MS = 60000; // long enough for a browser that asks where to save

/** Each of the `parts` is text or bytes. */
export function saveFile(name, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), FILE_KEPT_MS);
}

/** Without a byte order mark, Excel misreads whatever is not ASCII. */
export const saveSheet = (name, csv) => saveFile(name, [/[^\0-\x7f]/.test(csv) ? "\ufeff" : "", csv]);
