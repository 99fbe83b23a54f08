// Turns what was picked or dropped into a list of `{ path, file }`, without what editors and archivers leave about.

import { counted } from "../ui/format.js";
import { refusal } from "./parts.js";

const MIB = 1 << 20;
const MOST_MIB = 64;
const MOST_FILES = 2000;
const CLUTTER = ["__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"];
const MARK_OF_AN_ENVIRONMENT = "pyvenv.cfg";

const isClutter = (name) => name.startsWith(".") || CLUTTER.includes(name);
export const totalSize = (files) => files.reduce((sum, { file }) => sum + file.size, 0);
export const unreadable = (path) => refusal(`the browser could not read ${path}, which may have changed; choose it again`);

export function sizeText(bytes) {
  if (bytes < 1024) return counted(bytes, "byte");
  return bytes < MIB ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / MIB).toFixed(1)} MiB`;
}

export function pickedFiles(fileList) {
  const all = [...fileList].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  const marks = all.filter(({ path }) => path.endsWith(`/${MARK_OF_AN_ENVIRONMENT}`));
  const environments = marks.map(({ path }) => path.slice(0, -MARK_OF_AN_ENVIRONMENT.length));
  return all.filter(({ path }) => !path.split("/").some(isClutter) && !environments.some((folder) => path.startsWith(folder)));
}

/** It must be called during the drop, after which the browser empties the `transfer`. */
export async function droppedFiles(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry?.()).filter(Boolean);
  if (!entries.length) return pickedFiles(transfer.files);
  const found = [];
  await walk(entries, found);
  return found;
}

/** It stops once there are too many, since a whole disk may have been dropped. */
async function walk(entries, found) {
  for (const entry of entries.filter(({ name }) => !isClutter(name))) {
    if (found.length > MOST_FILES) return;
    const path = entry.fullPath.slice(1);
    const read = (start) => new Promise((resolve, reject) => start(resolve, () => reject(unreadable(path))));
    if (entry.isFile) {
      found.push({ path, file: await read(entry.file.bind(entry)) });
      continue;
    }
    const reader = entry.createReader();
    const children = [];
    for (let batch; (batch = await read(reader.readEntries.bind(reader))).length; ) children.push(...batch); // 100 at a time
    if (!children.some(({ name }) => name === MARK_OF_AN_ENVIRONMENT)) await walk(children, found);
  }
}

/** Refuses at once what the server would refuse after a long upload. */
export function requireSendable(files) {
  const advice = "leave out what is not needed";
  if (!files.length) throw refusal("there is no file in that, once hidden files and virtual environments are left out");
  if (files.length > MOST_FILES) throw refusal(`that is too large: it has over ${counted(MOST_FILES, "file")}; ${advice}`);
  const size = totalSize(files);
  if (size > MOST_MIB * MIB) throw refusal(`that is too large: it has ${sizeText(size)}, and the limit is ${MOST_MIB} MiB; ${advice}`);
}
