// Shows short messages in the corner of the page.

import { button, h } from "./dom.js";
import { sentence } from "./format.js";

const SHOWN_MS = 6000;

export const dismissButton = () => h("button.quiet", { type: "button", "aria-label": "Dismiss" }, "×");

/** Shows a notice, and returns the function that removes it. One with `controls` stays until one of them is used. */
export function notify(content, controls = null) {
  const tray = document.getElementById("notices");
  const remove = () => notice.remove();
  const onclick = (event) => {
    if (event.target.closest("a, button")) remove();
  };
  const notice = h("div.notice", { onclick }, h("p", content), h("div", controls ?? dismissButton()));
  if (!controls) {
    tray.querySelector(".transient")?.remove();
    notice.classList.add("transient");
    setTimeout(remove, SHOWN_MS);
  }
  tray.append(notice);
  return remove;
}

export const notifyError = (error) => notify(sentence(error.message));

/** Awaits an `import()`, and gives null if it fails. A browser does not try it again until the page is reloaded. */
export function loadModule(importing) {
  return importing.catch(() => {
    notify("Part of this page could not be fetched.", button("Reload", () => location.reload()));
    return null;
  });
}
