// What survives a reload. Where a browser forbids storage or has no room, it lasts until then.

const PREFIX = "fleetrules.";

class Store {
  #storage;
  #unsaved = new Map();

  /** Even to name a storage may throw. */
  constructor(storage) {
    this.#storage = storage;
  }

  #tried(work, otherwise) {
    try {
      return work(this.#storage());
    } catch {
      return otherwise;
    }
  }

  /** `changed()` is called when another tab has changed a value whose key begins so. */
  watch(start, changed) {
    // An event without a key tells that the whole storage was cleared.
    addEventListener("storage", ({ key }) => (key === null || key.startsWith(PREFIX + start)) && changed());
  }

  hasUnsaved(start) {
    return [...this.#unsaved.keys()].some((key) => key.startsWith(start));
  }

  recall(key) {
    return this.#unsaved.get(key) ?? this.#tried((storage) => JSON.parse(storage.getItem(PREFIX + key)), null);
  }

  /** Returns whether the value will outlast the page. */
  keep(key, value) {
    this.#unsaved.set(key, value);
    return this.#tried((storage) => {
      storage.setItem(PREFIX + key, JSON.stringify(value));
      return this.#unsaved.delete(key);
    }, false);
  }

  forget(key) {
    this.#unsaved.delete(key);
    this.#tried((storage) => storage.removeItem(PREFIX + key));
  }

  /** The values whose keys begin so. Each has a key of its own, so that no tab undoes another's. */
  all(start) {
    const saved = this.#tried(Object.keys, []).flatMap((key) =>
      key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [],
    );
    const keys = [...new Set([...saved, ...this.#unsaved.keys()])].filter((key) => key.startsWith(start));
    return keys.map((key) => this.recall(key)).filter(Boolean);
  }
}

export const browser = new Store(() => localStorage);
export const thisTab = new Store(() => sessionStorage);
