// Keeps the pass that makes this browser the organiser's.

import { recall, remember } from "./memory.js";

const KEPT = "organiser";
// A link's pass is kept apart until the server takes it, so that an old link does not sign the browser out.
const UNTRIED = "organiser-link";

export const organiserPass = () => recall(UNTRIED) ?? recall(KEPT) ?? undefined;
export const dropRefusedPass = () => remember(recall(UNTRIED) ? UNTRIED : KEPT, null);
export const forgetPass = () => keepPass(null);

export function keepPass(pass) {
  remember(UNTRIED, null);
  remember(KEPT, pass);
}

/** A pass travels after the #, which no server or log is sent. It is taken out of the history at once. */
function takePassFromAddress() {
  const pass = location.pathname === "/organiser" && new URLSearchParams(location.hash.slice(1)).get("token");
  if (!pass) return false;
  history.replaceState(null, "", location.pathname);
  remember(UNTRIED, pass);
  return true;
}

takePassFromAddress();
// A link that is pasted over the page itself loads nothing.
addEventListener("hashchange", () => {
  if (takePassFromAddress()) location.reload();
});
// Signing out in one tab does so in all.
addEventListener("storage", ({ key, oldValue, newValue }) => {
  if (key === KEPT && oldValue?.startsWith('"') && !newValue?.startsWith('"')) location.reload();
});
