// Places on the page that show only the answer to their latest question.

import { OWN_FILE, Refusal, ask } from "./api.js";
import { fill, h, note, prose, sentence } from "./dom.js";

// An old answer stays for so long, dimmed, so that a quick new one does not flicker.
const OLD_MILLISECONDS = 400;

export function explained(refusal) {
  const tone = ["undecided", "busy", "offline"].includes(refusal.error) ? "open" : "bad";
  const located = refusal.diagnostics.map(({ message, hint }) => (hint ? `${message}; ${hint}` : message));
  const lines = located.length ? located : [refusal.message.replaceAll(OWN_FILE, "your rules")];
  return lines.map((line) => note(tone, prose(sentence(line))));
}

export class Latest {
  #running;

  /** `work` gets an `ask` that is aborted by the next run, so a late answer is never used. */
  async run(work, refused = () => {}) {
    this.#running?.abort();
    const { signal } = (this.#running = new AbortController());
    try {
      await work((route, body, options) => ask(route, body, { ...options, signal }));
    } catch (error) {
      if (signal.aborted) return false;
      if (!(error instanceof Refusal)) throw error;
      refused(error);
    }
    return !signal.aborted;
  }

  stop() {
    this.#running?.abort();
  }
}

export class Live extends Latest {
  #timer;

  /** Each run must fill the elements. A refusal is shown in the first. */
  constructor(...elements) {
    super();
    this.elements = elements;
  }

  async run(work, refused = (refusal) => fill(this.elements[0], explained(refusal))) {
    this.#mark(true);
    // Run after run must not keep an old answer on show.
    this.#timer ??= setTimeout(() => this.#working(), this.elements[0].firstChild ? OLD_MILLISECONDS : 0);
    if (await super.run(work, refused)) this.#settle();
  }

  /** Calls off the run, and takes the answer away. */
  stop() {
    super.stop();
    this.#settle();
    for (const element of this.elements) fill(element);
  }

  #settle() {
    this.#timer = void clearTimeout(this.#timer);
    this.#mark(false);
  }

  #working() {
    this.#timer = undefined;
    for (const element of this.elements) fill(element, h("p.working", {}, "Working…"));
  }

  #mark(busy) {
    for (const element of this.elements) element.setAttribute("aria-busy", busy);
  }
}
