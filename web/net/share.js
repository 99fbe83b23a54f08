// Shows a page's address as a link to hand to another person or device.

import { button, closeDialogs, dialog, h } from "../ui/dom.js";
import { session } from "./session.js";

const isLocal = (url) => /^(localhost|127\.[0-9.]+|\[::1\]|0\.0\.0\.0)$/.test(new URL(url).hostname);

/** Gives the address at which others are likeliest to reach this server. */
export function publicAddress() {
  const { public_url, lan_url } = session.welcome;
  return public_url ?? (isLocal(location.origin) && lan_url ? lan_url : location.origin);
}

/** Makes a warning if only this computer can open that address. `subject` is as in "This link works". */
export const localWarning = (subject) => isLocal(publicAddress()) && h("p.warning",
  `${subject} only on this computer. For other devices, start the server with `,
  h("code", "--host 0.0.0.0"), " or ", h("code", "--public-url"), ".");

/** Makes a field that holds the link to `path`, a button that copies it, and a warning if only this computer can open it. */
export const shareLink = (label, path) => [copyField(label, publicAddress() + path), localWarning("This link works")];

export function copyField(label, text) {
  const field = h("input", { readonly: true, value: text, "aria-label": label, onfocus: () => field.select() });
  const copy = button("Copy", async () => {
    field.select();
    // The clipboard API is missing on a plain http:// address, which is what a LAN has.
    if (!document.execCommand("copy")) await navigator.clipboard?.writeText(text);
    copy.textContent = "Copied";
    copy.focus();
  });
  return h("div.share", field, copy);
}

export const shareDialog = (title, path) => dialog(title, [shareLink("Link", path), h("div.actions", button("Close", closeDialogs))]);
