// Places on the page that show only the answer to their latest question.

import { OWN_FILE, Refusal, ask } from "./api.js";
import { fill, h, note, prose, sentence } from "./dom.js";

/**
 * @import { CallOptions, Route } from "../fleetrules.js"
 * @import { Ask } from "./api.js"
 */

/** @typedef {(ask: Ask) => unknown} Work */

// An old answer stays for so long, dimmed, so that a quick new one does not flicker.
const OLD_MILLISECONDS = 400;

/**
 * A refusal as notes: one for each mistake that it lists, or else one with its message.
 * @param {Refusal} refusal
 */
export function explained(refusal) {
  const tone = ["undecided", "busy", "offline"].includes(refusal.error) ? "open" : "bad";
  const located = refusal.diagnostics.map(({ message, hint }) => (hint ? `${message}; ${hint}` : message));
  const lines = located.length ? located : [refusal.message.replaceAll(OWN_FILE, "your rule file")];
  return lines.map((line) => note(tone, prose(sentence(line))));
}

/**
 * An `ask` whose requests are called off by the signal.
 * @param {AbortSignal} signal
 */
function askUntil(signal) {
  // The request is handed on as it came, so it still suits the route.
  const askAny = /** @type {(name: Route, request: unknown, options: CallOptions) => Promise<unknown>} */ (ask);
  return /** @type {Ask} */ ((name, ...[request]) => askAny(name, request, { signal }));
}

/** Runs one piece of work at a time. Each run calls off the one before it. */
export class Latest {
  #running = new AbortController();

  /**
   * Returns whether this run is still the latest when it ends.
   * @param {Work} work Its `ask` rejects once the run is called off, so a late answer is never used.
   * @param {(refusal: Refusal) => unknown} refused
   */
  async run(work, refused = () => {}) {
    this.#running.abort();
    this.#running = new AbortController();
    const { signal } = this.#running;
    try {
      await work(askUntil(signal));
    } catch (error) {
      if (signal.aborted) return false;
      if (!(error instanceof Refusal)) throw error;
      refused(error);
    }
    return !signal.aborted;
  }

  stop() {
    this.#running.abort();
  }
}

/** Elements that the latest run fills, and that are marked as busy until it has. */
export class Live {
  #latest = new Latest();
  /** @type {number | undefined} */
  #timer;

  /** @param {HTMLElement[]} elements */
  constructor(...elements) {
    this.elements = elements;
  }

  /**
   * @param {Work} work It must fill the elements.
   * @param {(refusal: Refusal) => unknown} refused By default, a refusal is shown in the first element.
   */
  async run(work, refused = (refusal) => fill(this.elements[0], explained(refusal))) {
    this.#markBusy(true);
    // A timer that is running goes on, or run after run would keep an old answer on show.
    this.#timer ??= setTimeout(() => this.#showWorking(), this.elements[0].firstChild ? OLD_MILLISECONDS : 0);
    if (await this.#latest.run(work, refused)) this.#settle();
  }

  /** Calls off the run, and takes the answer away. */
  stop() {
    this.#latest.stop();
    this.#settle();
    for (const element of this.elements) fill(element);
  }

  #settle() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#markBusy(false);
  }

  #showWorking() {
    this.#timer = undefined;
    for (const element of this.elements) fill(element, h("p.working", {}, "Working…"));
  }

  /** @param {boolean} isBusy */
  #markBusy(isBusy) {
    for (const element of this.elements) element.setAttribute("aria-busy", String(isBusy));
  }
}
