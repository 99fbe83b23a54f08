// Shows the organiser what the class has handed in, and lets them move deadlines and hand in for a student.

import { server } from "../net/session.js";
import { entry, fill, h, update } from "../ui/dom.js";
import { botPath, counted, facts } from "../ui/format.js";
import { dropZone } from "./drop_zone.js";
import { handIn } from "./hand_in.js";
import { nameKey } from "./ladder_request.js";
import { ZONE_HINT, briefMoment, fullMoment, momentInput, readMoment } from "./moments.js";
import { card, field, form, nameInput, refusal } from "./parts.js";
import { termsList } from "./terms.js";
import { statusTag } from "./versions.js";

/** Gives the cards as `elements`, and `show`, which takes a report of the ladder. `onChange` follows each change. */
export function classCards(ladder, onChange, signal) {
  let authors = [];
  const [count, list, terms, names] = [h("p.dim"), h("div"), h("div"), h("datalist", { id: "students" })];

  /** The server would enter a misspelt name as a new bot. */
  function studentNamed(text) {
    const known = authors.find(({ name }) => nameKey(name) === nameKey(text.trim()));
    if (!text.trim()) throw refusal("first give the student's name");
    if (!known && authors.some(({ on_roster }) => on_roster)) throw refusal(`nobody named ${text.trim()} is on the roster`);
    return known?.name ?? text.trim();
  }

  async function setDeadline(fields, outcome, submitter) {
    const name = fields.name ? studentNamed(fields.name) : undefined;
    const deadline_ms = submitter?.value === "remove" ? undefined : readMoment(fields.moment);
    await server.ask("set_deadline", { ladder, name, deadline_ms });
    outcome.good(h("p", deadlineNews(name, deadline_ms, (await server.ask("ladder", { name: ladder })).submissions.deadline_ms)));
    onChange();
  }

  const deadlineForm = form([
    h("div.fields",
      field("New deadline", momentInput({ required: true }), ZONE_HINT),
      field("For", nameInput({ list: "students", required: false, placeholder: "The whole class" }), "Give a name to grant an extension.")),
    h("div.actions", h("button.primary", "Set the deadline"), h("button", { value: "remove", formnovalidate: true }, "Take it away")),
  ], setDeadline);

  const student = nameInput({ list: "students" });
  const onFiles = (files, outcome) =>
    handIn(files, outcome, { whose: { ladder, name: studentNamed(student.value) }, onVerdict: onChange, signal });
  const drop = dropZone({ prompt: "Drop their bot here.", onFiles });
  const forStudent = h("details.more", h("summary", "Hand in for a student"),
    h("div.fields", field("Student", student, "No deadline or limit applies.")), drop.element);
  const deadlines = card("Deadline and extensions", terms, deadlineForm);

  async function show({ submissions }) {
    ({ authors } = await server.ask("submissions", { ladder }));
    const handedIn = authors.filter(({ versions }) => versions > 0).length;
    fill(count, authors.length ? `${handedIn} of ${authors.length} have handed in. A name leads to its bot.` : "Nobody has handed in yet.");
    update(list, authors, () => h("ul.rows.long", authors.map((author) => authorRow(ladder, author))));
    update(names, authors.map(({ name }) => name), () => authors.map(({ name }) => h("option", { value: name })));
    deadlines.hidden = forStudent.hidden = !submissions;
    const stated = submissions && termsList(submissions);
    update(terms, stated?.textContent ?? "", () => stated);
  }
  return { elements: [card("Submissions", count, list, forStudent, names), deadlines], show };
}

function deadlineNews(name, askedMs, classMs) {
  if (!name) return askedMs ? `The deadline is now ${fullMoment(askedMs)}.` : "There is no deadline now.";
  if (!askedMs) return `${name} has no extension now.`;
  if (classMs !== null && askedMs > classMs) return `${name} may hand in until ${fullMoment(askedMs)}.`;
  return `That is stored, but changes nothing for now: an extension never gives ${name} less time than the class has.`;
}

function authorRow(ladder, { name, versions, latest, playing, extension_ms }) {
  const about = facts(
    latest && `${counted(versions, "submission")}, the last on ${briefMoment(latest.at_ms)}`,
    playing && playing !== latest.number && `number ${playing} plays`,
    extension_ms && `extended to ${briefMoment(extension_ms)}`);
  const status = latest ? statusTag(latest, playing) : h("span.tag", "nothing yet");
  return h("li", h("a", { href: botPath(ladder, name) }, entry(h("bdi", name), about), status));
}
