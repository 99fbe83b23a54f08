// Short messages in the corner of the page.

import { button, h } from "./dom.js";

const SHOWN_MS = 6000;
const MOST = 4;

/** One with `controls` stays until it is answered. Returns the function that removes it. */
export function notify(content, controls = []) {
  const tray = document.getElementById("notices");
  const remove = () => notice.remove();
  const dismiss = button("×", remove, { class: "quiet", "aria-label": "Dismiss" });
  const notice = h("div.notice", { onclick: remove }, h("p", content), controls.length ? controls : dismiss);
  tray.append(notice);
  if (tray.children.length > MOST) tray.firstChild.remove();
  if (!controls.length) setTimeout(remove, SHOWN_MS);
  return remove;
}
