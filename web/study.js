// What only a finished match's page needs. It is fetched when one is opened.

export { Analysis } from "./analysis.js";
export { Branch } from "./branch.js";
export { Explorer } from "./explorer.js";
