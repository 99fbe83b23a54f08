// Says on every page that a browser is the organiser's, and says how to become that.

import { forgetPass } from "../net/organiser_pass.js";
import { session } from "../net/session.js";
import { button, fill, h, update } from "../ui/dom.js";
import { notify } from "../ui/notices.js";

const command = () => h("code", "plyhall admin sign-in");

function signOut() {
  forgetPass();
  location.reload();
}

export function showOrganiserBar(isOrganiser) {
  update(document.getElementById("organiser-bar"), isOrganiser, () => isOrganiser && [
    h("b", h("span", "Signed in as "), "Organiser"),
    h("a", { href: "/organiser" }, "Your course"),
    button("Sign out", signOut, { class: "quiet", "aria-label": "Sign out as organiser" }),
  ]);
}

export const organiserSignIn = () => [
  h("h1", "Sign in as the organiser"),
  session.passRefused && h("p", "Your sign-in has run out, or was for another server."),
  h("p", "Run ", command(), " on the server's machine, and open the link that it prints."),
];

/** Says whether this browser is the organiser's. If it is not, the page says how to sign in. */
export function requireOrganiser(root) {
  if (!session.isOrganiser) fill(root, h("section.card.narrow", organiserSignIn()));
  return session.isOrganiser;
}

// An organiser's page that is being opened says so itself.
session.on("pass-refused", () => {
  const isOpening = session.welcome === null && location.pathname.endsWith("/organiser");
  if (!isOpening) notify(["Your sign-in as organiser has run out. For a new link, run ", command(), "."]);
});
