// Sends files to the server in parts, and fetches a ladder's submissions in the same way.

import { randomHex } from "../net/connection.js";
import { server } from "../net/session.js";
import { h } from "../ui/dom.js";
import { requireSendable, sizeText, totalSize, unreadable } from "./files.js";

const PART_BYTES = 128 << 10;
const TRIES = 3;

/** A server that restarts forgets what was on its way, which must then begin again. */
async function retrying(transfer) {
  for (let tried = 1; ; tried++) {
    try {
      return await transfer();
    } catch (error) {
      if (error.cause !== "transfer" || tried === TRIES) throw error;
    }
  }
}

/** Shows a bar in `outcome`, and returns the function that moves it. Only the bar changes, so a screen reader stays quiet. */
function progressBar(outcome, words) {
  const bar = h("progress", { "aria-label": words });
  outcome.busy(h("p", `${words}…`), bar);
  return (done, size) => Object.assign(bar, { max: size || 1, value: done });
}

/** Uploads `files`, and resolves with the answer to the request of `type` that says what they are. */
export function sendFiles(files, outcome, type, fields = {}) {
  requireSendable(files);
  const whole = new Blob(files.map(({ file }) => file));
  const what = files.length === 1 ? files[0].path : `${files.length} files`;
  return retrying(async () => {
    const showProgress = progressBar(outcome, `Sending ${what} (${sizeText(totalSize(files))})`);
    const upload = randomHex(8);
    for (let offset = 0; offset === 0 || offset < whole.size; offset += PART_BYTES) {
      const part = await whole.slice(offset, offset + PART_BYTES).arrayBuffer().catch(() => Promise.reject(unreadable(what)));
      await server.ask("upload", { upload, offset, data: new Uint8Array(part), ladder: fields.ladder });
      showProgress(offset + part.byteLength, whole.size);
    }
    return server.ask(type, { ...fields, upload, files: files.map(({ path, file }) => ({ path, size: file.size })) });
  });
}

/** Resolves with the parts of a zip. */
export const fetchSubmissions = (fields, outcome) => retrying(async () => {
  const showProgress = progressBar(outcome, "Fetching the submissions");
  const parts = [];
  for (let offset = 0, size = 1; offset < size; ) {
    const part = await server.ask("download", { ...fields, offset });
    parts.push(part.data);
    [offset, size] = [offset + part.data.length, part.size];
    showProgress(offset, size);
  }
  return parts;
});
