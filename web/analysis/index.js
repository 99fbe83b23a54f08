// What only a finished match's page needs. It is fetched when one is opened.

export { Analysis } from "./review_panel.js";
export { Branch } from "../match/variation.js";
export { Explorer } from "./explorer_panel.js";
