// Where matches are kept when there is no server: in a browser's IndexedDB, or in Node's memory.
//
// A write names the revision that it replaces, and is dropped if another has come first. So any number of workers and
// tabs can share the matches, with no lock.

import { IS_NODE } from "./platform.js";

/** @import { Slice, Stored, Write } from "./types.js" */

const [DATABASE, VERSION, MATCHES, MOVES] = ["fleetrules", 1, "matches", "moves"];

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
    moves: store.moves,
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
  /** @type {Map<string, Stored & { moves: string[] }>} */
  const matches = new Map();
  return {
    get: (/** @type {string} */ id) => matches.get(id),
    moves: async (/** @type {Slice} */ { id, start, stop }) => matches.get(id)?.moves.slice(start, stop) ?? [],
    put(/** @type {Write[]} */ writes) {
      if (!writes.every((write) => fits(write, matches.get(write.id)))) return false;
      if (writes.some(({ replaces }) => replaces === null))
        for (const [id, match] of matches) if (!unexpired(match)) matches.delete(id);
      for (const write of writes) {
        const moves = matches.get(write.id)?.moves ?? [];
        for (const [number, text] of write.moves) moves[number] = text;
        matches.set(write.id, { ...stored(write), moves });
      }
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

/** The keys of some moves. Each is the id of its match, and its number. @param {Slice} slice */
const keysOf = ({ id, start, stop }) => IDBKeyRange.bound([id, start], [id, stop], false, true);

function inDatabase() {
  /** @type {IDBDatabase | undefined} */
  let database;

  /** @param {IDBTransactionMode} mode */
  async function begin(mode) {
    if (!database) {
      const opening = indexedDB.open(DATABASE, VERSION);
      opening.onupgradeneeded = () => {
        opening.result.createObjectStore(MATCHES, { keyPath: "id" }).createIndex("expires", "expires");
        opening.result.createObjectStore(MOVES);
      };
      const opened = (database = await result(opening));
      // The site's data is being cleared, or a later version of the page wants to change the database.
      opened.onclose = opened.onversionchange = () => {
        opened.close();
        database = undefined;
      };
    }
    const transaction = database.transaction([MATCHES, MOVES], mode);
    return { transaction, matches: transaction.objectStore(MATCHES), moves: transaction.objectStore(MOVES) };
  }

  return {
    /** @type {(id: string) => Promise<Stored | undefined>} */
    get: async (id) => result((await begin("readonly")).matches.get(id)),
    /** @type {(slice: Slice) => Promise<string[]>} */
    moves: async (slice) => result((await begin("readonly")).moves.getAll(keysOf(slice))),
    async put(/** @type {Write[]} */ writes) {
      const { transaction, matches, moves } = await begin("readwrite");
      const found = await Promise.all(writes.map(({ id }) => result(matches.get(id))));
      if (!writes.every((write, at) => fits(write, found[at]))) return false;
      if (writes.some(({ replaces }) => replaces === null))
        for (const id of await result(matches.index("expires").getAllKeys(IDBKeyRange.upperBound(now())))) {
          matches.delete(id);
          moves.delete(keysOf({ id: String(id), start: 0, stop: Infinity }));
        }
      try {
        for (const write of writes) {
          matches.put(stored(write));
          for (const [number, text] of write.moves) moves.put(text, [write.id, number]);
        }
      } catch (error) {
        // The browser would keep what was put before the error: a match without its last moves.
        transaction.abort();
        throw error;
      }
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      return true;
    },
  };
}
