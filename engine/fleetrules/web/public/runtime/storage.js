// Where matches are kept when there is no server: in a browser's IndexedDB, or in Node's memory.
//
// A write names the revision that it replaces, and is dropped if another has come first. So any number of workers and
// tabs can share the matches, with no lock.

import { IS_NODE } from "./platform.js";

/** @import { Stored, Write } from "./types.js" */

const [DATABASE, VERSION, MATCHES] = ["fleetrules", 1, "matches"];

const now = () => Date.now() / 1000;
const unexpired = (/** @type {Stored | undefined} */ match) => (match && match.expires > now() ? match : undefined);
/** @type {(write: Write, match: Stored | undefined) => boolean} */
const fits = (write, match) => write.replaces === (unexpired(match)?.revision ?? null);
/** @type {(write: Write) => Stored} */
const stored = ({ id, revision, expires, text }) => ({ id, revision, expires, text });

/** `changed(id)` is called for each match that is written, here or in another tab. @param {(id: string) => void} changed */
export function storage(changed) {
  const store = IS_NODE ? inMemory() : inDatabase();
  const tabs = IS_NODE ? undefined : channel();
  tabs?.addEventListener("message", ({ data }) => changed(data));
  return {
    /** The match's text, or an empty one if there is no such match. @param {string} id */
    read: async (id) => unexpired(await store.get(id))?.text ?? "",
    /** Makes all of the writes or none, and tells which. @param {Write[]} writes */
    async write(writes) {
      const isKept = await store.put(writes);
      for (const { id } of isKept ? writes : []) {
        changed(id);
        tabs?.postMessage(id);
      }
      return isKept;
    },
    close: () => tabs?.close(),
  };
}

/** The way to the other tabs. Firefox refuses it if it blocks the site's storage, and then they share nothing. */
function channel() {
  try {
    return new BroadcastChannel(`${DATABASE}.${MATCHES}`);
  } catch {
    return undefined;
  }
}

function inMemory() {
  /** @type {Map<string, Stored>} */
  const matches = new Map();
  return {
    get: (/** @type {string} */ id) => matches.get(id),
    put(/** @type {Write[]} */ writes) {
      if (!writes.every((write) => fits(write, matches.get(write.id)))) return false;
      if (writes.some(({ replaces }) => replaces === null))
        for (const [id, match] of matches) if (!unexpired(match)) matches.delete(id);
      for (const write of writes) matches.set(write.id, stored(write));
      return true;
    },
  };
}

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function inDatabase() {
  /** @type {IDBDatabase | undefined} */
  let database;

  /** @param {IDBTransactionMode} mode */
  async function begin(mode) {
    if (!database) {
      const opening = indexedDB.open(DATABASE, VERSION);
      opening.onupgradeneeded = () =>
        opening.result.createObjectStore(MATCHES, { keyPath: "id" }).createIndex("expires", "expires");
      const opened = (database = await result(opening));
      // The site's data is being cleared, or a later version of the page wants to change the database.
      opened.onclose = opened.onversionchange = () => {
        opened.close();
        database = undefined;
      };
    }
    return database.transaction(MATCHES, mode).objectStore(MATCHES);
  }

  return {
    /** @type {(id: string) => Promise<Stored | undefined>} */
    get: async (id) => result((await begin("readonly")).get(id)),
    async put(/** @type {Write[]} */ writes) {
      const matches = await begin("readwrite");
      const found = await Promise.all(writes.map(({ id }) => result(matches.get(id))));
      if (!writes.every((write, at) => fits(write, found[at]))) return false;
      if (writes.some(({ replaces }) => replaces === null))
        for (const id of await result(matches.index("expires").getAllKeys(IDBKeyRange.upperBound(now()))))
          matches.delete(id);
      for (const write of writes) matches.put(stored(write));
      const { transaction } = matches;
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      return true;
    },
  };
}
