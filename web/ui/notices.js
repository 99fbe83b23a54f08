// Short messages in the corner of the page.

import { button, h } from "./dom.js";

const SHOWN_MS = 6000;

/** One with `controls` stays until one of them is used. Returns the function that removes it. */
export function notify(content, controls = []) {
  const tray = document.getElementById("notices");
  const remove = () => notice.remove();
  const dismiss = button("×", remove, { class: "quiet", "aria-label": "Dismiss" });
  const onclick = (event) => event.target.closest("a, button") && remove();
  const notice = h("div.notice", { onclick }, h("p", content), h("div", controls.length ? controls : dismiss));
  if (!controls.length) {
    tray.querySelector(".passing")?.remove();
    notice.classList.add("passing");
    setTimeout(remove, SHOWN_MS);
  }
  tray.append(notice);
  return remove;
}

/** A module that is fetched on demand, or null. A browser does not try a failed one again until the page is reloaded. */
export function fetched(module) {
  return module.catch(() => {
    notify("Part of this page could not be fetched.", [button("Reload", () => location.reload())]);
    return null;
  });
}
