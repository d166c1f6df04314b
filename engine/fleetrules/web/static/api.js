// Requests, and places on the page that show only the answer to their latest one.

import { fill, note, prose, sentence } from "./dom.js";

/** The time-out of the page's searches. */
export const SECONDS = 10;
/** The `file` of messages about the editor's own text. */
export const OWN_FILE = "<source>";
const TRIES = 20;

export class Refusal extends Error {
  constructor({ error, message, diagnostics = [], violations = [] }) {
    super(message);
    Object.assign(this, { kind: error, diagnostics, violations });
  }
}

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** A POST if there is a body. While the server is busy, it asks again. */
export async function ask(route, body, signal) {
  const request = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ timeout: SECONDS, ...body }),
  };
  for (let tries = 1; ; tries++) {
    let response, answer;
    try {
      response = await fetch(`api/${route}`, { ...request, signal });
      answer = await response.json();
    } catch {
      signal?.throwIfAborted();
      throw new Refusal({ error: "offline", message: "the server does not answer; is `fleetrules serve` running?" });
    }
    signal?.throwIfAborted();
    if (response.ok) return answer;
    if (response.status !== 503 || tries === TRIES) throw new Refusal(answer);
    await pause(500 + 1000 * Math.random());
  }
}

export function explained(refusal) {
  const tone = ["undecided", "busy"].includes(refusal.kind) ? "open" : "bad";
  const located = refusal.diagnostics.map(({ message, hint }) => (hint ? `${message}; ${hint}` : message));
  const lines = located.length ? located : [refusal.message.replaceAll(OWN_FILE, "your rules")];
  return lines.map((line) => note(tone, prose(sentence(line))));
}

export class Live {
  busy = false;
  #running;

  /** The elements are marked busy while a request runs. A refusal is shown in the first. */
  constructor(...elements) {
    this.elements = elements;
  }

  /** `work` gets an `ask` that is aborted by the next run, so a late answer is never shown. */
  async run(work, refused = (refusal) => fill(this.elements[0], explained(refusal))) {
    this.stop();
    const { signal } = (this.#running = new AbortController());
    this.#mark(true);
    try {
      await work((route, body) => ask(route, body, signal));
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      refused(error);
    } finally {
      if (!signal.aborted) this.#mark(false);
    }
  }

  stop() {
    this.#running?.abort();
    this.#mark(false);
  }

  #mark(busy) {
    this.busy = busy;
    for (const element of this.elements) element.setAttribute("aria-busy", busy);
  }
}
