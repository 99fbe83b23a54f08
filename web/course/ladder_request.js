// Writes a new ladder as a request, and as the command that asks for the same. See cli/organiser/flags.py.

const MARGIN_MS = 50;
const MEMORY_MIB = 1024;
const CRC_POLYNOMIAL = 0xedb88320;

/** JavaScript has no `casefold`. A trip through the capitals gives it, but for Turkish ı and for Cherokee. */
function foldCase(letter) {
  if (/\p{Script=Cherokee}/u.test(letter)) return letter.toUpperCase();
  return letter === "ı" ? letter : letter.toLowerCase().toUpperCase().toLowerCase();
}

/** As `name_key` in protocol/names.py. */
export const nameKey = (name) => [...name.normalize("NFKC")].map(foldCase).join("").normalize("NFKC");

export function seedOf(name) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(nameKey(name))) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CRC_POLYNOMIAL : 0);
  }
  return ~crc >>> 0;
}

/** Each of the `opponents` has a `name` and a `bot`, and if it was uploaded, its `files` and the `path` by which a command would name it. */
export function ladderRequest({ name, game, time, pairs, opponents, require, depth, deadline_ms, per_day }) {
  const options =
    [depth && `depth=${depth}`, `memory=${MEMORY_MIB}`, require && `require=${require}`].filter(Boolean).join(",");
  return {
    name,
    game,
    time,
    pairs,
    margin_ms: MARGIN_MS,
    seed: seedOf(name),
    entrants: opponents.map((each) => ({ name: each.name, bot: each.bot, files: each.files, fixed: true })),
    openings: [],
    conditions: { memory: "unset", require: require || "unset" },
    detach: true,
    choose_openings: true,
    submissions: { options, deadline_ms, per_day },
  };
}

/** It leaves out the deadline and the limit, which a ladder keeps unless they are given anew. */
export function ladderCommand({ name, game, time, pairs, opponents, require, depth }) {
  const quoted = (word) => (/^[\w.,=+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const against = (each) => ["--against", each.bot === each.name ? each.bot : `${each.path ?? each.bot},name=${each.name}`];
  return [
    ["plyhall", "ladder", game, "--name", name, "--detach", "--submissions"],
    time.move_ms ? ["--move-time", `${time.move_ms}ms`] : ["--clock", `${time.base_ms}ms+${time.increment_ms}ms`],
    pairs ? ["--pairs", String(pairs)] : "--standing",
    opponents.flatMap(against),
    require ? ["--require", require] : [],
    depth ? ["--submission-options", `depth=${depth}`] : [],
  ].flat().map(quoted).join(" ");
}
