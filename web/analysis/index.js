// Gathers the panels that only a finished match's page needs, which are fetched when one is opened.

export { ExplorerPanel } from "./explorer_panel.js";
export { ReviewPanel } from "./review_panel.js";
