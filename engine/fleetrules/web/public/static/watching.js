// When this tab may ask for a friend's move.
//
// A browser has only six connections to a server, for all of its tabs, and a request that waits for news
// holds one. So a game in a hidden tab does not wait. Of those in sight, the one that was used last waits,
// and the others ask now and then.

/** @type {BroadcastChannel | undefined} */
let otherTabs;
try {
  otherTabs = new BroadcastChannel("fleetrules.watching");
} catch {
  // Firefox refuses it if it blocks the site's storage. Each tab then acts as if it were alone.
}

class Watching {
  /** Whether this tab's game was the last to be used. */
  mayWait = false;
  #interruption = new AbortController();

  constructor() {
    otherTabs?.addEventListener("message", () => {
      this.mayWait = false;
      this.interrupt();
    });
    document.addEventListener("visibilitychange", () => this.interrupt());
  }

  /** It is aborted when there is next a reason to ask differently, or to stop. */
  get signal() {
    return this.#interruption.signal;
  }

  /** Makes this tab the one that waits, if its game is in sight. The others then look for news at once. */
  claim() {
    if (document.hidden) return;
    otherTabs?.postMessage("claim");
    if (this.mayWait) return;
    this.mayWait = true;
    this.interrupt();
  }

  interrupt() {
    this.#interruption.abort();
    this.#interruption = new AbortController();
  }
}

export const watching = new Watching();
