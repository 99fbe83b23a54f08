// Keeps a page up to date by asking again and again, but not while nobody can see it.

const RETRY_MS = 15000; // after a task has failed
const AIMING_MS = 2000;

let pointerMovedAt = -Infinity;
addEventListener("pointermove", () => (pointerMovedAt = performance.now()), { passive: true });

/** A list must not move under a reader who is about to click in it. A pointer that merely lies there does not hold it up. */
export const isInUse = (list) =>
  list.matches(":has(:focus-visible)") || (list.matches(":hover") && performance.now() - pointerMovedAt < AIMING_MS);

/**
 * Runs `task` now, and again after as many milliseconds as it resolves with, until that is null or `signal` aborts.
 * Returns a function that brings the next run forward, to `leastGapMs` after the last.
 */
export function poll(task, signal, leastGapMs = 0) {
  let timer;
  let state = "waiting"; // or "running", "hurried" while it runs, or "due" while the tab is hidden
  let endedAt = -Infinity;

  async function run() {
    if (signal.aborted) return;
    state = document.hidden && endedAt >= 0 ? "due" : "running";
    if (state === "due") return;
    let delayMs = RETRY_MS;
    try {
      delayMs = await task();
    } finally {
      if (state === "hurried") delayMs = leastGapMs;
      [state, endedAt] = ["waiting", performance.now()];
      if (delayMs !== null) timer = setTimeout(run, delayMs);
    }
  }

  document.addEventListener("visibilitychange", () => {
    if (state === "due") run();
  }, { signal });
  run();
  return () => {
    if (state === "running") state = "hurried";
    if (state !== "waiting") return;
    clearTimeout(timer);
    timer = setTimeout(run, endedAt + leastGapMs - performance.now());
  };
}
