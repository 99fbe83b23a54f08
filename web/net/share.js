// Shows a page's address as a link to hand to another person or device.

import { button, closeDialogs, dialog, h } from "../ui/dom.js";
import { session } from "./session.js";

const isLocal = (url) => /^(localhost|127\.[0-9.]+|\[::1\]|0\.0\.0\.0)$/.test(new URL(url).hostname);

/** Makes a field that holds the link to `path`, a button that copies it, and a warning if only this computer can open it. */
export function shareLink(label, path) {
  const { public_url, lan_url } = session.welcome;
  const base = public_url ?? (isLocal(location.origin) && lan_url ? lan_url : location.origin);
  const field = h("input", { readonly: true, value: base + path, "aria-label": label, onfocus: () => field.select() });
  const copy = button("Copy", async () => {
    field.select();
    // The clipboard API is missing on a plain http:// address, which is what a LAN has.
    if (!document.execCommand("copy")) await navigator.clipboard?.writeText(base + path);
    copy.textContent = "Copied";
    copy.focus();
  });
  const warning = h("p.warning", "This link works only on this computer. For other devices, start the server with ",
    h("code", "--host 0.0.0.0"), " or ", h("code", "--public-url"), ".");
  return [h("div.share", field, copy), isLocal(base) && warning];
}

export const shareDialog = (title, path) => dialog(title, [shareLink("Link", path), h("div.actions", button("Close", closeDialogs))]);
