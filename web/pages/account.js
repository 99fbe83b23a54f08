// Lets a guest claim a name and keep their matches, and carries a name to another device by a sign-in link.

import { randomHex, tryHello } from "../net/connection.js";
import { recall, remember } from "../net/memory.js";
import { forgetPass } from "../net/organiser_pass.js";
import { session } from "../net/session.js";
import { shareLink } from "../net/share.js";
import { button, fill, h } from "../ui/dom.js";
import { playerPath, sentence, signInPath } from "../ui/format.js";
import { loadModule } from "../ui/notices.js";
import { setTitle } from "../ui/router.js";
import { organiserSignIn } from "./organiser_sign_in.js";

const LONGEST_NAME = 32;
const TOKEN_BYTES = 18;
const LOSING_A_NAME = "Without its sign-in link, you cannot get that name back.";

export async function accountPage({ root }) {
  setTitle("Account");
  const linked = takeAccountFromAddress();
  const card = h("section.card.narrow");
  fill(root, card);
  if (linked && (linked.name !== session.welcome.name || session.isOrganiser)) return fill(card, signInForm(linked));
  fill(card, session.isGuest ? claimForm() : signedIn());
  if (session.isGuest) return;
  const course = await loadModule(import("../course/assignments.js"));
  root.prepend((await course?.assignmentsCard()) ?? "");
}

/** Stands in for every page on a server that lets in only its roster. */
export function closedPage(root) {
  const linked = takeAccountFromAddress();
  const notice = [h("h1", "This server is closed"), h("p", "To come in, open the sign-in link that its organiser gave you.")];
  const isForOrganiser = session.passRefused || location.pathname.endsWith("/organiser");
  fill(root, h("section.card.narrow", linked ? signInForm(linked) : isForOrganiser ? organiserSignIn() : notice));
  addEventListener("hashchange", () => closedPage(root), { once: true });
}

/** A token travels after the #, which no server or log is sent. It is taken out of the history at once. */
function takeAccountFromAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("token")) return null;
  history.replaceState(null, "", location.pathname + location.search);
  return { name: fields.get("name") ?? "", token: fields.get("token") };
}

function switchAccount(account) {
  remember("account", account);
  location.replace("/account");
}

/** Switches to an account if the server takes it, and says whether it did. The reason why not goes in `warning`. */
async function signIn(account, warning, beforeSwitching) {
  warning.textContent = "";
  try {
    const { name, token } = await tryHello(account);
    beforeSwitching?.();
    switchAccount({ name, token });
    return true;
  } catch ({ code, message }) {
    const isTaken = code === "unauthorized" && message.includes("taken");
    warning.textContent = isTaken ? "That name belongs to someone else. If it is yours, open its sign-in link here." : sentence(message.replace(/^hello: `\w+`: /, ""));
    return false;
  }
}

function claimForm() {
  const field = h("input", { id: "name", required: true, maxlength: LONGEST_NAME, autocomplete: "nickname" });
  const warning = h("p.warning", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    // The token is kept before it is used, so that a lost answer does not lose the name.
    const token = recall("claim") ?? randomHex(TOKEN_BYTES);
    remember("claim", token);
    if (await signIn({ name: field.value.trim(), token, guest_token: session.welcome.token }, warning)) remember("claim", null);
  };
  return [
    h("h1", "Choose a name"),
    h("p", "You are playing as ", h("a", { href: playerPath(session.welcome.name) }, session.welcome.name),
      ". Your matches come with you. A name needs no password: this browser remembers it, and a link carries it to your other devices."),
    h("form", { onsubmit }, h("label", { for: "name" }, "Name"), h("div.share", field, h("button.primary", "Claim it"))),
    warning,
  ];
}

function signedIn() {
  const { name, token } = session.welcome;
  const secret = h("div", button("Show my sign-in link", () => {
    fill(secret, shareLink("Sign-in link", signInPath({ name, token })));
    secret.querySelector("input").focus();
  }));
  const signOut = () => {
    if (confirm(`Sign out of ${name}? ${LOSING_A_NAME}`)) switchAccount(null);
  };
  return [
    h("h1", h("bdi", name)),
    h("p", "Open your sign-in link on another device to play there under this name. Anyone who has it can play as you."),
    secret,
    h("div.actions", h("a.button", { href: playerPath(name) }, "My matches"), button("Sign out", signOut)),
  ];
}

function signInForm(account) {
  const warning = h("p.warning", { role: "alert" });
  const confirmed = () => signIn(account, warning, forgetPass);
  return [
    h("h1", "Sign in as ", h("bdi", account.name.slice(0, LONGEST_NAME)), "?"),
    !session.isGuest && h("p", "This browser is signed in as ", h("bdi", session.welcome.name), `. ${LOSING_A_NAME}`),
    session.isOrganiser && h("p.warning",
      "This browser will stop being the organiser's. To try a student's link and stay the organiser, open it in a private window."),
    h("div.actions", button("Sign in", confirmed, { class: "primary" }), h("a.button", { href: "/" }, "No")),
    warning,
  ];
}
