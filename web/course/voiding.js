// Lets an organiser void a match.

import { server } from "../net/session.js";
import { button } from "../ui/dom.js";

export const voidButton = (label, match, onVoided) => button(label, async () => {
  if (!confirm("Void this match? It will count nowhere, and its ladder will play it again. This cannot be undone.")) return;
  await server.ask("void", { match });
  onVoided();
});
