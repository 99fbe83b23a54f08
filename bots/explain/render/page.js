// Each timed element says during which steps it shows. The step is kept in the address, so a link can name one.
"use strict";

const byId = (id) => document.getElementById(id);
const stage = byId("stage");
const drawing = stage.querySelector("svg");
const slider = byId("slider");
const last = Number(slider.max);
const timed = [...document.querySelectorAll("[data-first]")].map((element) => ({
  element,
  first: Number(element.dataset.first),
  until: Number(element.dataset.until),
}));
const cutoffs = timed.filter(({ element }) => element.matches(".cutoff")).map(({ first }) => first);

const LARGEST = 2.4;

let step = 0;
let wantsWhole = null; // until the reader chooses

function show(wanted) {
  step = Math.max(0, Math.min(last, wanted));
  for (const { element, first, until } of timed) element.classList.toggle("off", step < first || step >= until);
  slider.value = step;
  byId("place").textContent = `Step ${step} of ${last}`;
  const spent = { start: step === 0, back: step === 0, next: step === last, end: step === last, cutoff: !nextCutoff() };
  for (const [id, isSpent] of Object.entries(spent)) byId(id).setAttribute("aria-disabled", isSpent);
  follow();
}

function go(wanted) {
  show(wanted);
  try {
    history.replaceState(null, "", `#${step}`);
  } catch {
    // A browser may refuse in a sandboxed frame, or while a key is held down.
  }
}

function nextCutoff() {
  return cutoffs.find((each) => each > step);
}

// A tree that would be too small to read is drawn larger than the stage, which then follows the search.
function resize() {
  const { width, height } = drawing.viewBox.baseVal;
  const fitting = Math.min((stage.offsetWidth - 2) / width, (stage.offsetHeight - 2) / height, LARGEST);
  const comfortable = Math.max(0.9, stage.offsetWidth / 1400);
  const close = Math.max(0.75 * comfortable, Math.min(comfortable, (stage.offsetHeight - 20) / height));
  const isWhole = fitting >= close || (wantsWhole ?? fitting >= 0.58 * comfortable);
  const scale = isWhole ? fitting : close;
  drawing.style.width = `${width * scale}px`;
  drawing.style.height = `${height * scale}px`;
  byId("fit").hidden = fitting >= close;
  byId("fit").setAttribute("aria-pressed", isWhole);
  follow();
}

function follow() {
  const node = drawing.querySelector(".focus:not(.off)").getBoundingClientRect();
  const view = stage.getBoundingClientRect();
  const across = node.left + node.width / 2 - (view.left + view.width / 2);
  const down = node.top + node.height / 2 - (view.top + view.height / 2);
  if (Math.abs(across) > view.width / 4) stage.scrollLeft += across;
  if (Math.abs(down) > view.height / 3) stage.scrollTop += down;
}

const actions = {
  start: () => go(0),
  back: () => go(step - 1),
  next: () => go(step + 1),
  cutoff: () => go(nextCutoff() ?? step),
  end: () => go(last),
  fit() {
    wantsWhole = byId("fit").getAttribute("aria-pressed") !== "true";
    resize();
  },
};
// A presenter's remote sends Page Up and Page Down.
const keys = {
  Home: "start",
  ArrowLeft: "back",
  PageUp: "back",
  ArrowRight: "next",
  PageDown: "next",
  End: "end",
  c: "cutoff",
  f: "fit",
};

function showAddressedStep() {
  show(Number.parseInt(location.hash.slice(1), 10) || 0);
  scrollTo(0, 0);
}

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
slider.addEventListener("input", () => go(Number(slider.value)));
addEventListener("keydown", (event) => {
  const action = actions[keys[event.key] ?? keys[event.key.toLowerCase()]];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", showAddressedStep);
addEventListener("resize", resize);
byId("cutoff").hidden = cutoffs.length === 0;
showAddressedStep();
resize();
