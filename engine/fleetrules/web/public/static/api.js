// The pages' requests to the engine. They wait while the server is away, and searches take turns, so that a page's
// own never fill the workers.

import { Refusal, start } from "../fleetrules.js";
import { byId } from "./dom.js";
import { HAS_SERVER } from "./place.js";

export { Refusal };

/** The time-out of the page's searches. */
export const SECONDS = 10;
/** The `file` of messages about the editor's own text. */
export const OWN_FILE = "<source>";
const [TRIES_WHILE_BUSY, TRIES_WHEN_CUT_OFF] = [20, 3];
const KNOCK_MILLISECONDS = 1000;
// A match answers within 25 s even if it has no news. After this long the connection is taken for lost.
const MATCH_MILLISECONDS = 45_000;
// The most urgent first. Those that nobody has asked for leave a worker to the others.
const ASKED_FOR = ["options", "prove", "diff", "sample", "simulate"];
const UNASKED = ["count", "test", "lint", "heatmap"];
const SEARCHES = [...ASKED_FOR, ...UNASKED];
const WORKERS = HAS_SERVER ? 3 : 2;

/** For `catch`: gives a refusal of this kind other words, in which `{}` stands for its own. */
export const reworded = (kind, words) => (error) => {
  throw error.error === kind ? Object.assign(error, { message: words.replace("{}", () => error.message) }) : error;
};

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** `fetch` refuses an address that holds a password, as the page's own may behind a proxy. */
export const fetched = (path) => fetch(new URL(path, location.origin + location.pathname));

const isAboutMatch = (name, request) => "id" in request || ["create_match", "read_statuses"].includes(name);

let starting, returning;

/** The engine, which is started when it is first needed. If that fails, the next request tries again. */
const engine = () =>
  (starting ??= start(HAS_SERVER ? { server: "." } : {}).catch((error) => {
    starting = undefined;
    throw error;
  }));

/** Resolves once the server answers again. */
function serverIsBack() {
  const answers = async () =>
    (await engine()).about().then(
      () => true,
      () => false,
    );
  return (returning ??= (async () => {
    while (!(await answers())) {
      byId("away").hidden = false;
      await pause(KNOCK_MILLISECONDS);
    }
    byId("away").hidden = true;
    returning = undefined;
  })());
}

/** One try at a request. A request about a match is safe to repeat, so it gives up on a silent connection. */
async function tryOnce(name, request, signal) {
  const limit = HAS_SERVER && isAboutMatch(name, request) && AbortSignal.timeout(MATCH_MILLISECONDS);
  return (await engine())[name](request, { signal: AbortSignal.any([signal, limit].filter(Boolean)) });
}

async function send(name, request, signal) {
  for (let [busy, cutOff] = [0, 0]; ;) {
    try {
      return await tryOnce(name, request, signal);
    } catch (error) {
      signal?.throwIfAborted();
      if (HAS_SERVER && (error.error === "offline" || error.name === "TimeoutError")) {
        if (++cutOff > TRIES_WHEN_CUT_OFF)
          throw new Refusal({ error: "offline", message: "the server keeps breaking off" });
        await serverIsBack();
      } else if (error.error === "busy" && ++busy < TRIES_WHILE_BUSY) await pause(500 + 1000 * Math.random());
      else throw error;
    }
  }
}

const [waiting, running] = [new Set(), new Set()];

function startSearches() {
  const unasked = (turn) => UNASKED.includes(turn.name);
  for (const turn of [...waiting].sort((a, b) => SEARCHES.indexOf(a.name) - SEARCHES.indexOf(b.name))) {
    if (running.size === WORKERS || (unasked(turn) && [...running].filter(unasked).length === WORKERS - 1)) return;
    waiting.delete(turn);
    running.add(turn);
    turn.begin();
  }
}

async function inTurn(name, request, signal) {
  const turn = { name };
  try {
    await new Promise((begin) => {
      waiting.add(Object.assign(turn, { begin }));
      // Once all that one edit asks for is in the line.
      setTimeout(startSearches);
    });
    return await send(name, request, signal);
  } finally {
    running.delete(turn);
    startSearches();
  }
}

/** Calls the engine's method of that name. A search gets the page's time-out, unless the request has its own. */
export function ask(name, request = {}, { signal } = {}) {
  const isTimed = !isAboutMatch(name, request) && !["about", "rulesets", "ruleset"].includes(name);
  return (SEARCHES.includes(name) ? inTurn : send)(name, isTimed ? { timeout: SECONDS, ...request } : request, signal);
}
