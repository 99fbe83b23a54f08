// Gathers what only a finished match needs, so that its page can fetch all that with one `import()`.

export { showRecordCharts } from "../match/charts.js";
export { Variation } from "../match/variation.js";
export { ExplorerPanel } from "./explorer_panel.js";
export { ReviewPanel } from "./review_panel.js";
