// Requests. They wait while the server is away, and searches take turns, so that the page's own
// never fill the server's workers.

import { byId } from "./dom.js";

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
const WORKERS = 3;

export class Refusal extends Error {
  constructor({ error, message, diagnostics = [], violations = [], cause }) {
    super(message, { cause });
    Object.assign(this, { kind: error, diagnostics, violations });
  }
}

/** For `catch`: gives a refusal of this kind other words, in which `{}` stands for its own. */
export const reworded = (kind, words) => (error) => {
  throw error.kind === kind ? Object.assign(error, { message: words.replace("{}", () => error.message) }) : error;
};

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** `fetch` refuses an address that holds a password, as the page's own may behind a proxy. */
export const fetched = (path, request) => fetch(new URL(path, location.origin + location.pathname), request);

const isAboutMatch = (route) => route.startsWith("matches");

let returning;

/** Resolves once the server answers again. */
function serverIsBack() {
  const answers = () =>
    fetched("api/about").then(
      ({ ok }) => ok,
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
function tryOnce(route, request) {
  const limit = isAboutMatch(route) && AbortSignal.timeout(MATCH_MILLISECONDS);
  return fetched(`api/${route}`, { ...request, signal: AbortSignal.any([request.signal, limit].filter(Boolean)) });
}

async function send(route, request) {
  for (let [busy, cutOff] = [0, 0]; ;) {
    let response, answer;
    try {
      response = await tryOnce(route, request);
      answer = await response.json();
    } catch {
      request.signal?.throwIfAborted();
      if (++cutOff > TRIES_WHEN_CUT_OFF)
        throw new Refusal({ error: "offline", message: "the server keeps breaking off" });
      await serverIsBack();
      continue;
    }
    request.signal?.throwIfAborted();
    if (response.ok) return answer;
    if (answer.error !== "busy" || ++busy === TRIES_WHILE_BUSY) throw new Refusal(answer);
    await pause(500 + 1000 * Math.random());
  }
}

const [waiting, running] = [new Set(), new Set()];

function startSearches() {
  const unasked = (turn) => UNASKED.includes(turn.route);
  for (const turn of [...waiting].sort((a, b) => SEARCHES.indexOf(a.route) - SEARCHES.indexOf(b.route))) {
    if (running.size === WORKERS || (unasked(turn) && [...running].filter(unasked).length === WORKERS - 1)) return;
    waiting.delete(turn);
    running.add(turn);
    turn.begin();
  }
}

async function inTurn(route, request) {
  const turn = { route };
  try {
    await new Promise((begin) => {
      waiting.add(Object.assign(turn, { begin }));
      // Once all that one edit asks for is in the line.
      setTimeout(startSearches);
    });
    return await send(route, request);
  } finally {
    running.delete(turn);
    startSearches();
  }
}

/** A POST if there is a body. `token` is that of a match; `Authorization` is left to a proxy. */
export function ask(route, body, { signal, token, method = body ? "POST" : "GET" } = {}) {
  const headers = { "Content-Type": "application/json", ...(token && { "Match-Token": token }) };
  const timeout = isAboutMatch(route) ? undefined : SECONDS;
  const request = { method, headers, signal, body: body && JSON.stringify({ timeout, ...body }) };
  return (SEARCHES.includes(route) ? inTurn : send)(route, request);
}
