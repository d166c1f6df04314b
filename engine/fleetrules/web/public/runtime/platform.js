// All that differs between a browser and Node: reading the site's files, and starting a worker.

import { Refusal } from "./refusal.js";

/** @type {any} */
const node = Reflect.get(globalThis, "process");
export const IS_NODE = Boolean(node?.versions?.node) && node.type !== "renderer";

/** One of Node's own modules. Its name is no literal, so that neither a bundler nor a type check looks for it. */
const builtIn = (/** @type {string} */ name) => import(/* @vite-ignore */ `node:${name}`);

/** The refusal for a browser that lacks something. @param {string} lack */
export const unsupported = (lack) =>
  new Refusal({
    error: "unsupported",
    message: `${IS_NODE ? "this Node" : "this browser"} cannot run the engine: ${lack}`,
  });

export function insistOnFeatures() {
  const needed = ["WebAssembly", "DecompressionStream", ...(IS_NODE ? [] : ["Worker"])];
  const lacking = needed.find((name) => !Reflect.get(globalThis, name));
  if (lacking) throw unsupported(`it has no ${lacking}, or that is switched off; try a current one`);
}

/** The content of one of the site's files. @type {(url: URL, init: RequestInit) => Promise<ReadableStream>} */
export async function opened(url, init) {
  if (IS_NODE) return new Blob([await (await builtIn("fs/promises")).readFile(url)]).stream();
  // `fetch` refuses an address that holds a password, as the page's own may behind a proxy.
  const response = await fetch(url.origin + url.pathname, init);
  if (!response.ok || !response.body) throw new Error(`the status is ${response.status}`);
  return response.body;
}

/**
 * Starts worker.js. While it is not `needed`, it does not keep Node's process alive.
 * @param {(message: import("./types.js").FromWorker) => void} receive
 * @returns {Promise<{ post(message: import("./types.js").ToWorker): void, needed(is: boolean): void, end(): void }>}
 */
export async function startThread(receive) {
  const url = new URL("worker.js", import.meta.url);
  const fail = (/** @type {{ message?: string }} */ { message }) => receive({ type: "failed", cause: message });
  if (!IS_NODE) {
    const worker = new Worker(url, { type: "module", name: "fleetrules" });
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      fail(event);
    };
    return { post: (message) => worker.postMessage(message), needed() {}, end: () => worker.terminate() };
  }
  // Node's own options, such as `--input-type`, are for the main script.
  const worker = new (await builtIn("worker_threads")).Worker(url, { execArgv: [] });
  // An error can overtake the worker's last messages, which tell what it was doing. The exit comes after them all.
  let cause = { message: "the worker has ended" };
  worker.on("message", receive);
  worker.on("error", (/** @type {Error} */ error) => (cause = error));
  worker.on("exit", () => fail(cause));
  return {
    post: (message) => worker.postMessage(message),
    needed: (is) => (is ? worker.ref() : worker.unref()),
    end: () => worker.terminate(),
  };
}

/**
 * In a worker: listens to the pool, and gives the function that posts to it.
 * @param {(message: import("./types.js").ToWorker) => void} receive
 * @returns {Promise<(message: import("./types.js").FromWorker) => void>}
 */
export async function connect(receive) {
  const port = IS_NODE ? (await builtIn("worker_threads")).parentPort : globalThis;
  port.onmessage = (/** @type {MessageEvent} */ { data }) => receive(data);
  return (message) => port.postMessage(message);
}
