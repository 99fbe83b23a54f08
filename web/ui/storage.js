// Keeps values in the browser's storage or, where that is turned off, for as long as the page is open.

export const thisTab = new Map(); // what this tab has stored, whatever another has stored since

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? thisTab.get(key);
  } catch {
    return thisTab.get(key);
  }
}

export function remember(key, value) {
  thisTab.set(key, value);
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage is turned off, or full.
  }
}
