// Shows the page that the address names, without reloading.

import { closeDialogs, fill, h } from "./dom.js";

const main = document.querySelector("main");
let routes = [];
let leaving = new AbortController();
let pageTitle = "";
let myTurn = false;

/** `table` pairs a pattern with a page: a function of `{ root, id, query, signal }`. `signal` aborts on leaving. */
export function startRouter(table) {
  routes = table;
  addEventListener("popstate", show);
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href^='/']");
    if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey || link.target) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  show();
}

export function go(path, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", path);
  show();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
}

function show() {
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
    if (found) return page({ root, id: decoded(found[1]), query: new URLSearchParams(location.search), signal: leaving.signal });
  }
  missing(root, "There is no such page.");
}

function decoded(text = "") {
  try {
    return decodeURIComponent(text).slice(0, 100);
  } catch {
    return text.slice(0, 100);
  }
}

export function missing(root, why) {
  fill(root, h("section.card.narrow", h("h1", "Not found"), h("p", why), h("a.button", { href: "/" }, "Back to the lobby")));
}

export function setTitle(title = pageTitle) {
  pageTitle = title;
  document.title = [myTurn && "● Your turn", title, "plyhall"].filter(Boolean).join(" · ");
}

export function signalTurn(mine) {
  myTurn = mine;
  setTitle();
}
