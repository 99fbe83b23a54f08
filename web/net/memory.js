// Holds what the browser remembers from one visit to the next.

// This holds what this tab has stored. Where the browser's storage is turned off, it lasts as long as the page.
export const thisTab = new Map();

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
