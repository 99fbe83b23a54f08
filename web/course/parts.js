// Builds what the pages of a course have in common, and fetches their styles.

import { Refusal } from "../net/connection.js";
import { fill, h } from "../ui/dom.js";
import { capital } from "../ui/format.js";

export const LONGEST_NAME = 32;

// No page is drawn before its styles have come.
await new Promise((resolve) => {
  document.head.append(h("link", { rel: "stylesheet", href: "/static/css/course.css", onload: resolve, onerror: resolve }));
});

export const card = (title, ...content) => h("section.card.wide.course", { "aria-label": title }, h("h2", title), content);
export const field = (label, control, hint) => h("div.field", h("label", h("span", label), control), hint && h("small.dim", hint));
export const tick = (label, attributes) => h("label.tick", h("input", { type: "checkbox", ...attributes }), h("span", label));
export const numberInput = (name, max, attributes) => h("input", { type: "number", name, min: 1, max, ...attributes });
export const nameInput = (attributes) =>
  h("input", { name: "name", required: true, maxlength: LONGEST_NAME, autocomplete: "off", autocapitalize: "off", ...attributes });
/** Shows a program's text or output, which the keyboard can scroll. */
export const listing = (label, text) => h("pre.listing", { tabindex: 0, role: "group", "aria-label": label }, text.trimEnd());
/** A first word that is a file's name keeps its case. */
export const asSentence = (text) => (/^\S+\.\w/.test(text) ? text : capital(text)) + (/[.?!]$/.test(text) ? "" : ".");
/** Makes a refusal of the page's own, which is shown like one of the server's. */
export const refusal = (message) => new Refusal({ code: "bad_message", message });

/** The place under a form or a drop zone that says how its last action went. */
export class Outcome {
  element = h("div.result", { role: "status" });

  clear = () => fill(this.element);
  busy = (...content) => fill(this.element, h("div.busy", content));
  good = (...content) => fill(this.element, h("div.good", content));
  bad = (...content) => fill(this.element, h("div.bad", content));

  /** Runs `action`, and shows why if it is refused. Any lines after a refusal's first are a traceback. */
  async of(action, reword = (message) => message) {
    try {
      await action();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const [reason, ...trace] = reword(error.message).replace(/^\w+: `[\w.]+`: /, "").split("\n");
      this.bad(h("p", asSentence(reason)), trace.length > 0 && listing("Traceback", trace.join("\n")));
    }
  }
}

/** Makes a form that calls `action(fields, outcome, submitter)`, one call at a time. It is never redrawn. */
export function form(content, action, reword) {
  const outcome = new Outcome();
  let busy = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    outcome.clear();
    const fields = Object.fromEntries(new FormData(event.target));
    await outcome.of(() => action(fields, outcome, event.submitter), reword).finally(() => (busy = false));
  };
  return h("form", { onsubmit }, content, outcome.element);
}
