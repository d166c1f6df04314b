// The pages' requests to the engine. They wait while the connection is away, and searches take turns, so that a page's
// own never fill the workers.

import { Refusal } from "../fleetrules.js";
import { byId, fill } from "./dom.js";
import { HAS_SERVER } from "./place.js";
import { engine } from "./startup.js";

/** @import { AnswerOf, CallOptions, Engine, Route } from "../fleetrules.js" */

/**
 * The type of `ask`, and of the functions that wrap it.
 * @typedef {<Name extends Route>(name: Name, ...call: Parameters<Engine[Name]>) => Promise<AnswerOf<Name>>} Ask
 */

export { Refusal };

/** The time-out of the page's searches. */
export const SECONDS = 10;
/** The `file` of messages about the editor's own text. */
export const OWN_FILE = "<source>";
const TRIES_WHILE_BUSY = 20;
const TRIES_WHEN_CUT_OFF = 3;
const RETRY_MILLISECONDS = 1000;
const SITE_RETRY_MILLISECONDS = 2000;
// A match answers within 25 s even if it has no news. After this long the connection is taken for lost.
const MATCH_MILLISECONDS = 45_000;
/** @type {Route[]} The searches that a person has asked for, the most urgent first. */
const ASKED_FOR = ["options", "prove", "diff", "sample", "simulate"];
/** @type {Route[]} The searches that the page starts by itself. They leave a worker to the others. */
const UNASKED = ["count", "test", "lint", "heatmap"];
const SEARCHES = [...ASKED_FOR, ...UNASKED];
/** @type {Route[]} */
const UNTIMED = ["about", "rulesets", "ruleset"];
const WORKERS = HAS_SERVER ? 3 : 2;

/**
 * Whether what was thrown is a refusal of one of these kinds.
 * @template {Refusal["error"]} Kind
 * @param {unknown} error
 * @param {Kind[]} kinds
 * @returns {error is Refusal & {error: Kind}}
 */
export const isRefusal = (error, ...kinds) => error instanceof Refusal && kinds.some((kind) => kind === error.error);

/**
 * For `catch`: gives a refusal of this kind other words, in which `{}` stands for its own.
 * @type {(kind: Refusal["error"], words: string) => (error: unknown) => never}
 */
export const reworded = (kind, words) => (error) => {
  if (isRefusal(error, kind)) error.message = words.replace("{}", () => error.message);
  throw error;
};

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/**
 * `fetch` refuses an address that holds a password, as the page's own may behind a proxy.
 * @param {string} path
 */
export const fetched = (path) => fetch(new URL(path, location.origin + location.pathname));

/** @type {(name: Route, request: object) => boolean} */
const isAboutMatch = (name, request) => "id" in request || name === "create_match" || name === "read_statuses";

/**
 * One try at a request. A request about a match is safe to repeat, so it gives up on a silent connection.
 * @type {(name: Route, request: object, signal?: AbortSignal) => Promise<unknown>}
 */
async function tryOnce(name, request, signal) {
  const signals = signal ? [signal] : [];
  if (HAS_SERVER && isAboutMatch(name, request)) signals.push(AbortSignal.timeout(MATCH_MILLISECONDS));
  // The type of `ask` has seen to it that the request suits the method.
  const method = /** @type {(request: object, options: CallOptions) => Promise<unknown>} */ ((await engine())[name]);
  return method(request, { signal: AbortSignal.any(signals) });
}

/** @type {Promise<void> | undefined} All requests share one wait for the server. */
let serverIsBack;

async function waitForServer() {
  const answers = () => tryOnce("about", {}).then(Boolean, () => false);
  while (!(await answers())) {
    byId("away").hidden = false;
    await pause(RETRY_MILLISECONDS);
  }
  byId("away").hidden = true;
  serverIsBack = undefined;
}

/** @type {Promise<void> | undefined} */
let siteIsDue;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let hiding;

/** With no server, a part of the engine may fail to download later on. The note stays while the tries keep failing. */
async function waitForSite() {
  clearTimeout(hiding);
  fill(byId("away"), "A part of the engine cannot be downloaded. Check your connection; the page keeps trying.");
  byId("away").hidden = false;
  await pause(SITE_RETRY_MILLISECONDS);
  siteIsDue = undefined;
  hiding = setTimeout(() => (byId("away").hidden = true), SITE_RETRY_MILLISECONDS);
}

/** @param {unknown} error */
const isCutOff = (error) =>
  HAS_SERVER && (isRefusal(error, "offline") || (error instanceof DOMException && error.name === "TimeoutError"));

/** @type {typeof tryOnce} */
async function send(name, request, signal) {
  const failures = { busy: 0, cutOff: 0 };
  for (;;) {
    try {
      return await tryOnce(name, request, signal);
    } catch (error) {
      signal?.throwIfAborted();
      if (isCutOff(error)) {
        if (++failures.cutOff > TRIES_WHEN_CUT_OFF)
          throw new Refusal({ error: "offline", message: "the server keeps breaking off" });
        await (serverIsBack ??= waitForServer());
      } else if (isRefusal(error, "offline")) await (siteIsDue ??= waitForSite());
      else if (isRefusal(error, "busy") && ++failures.busy < TRIES_WHILE_BUSY) {
        // At random, so that the requests which were turned away together do not come back together.
        await pause(RETRY_MILLISECONDS * (0.5 + Math.random()));
      } else throw error;
    }
  }
}

/** @typedef {{name: Route, begin: () => void}} Search */
/** @type {Set<Search>} */
const waiting = new Set();
/** @type {Set<Search>} */
const running = new Set();

function startSearches() {
  /** @param {Search} search */
  const isUnasked = ({ name }) => UNASKED.includes(name);
  for (const search of [...waiting].sort((a, b) => SEARCHES.indexOf(a.name) - SEARCHES.indexOf(b.name))) {
    if (running.size === WORKERS) return;
    if (isUnasked(search) && [...running].filter(isUnasked).length === WORKERS - 1) return;
    waiting.delete(search);
    running.add(search);
    search.begin();
  }
}

/** @type {typeof tryOnce} */
async function sendInTurn(name, request, signal) {
  /** @type {Search} */
  const search = await new Promise((resume) => {
    const queued = { name, begin: () => resume(queued) };
    waiting.add(queued);
    // The timer lets all that one edit asks for join the queue first.
    setTimeout(startSearches);
  });
  try {
    return await send(name, request, signal);
  } finally {
    running.delete(search);
    startSearches();
  }
}

/**
 * Calls the engine's method of that name. A search gets the page's time-out, unless the request has its own.
 * @template {Route} Name
 * @param {Name} name
 * @param {Parameters<Engine[Name]>} call The request, and the options with a `signal`.
 */
export function ask(name, ...call) {
  const [request = {}, { signal } = {}] = call;
  const isTimed = !isAboutMatch(name, request) && !UNTIMED.includes(name);
  const sender = SEARCHES.includes(name) ? sendInTurn : send;
  const answer = sender(name, isTimed ? { timeout: SECONDS, ...request } : request, signal);
  return /** @type {Promise<AnswerOf<Name>>} */ (answer);
}
