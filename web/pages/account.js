// Claiming a name, and carrying it to another device.

import { button, fill, h, shareable } from "../ui/dom.js";
import { localWarning } from "./invitation.js";
import { randomText, tryHello } from "../net/connection.js";
import { setTitle } from "../ui/router.js";
import { outwardUrl, recall, remember, session } from "../net/session.js";
import { capital, playerPath } from "../ui/format.js";

const LOSING_A_NAME = "Without its sign-in link, you cannot get that name back.";

function become(account) {
  remember("account", account);
  location.replace("/account");
}

/** A token travels after the #, which no server or log is sent. It is taken out of the history at once. */
function takeCarried() {
  const carried = new URLSearchParams(location.hash.slice(1));
  if (carried.has("token")) history.replaceState(null, "", location.pathname + location.search);
  return carried;
}

export function accountPage({ root }) {
  setTitle("Account");
  const carried = takeCarried();
  const offered = carried.has("token") && carried.get("name") !== session.welcome.name;
  fill(root, h("section.card.narrow", offered ? signIn(carried) : session.isGuest ? claim() : signedIn()));
}

export function closedPage(root) {
  const carried = takeCarried();
  const notice = [h("h1", "This server is closed"), h("p", "To come in, open the sign-in link that its organiser gave you.")];
  fill(root, h("section.card.narrow", carried.has("token") ? signIn(carried) : notice));
  addEventListener("hashchange", () => closedPage(root), { once: true });
}

function attempt(account, complaint) {
  return tryHello(account).then(
    ({ name, token }) => become({ name, token }),
    (error) => {
      const taken = error.code === "unauthorized" && error.message.includes("taken");
      complaint.textContent = taken ? "That name belongs to someone else." : `${capital(error.message.replace(/^hello: `\w+`: /, ""))}.`;
    });
}

function claim() {
  const field = h("input", { id: "name", required: true, maxlength: 32, autocomplete: "nickname" });
  const complaint = h("p.warning", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    if (session.matches.size || session.invitations.size) {
      complaint.textContent = "First finish your matches and cancel your invitations: they would stay with the guest.";
      return;
    }
    // Kept before it is used, so that a lost answer does not lose the name.
    const token = recall("claim") ?? randomText(18);
    remember("claim", token);
    attempt({ name: field.value.trim(), token }, complaint).then(() => complaint.textContent || remember("claim", null));
    complaint.textContent = "";
  };
  return [
    h("h1", "Choose a name"),
    h("p", "You are playing as ", h("a", { href: playerPath(session.welcome.name) }, session.welcome.name), ". A name needs no password: this browser remembers it, and a link carries it to your other devices."),
    h("form", { onsubmit }, h("label", { for: "name" }, "Name"), h("div.share", field, h("button.primary", "Claim it"))),
    complaint,
  ];
}

function signedIn() {
  const { name, token } = session.welcome;
  const { url, local } = outwardUrl(`/account#${new URLSearchParams({ name, token })}`);
  const secret = h("div", button("Show my sign-in link", () => {
    fill(secret, shareable("Sign-in link", url), localWarning(local));
    secret.querySelector("input").focus();
  }));
  return [
    h("h1", h("bdi", name)),
    h("p", "Open your sign-in link on another device to play there under this name. Anyone who has it can play as you."),
    secret,
    h("div.actions",
      h("a.button", { href: playerPath(name) }, "My matches"),
      button("Sign out", () => confirm(`Sign out of ${name}? ${LOSING_A_NAME}`) && become(null))),
  ];
}

function signIn(carried) {
  const account = { name: carried.get("name") ?? "", token: carried.get("token") };
  const complaint = h("p.warning", { role: "alert" });
  return [
    h("h1", "Sign in as ", h("bdi", account.name.slice(0, 32)), "?"),
    !session.isGuest && h("p", "This browser is signed in as ", h("bdi", session.welcome.name), `. ${LOSING_A_NAME}`),
    h("div.actions", button("Sign in", () => attempt(account, complaint), { class: "primary" }), h("a.button", { href: "/" }, "No")),
    complaint,
  ];
}
