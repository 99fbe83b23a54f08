// Takes files that are dropped, or picked with a button.

import { button, h } from "../ui/dom.js";
import { droppedFiles, pickedFiles } from "./files.js";
import { Outcome } from "./parts.js";

// A browser would leave the page to show a file that misses the zone.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes("Files") && document.querySelector(".drop-zone")) event.preventDefault();
  });
}

function picker(label, attributes, take) {
  const onchange = () => {
    const files = pickedFiles(input.files);
    input.value = ""; // or the same file could not be picked again once it is mended
    take(() => files);
  };
  const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
  return [button(label, () => input.click()), input];
}

/** `onFiles(files, outcome)` gets one lot at a time. `reword` may change what a refusal says. */
export function dropZone({ prompt, onFiles, reword, oneFile = false }) {
  const outcome = new Outcome();
  async function take(readFiles) {
    if (zone.ariaBusy === "true") return;
    zone.ariaBusy = "true";
    await outcome.of(async () => onFiles(await readFiles(), outcome), reword).finally(() => (zone.ariaBusy = "false"));
  }
  const ondrop = ({ dataTransfer }) => {
    zone.classList.remove("over");
    if (dataTransfer.types.includes("Files")) take(() => droppedFiles(dataTransfer));
  };
  const pickers = oneFile
    ? picker("Choose a file", {}, take)
    : [picker("Choose a file or a zip", { multiple: true }, take), picker("Choose a folder", { webkitdirectory: true }, take)];
  const zone = h("div.drop-zone",
    { ondragover: () => zone.classList.add("over"), ondragleave: () => zone.classList.remove("over"), ondrop },
    h("p", prompt), h("div.actions", pickers));
  return { element: h("div", zone, outcome.element), zone, outcome, take };
}
