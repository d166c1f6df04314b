// What survives a reload. A browser may forbid storage, and the page then works without it.

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`fleetrules.${key}`));
  } catch {
    return null;
  }
}

/** Returns whether the value was kept. */
export function keep(key, value) {
  try {
    localStorage.setItem(`fleetrules.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
