// Shows the page that the address names, without reloading.

import { closeDialogs, fill, h } from "./dom.js";
import { facts, sentence } from "./format.js";

/** Text from the address is cut to this length before it is sent to the server. */
export const LONGEST_ID = 100;

const main = document.querySelector("main");
let routes = [];
let leaving = new AbortController();
let pageTitle = "";
let myTurn = false;

/** Each route pairs a pattern with a page, which is a function of `{ root, id, query, signal }`. `signal` aborts on leaving. */
export function startRouter(allRoutes) {
  routes = allRoutes;
  addEventListener("popstate", showPage);
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href^='/']");
    if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey || link.target) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  showPage();
}

export function go(path, { replace = false } = {}) {
  if (replace) history.replaceState(null, "", path);
  else history.pushState(null, "", path);
  showPage();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
}

function showPage() {
  leaving.abort();
  leaving = new AbortController();
  closeDialogs();
  for (const link of document.querySelectorAll(".top nav a")) {
    link.setAttribute("aria-current", link.pathname === location.pathname ? "page" : "false");
  }
  // A page that has been left may still be answered; it then draws into an element that nobody sees.
  const root = h("div");
  fill(main, root);
  setTitle("");
  for (const [pattern, page] of routes) {
    const found = pattern.exec(location.pathname);
    if (found) return page({ root, id: decodeId(found[1]), query: new URLSearchParams(location.search), signal: leaving.signal });
  }
  showNotFound(root, { message: "there is no such page" });
}

function decodeId(text = "") {
  try {
    return decodeURIComponent(text).slice(0, LONGEST_ID);
  } catch {
    return text.slice(0, LONGEST_ID);
  }
}

/** Replaces a page with the reason why there is nothing to show. */
export function showNotFound(root, { message }) {
  fill(root, h("section.card.narrow", h("h1", "Not found"), h("p", sentence(message)), h("a.button", { href: "/" }, "Back to the lobby")));
}

export function setTitle(title) {
  pageTitle = title;
  document.title = facts(myTurn && "● Your turn", title, "plyhall");
}

export function showTurnInTitle(isMyTurn) {
  myTurn = isMyTurn;
  setTitle(pageTitle);
}
