// Lets the organiser upload a class list, and hand out the sign-in links.

import { server } from "../net/session.js";
import { localWarning, publicAddress, shareDialog } from "../net/share.js";
import { button, entry, fill, h } from "../ui/dom.js";
import { counted, signInPath } from "../ui/format.js";
import { saveSheet } from "../ui/save.js";
import { dropZone } from "./drop_zone.js";
import { card, field, refusal } from "./parts.js";
import { sendFiles } from "./transfer.js";

const ENCODINGS = ["utf-8", "utf-16", "windows-1252", "windows-1250", "windows-1251", "mac-roman", "gbk", "shift_jis"];

export function rosterCard() {
  let lastFiles = null;
  const members = h("div");
  const [column, encoding] = [h("input", { placeholder: "Name" }), h("input", { list: "encodings", autocapitalize: "off" })];
  const again = button("Read the list again", () => drop.take(() => lastFiles), { disabled: true });
  const remedies = h("details.more", h("summary", "The names are not found, or look wrong"),
    h("div.fields",
      field("Column of names", column, "Its heading in the list."),
      field("Encoding", encoding, "If accented letters look wrong.")),
    h("datalist", { id: "encodings" }, ENCODINGS.map((value) => h("option", { value }))),
    h("div.actions", again));

  /** The server's advice names the command's flags, for which this page has fields. */
  function reword(message) {
    if (/--(column|encoding)/.test(message)) remedies.open = true;
    return message
      .replace("with --column", "under Column of names")
      .replace("run this again with --encoding", "read the list again with another encoding")
      .replace("another --encoding", "another encoding")
      .replaceAll("--encoding", "the encoding");
  }

  async function onFiles(files, outcome) {
    if (files.length > 1) throw refusal("give one class list at a time");
    [lastFiles, again.disabled] = [files, false];
    const [given, address] = [(input) => input.value.trim() || undefined, publicAddress()];
    const { csv, notes } = await sendFiles(files, outcome, "import_roster", { address, column: given(column), encoding: given(encoding) });
    outcome.good(notes.map((note) => h("p", reword(note))),
      h("p", "Send each student their own link. Whoever has it can hand in under that name."),
      h("div.actions", button("Download the links", () => saveSheet("links.csv", csv), { class: "primary" })),
      localWarning("These links work"));
    await showMembers(true);
  }

  async function showMembers(open) {
    const roster = (await server.ask("roster")).members;
    fill(members, roster.length > 0 && h("details.more", { open },
      h("summary", `${counted(roster.length, "student")} on the roster`),
      h("ul.rows.long", roster.map(memberRow)),
      h("p.dim.footnote", "For the sheet of all their links, upload the list again. The links stay the same.")));
  }

  const drop = dropZone({ prompt: "Drop the class list here, as a CSV file.", onFiles, reword, oneFile: true });
  showMembers(false);
  const about = h("p.dim", "Each student gets a sign-in link. Without a roster, anyone who chooses a name may hand in.");
  return card("2. The roster", about, drop.element, remedies, members);
}

/** A link is shown only when it is asked for, since this page may be on a projector. */
function memberRow({ name, columns }) {
  async function show() {
    const { members } = await server.ask("roster", { add: [{ name, columns }] }); // only so is a token given, and it stays the same
    shareDialog(`Sign-in link of ${name}`, signInPath(members.find((each) => each.name === name)));
  }
  return h("li", entry(h("bdi", name)), button("Link", show, { "aria-label": `Link of ${name}` }));
}
