// What the browser remembers. It may refuse to, in a private window or when its quota is used up.

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`taxograph:${key}`));
  } catch {
    return null;
  }
}

/** Returns whether it worked. */
export function remember(key, value) {
  try {
    localStorage.setItem(`taxograph:${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Calls back when another tab changes the value. */
export function watch(key, callback) {
  addEventListener("storage", (event) => event.key === `taxograph:${key}` && callback());
}
