// A worker: it starts Python, and passes messages between pool.js and the engine's web/site/in_worker.py.

import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";
import { IS_NODE, connect } from "./platform.js";

/** @import { Parts, Services, ToWorker } from "./types.js" */

const STANDARD_LIBRARY = "fleetrules://python";

/** The object `Api` of in_worker.py. @type {any} */
let api;
/** Those who wait for the pool to serve them. @type {Map<number, { resolve: Function, reject: Function }>} */
const calls = new Map();
let callCount = 0;

const post = await connect((message) => receive(message).catch(fail));
// An error that ends Python, such as a stack overflow, comes this way in a browser. In Node it ends the worker.
globalThis.addEventListener?.("unhandledrejection", (event) => {
  event.preventDefault();
  fail(event.reason);
});

/** @param {any} error */
function fail(error) {
  const lines = String(error?.message || error).trim();
  post({ type: "failed", cause: lines.split("\n").at(-1) });
}

/** @param {ToWorker} message */
async function receive(message) {
  switch (message.type) {
    case "start":
      api = await started(message.parts);
      return post({ type: "ready" });
    case "ask": {
      const { name, key, token, text } = message.message;
      return api.ask(message.number, name, key, token, text);
    }
    case "leave":
      return api.leave(message.number);
    case "changed":
      return api.changed(message.id);
    case "served": {
      const call = calls.get(message.call);
      calls.delete(message.call);
      return message.failure ? call?.reject(new Error(message.failure)) : call?.resolve(message.value);
    }
  }
}

/** @type {(service: keyof Services, argument?: unknown) => Promise<any>} */
const served = (service, argument) =>
  new Promise((resolve, reject) => {
    calls.set(++callCount, { resolve, reject });
    post({ type: "serve", call: callCount, service, argument });
  });

/** @param {Parts} parts */
async function started({ python, engine, wasm, info }) {
  // Pyodide takes its files only by their addresses. The pool has fetched them already, so these hand them over.
  Object.assign(globalThis, { fetch: async () => ({ ok: true, arrayBuffer: async () => python.buffer }) });
  if (wasm)
    WebAssembly.instantiateStreaming = (_, imports) =>
      WebAssembly.instantiate(wasm, imports).then(
        (instance) => ({ instance, module: wasm }),
        (error) => {
          // Pyodide would only log this, and wait for ever.
          fail(error);
          throw error;
        },
      );
  const here = new URL(".", import.meta.url);
  const pyodide = await loadPyodide({
    indexURL: IS_NODE ? (await import(`node:${"url"}`)).fileURLToPath(here) : here.href,
    stdLibURL: STANDARD_LIBRARY,
    lockFileContents: { info, packages: {} },
    createPyodideModule,
    // In Node, Pyodide would write to the process's own files, which a worker does not have.
    stdout: console.log,
    stderr: console.error,
  });
  unpack(pyodide.FS, engine);
  /** @type {Promise<void> | undefined} */
  let numpy;
  // The `Host` of in_worker.py.
  const host = {
    answer: (/** @type {number} */ number, /** @type {number} */ status, /** @type {string} */ text) =>
      post({ type: "answer", number, status, text }),
    running: (/** @type {string} */ job) => post({ type: "running", job: JSON.parse(job) }),
    read: (/** @type {string} */ id) => served("read", id),
    /** @type {(id: string, start: number, stop: number) => Promise<string[]>} */
    moves: (id, start, stop) => served("moves", { id, start, stop }),
    write: (/** @type {string} */ writes) => served("write", JSON.parse(writes)),
    install_numpy: () =>
      (numpy ??= served("numpy").then(
        (archive) => unpack(pyodide.FS, archive),
        (error) => {
          numpy = undefined;
          throw error;
        },
      )),
  };
  return pyodide.pyimport("fleetrules.web.site.in_worker").Api(host);
}

/**
 * Writes the files of an archive, which is a line of JSON with each file's path and size, and then their contents.
 * @param {import("./pyodide.js").FileSystem} FS @param {Uint8Array} archive
 */
function unpack(FS, archive) {
  let at = archive.indexOf("\n".charCodeAt(0)) + 1;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(archive.subarray(0, at)))) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, archive.subarray(at, (at += size)), { canOwn: true });
  }
}
