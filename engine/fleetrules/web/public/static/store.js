// What survives a reload. Where a browser forbids storage or has no room, it lasts until then.

const PREFIX = "fleetrules.";

class Store {
  #storage;
  /** @type {Map<string, unknown>} */
  #unsaved = new Map();

  /** @param {() => Storage} storage A function, since even to name a storage may throw. */
  constructor(storage) {
    this.#storage = storage;
  }

  /** @type {<Result>(work: (storage: Storage) => Result, otherwise: Result) => Result} */
  #tried(work, otherwise) {
    try {
      return work(this.#storage());
    } catch {
      return otherwise;
    }
  }

  /**
   * `changed()` is called when another tab has changed a value whose key begins so.
   * @param {string} start
   * @param {() => unknown} changed
   */
  watch(start, changed) {
    // An event without a key tells that the whole storage was cleared.
    addEventListener("storage", ({ key }) => (key === null || key.startsWith(PREFIX + start)) && changed());
  }

  /** @param {string} start */
  hasUnsaved(start) {
    return [...this.#unsaved.keys()].some((key) => key.startsWith(start));
  }

  /**
   * The value under a key, or null. It has the type that the caller declares for it.
   * @template [Value=unknown]
   * @param {string} key
   * @returns {Value | null}
   */
  recall(key) {
    const saved = () => this.#tried((storage) => JSON.parse(storage.getItem(PREFIX + key) ?? "null"), null);
    return this.#unsaved.get(key) ?? saved();
  }

  /**
   * Returns whether the value will outlast the page.
   * @param {string} key
   * @param {unknown} value
   */
  keep(key, value) {
    this.#unsaved.set(key, value);
    return this.#tried((storage) => {
      storage.setItem(PREFIX + key, JSON.stringify(value));
      return this.#unsaved.delete(key);
    }, false);
  }

  /** @param {string} key */
  forget(key) {
    this.#unsaved.delete(key);
    this.#tried((storage) => storage.removeItem(PREFIX + key), undefined);
  }

  /**
   * The values whose keys begin so. Each has a key of its own, so that no tab undoes another's.
   * @template [Value=unknown]
   * @param {string} start
   * @returns {Value[]}
   */
  all(start) {
    const saved = this.#tried(Object.keys, []).flatMap((key) =>
      key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [],
    );
    const keys = [...new Set([...saved, ...this.#unsaved.keys()])].filter((key) => key.startsWith(start));
    return /** @type {Value[]} */ (keys.map((key) => this.recall(key)).filter(Boolean));
  }
}

export const browser = new Store(() => localStorage);
export const thisTab = new Store(() => sessionStorage);
