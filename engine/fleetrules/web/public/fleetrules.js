// The fleetrules engine for web pages and Node. fleetrules.d.ts describes what it exports.
//
// No rule of the game is written here. Each method carries one request to the engine, which runs on a server or in
// workers beside the caller, and brings its answer back.

import { Refusal } from "./runtime/refusal.js";
import { ROUTES } from "./runtime/routes.js";

export { Refusal };

/** @import { Carrier, Message, Route } from "./runtime/types.js" */

/** @param {string} message */
const wrongCall = (message) => new Refusal({ error: "request", message }, 422);

/**
 * Refuses options that would otherwise be ignored in silence.
 * @type {(options: unknown, whose: string, known: string[]) => void}
 */
function insistOnKnown(options, whose, known) {
  const isObject = typeof options === "object" && options !== null;
  const isPlain = isObject && !(options instanceof AbortSignal || options instanceof URL);
  if (!isPlain || Object.keys(options).some((name) => !known.includes(name)))
    throw wrongCall(`the options of \`${whose}\` are { ${known.join(", ")} }, and nothing else`);
}

/** @param {import("./runtime/types.js").StartOptions} given */
export async function start(given = {}) {
  insistOnKnown(given, "start", ["server", "onProgress", "signal"]);
  const { server, ...options } = given;
  const carrier =
    server === undefined ? await (await import("./runtime/pool.js")).inWorkers(options) : overHttp(server);
  const closing = new AbortController();

  /** @type {(route: Route, name: string) => (request?: object, options?: { signal?: AbortSignal }) => Promise<any>} */
  const method =
    (route, name) =>
    async (request = {}, options = {}) => {
      insistOnKnown(options, name, ["signal"]);
      const { signal } = options;
      const stop = AbortSignal.any(signal ? [signal, closing.signal] : [closing.signal]);
      stop.throwIfAborted();
      const { status, body } = await carrier.send(messageFor(name, route, request), stop);
      stop.throwIfAborted();
      if (status === 200) return body;
      throw new Refusal(body, status);
    };

  return {
    ...Object.fromEntries(Object.entries(ROUTES).map(([name, route]) => [name, method(route, name)])),
    close() {
      closing.abort(new Refusal({ error: "closed", message: "the engine has been closed" }));
      carrier.close();
    },
  };
}

/**
 * Takes a request apart into what goes in the path, in the token's header, and in the body or the query.
 * @type {(name: string, route: Route, request: any) => Message}
 */
function messageFor(name, route, request) {
  if (typeof request !== "object" || request === null || Array.isArray(request))
    throw wrongCall(`\`${name}\` takes one object of fields, such as { ${route.key || "ruleset"}: "…" }`);
  const fields = { ...request };
  const take = (/** @type {string} */ field) => {
    const value = fields[field];
    if (typeof value !== "string" || !value) throw wrongCall(`\`${name}\` needs the field \`${field}\`, as text`);
    delete fields[field];
    return value.toWellFormed();
  };
  const [key, token] = [route.key && take(route.key), route.needs_token ? take("token") : ""];
  if (route.method !== "GET") return { name, route, key, token, text: JSON.stringify(fields) };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== null);
  return { name, route, key, token, text: new URLSearchParams(given).toString() };
}

/** @type {(server: string | URL) => Carrier} */
function overHttp(server) {
  const page = globalThis.location;
  const base = URL.canParse(server, page?.href) ? new URL(server, page?.href) : undefined;
  if (!base?.protocol.startsWith("http"))
    throw wrongCall(`\`server\` is an address such as "http://localhost:8000/", not "${server}"`);
  // A browser does not tell a page whether it was the server or the browser itself that refused.
  const origins = page && page.origin !== base.origin ? `, or was started without --allow-origin ${page.origin}` : "";
  base.pathname = base.pathname.replace(/\/?$/, "/");
  // `fetch` refuses an address that holds a password, as the page's own may behind a proxy.
  base.username = base.password = "";
  return {
    async send({ route, key, token, text }, signal) {
      const url = new URL(`api/${route.path.replace(/{\w+}/, encodeURIComponent(key))}`, base);
      const isGet = route.method === "GET";
      if (isGet) url.search = text;
      // `Authorization` is left to a proxy.
      const headers = { "Content-Type": "application/json", ...(token && { "Match-Token": encodeURI(token) }) };
      let response;
      try {
        response = await fetch(url, { method: route.method, headers, signal, body: isGet ? null : text });
        const body = await response.json();
        if (response.ok || body?.error) return { status: response.status, body };
      } catch {
        signal.throwIfAborted();
      }
      const fault = response
        ? `gave no answer of the API, with the status ${response.status}`
        : `cannot be reached${origins}`;
      throw new Refusal({ error: "offline", message: `the server at ${base} ${fault}` });
    },
    close() {},
  };
}
