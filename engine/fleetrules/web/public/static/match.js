// One side of a match: its requests, and waiting for its news.

import { Refusal, ask } from "./api.js";
import { unansweredMoves } from "./seats.js";
import { watching } from "./watching.js";

// Between the requests of a tab that may not wait, and after one that has failed.
const POLL_MILLISECONDS = 2000;

// The lists of a view that only grow, and of which an answer may hold just what is new.
const HISTORY = ["fired", "overheard", "received", "incoming", "log"];

const askAs = ({ id, token }, name, request, options) => ask(name, { ...request, id, token }, options);

/** The browser keeps a move until it is answered. The server makes it once, however often it comes. */
function sendMove(seat, move) {
  unansweredMoves.keep(seat, move);
  return askAs(seat, "make_move", move).finally(() => unansweredMoves.forget(seat));
}

/** Sends the move that was on its way when the page was closed or reloaded, if there was one. */
export async function resendMove(seat) {
  const move = unansweredMoves.recall(seat);
  // If it is refused, the side that is read next shows how things stand.
  if (move) await sendMove(seat, move).catch((error) => error instanceof Refusal || Promise.reject(error));
}

/** Resolves once the signal is aborted, or after a time if one is given. */
function until(signal, milliseconds) {
  return new Promise((resume) => {
    if (signal.aborted) resume();
    signal.addEventListener("abort", resume);
    if (milliseconds) setTimeout(resume, milliseconds);
  });
}

/** A seat's `side` of a match, and the `outline` of its rules. Every request may reject with a Refusal. */
export class Match {
  // Those whom `follow` tells of news. There are none before that, or after `leave`.
  #listener;
  #books = new Map();

  /** The seat `isShared` if other people play at this screen too. */
  static async open(seat, isShared) {
    const [outline, side] = await Promise.all([askAs(seat, "match_rules"), askAs(seat, "read_match")]);
    return Object.assign(new Match(), { seat, isShared, outline, side });
  }

  /** Calls `changed()` for each new `side`, and `failed(refusal)` if no news can be had. */
  follow(changed, failed) {
    this.#listener = { changed, failed };
    watching.claim();
    this.#keepAsking();
  }

  leave() {
    this.#listener = undefined;
    watching.interrupt();
  }

  async place(board) {
    // The game may have begun with this very fleet, if the first answer was lost.
    await this.#change("place_fleet", { board }).catch((error) =>
      error.error === "conflict" ? this.#change("read_match") : Promise.reject(error),
    );
  }

  async fire(move) {
    const after = this.side.moves;
    try {
      await this.#take(await sendMove(this.seat, { move, after, only_new: true }));
    } catch (error) {
      if (error.error !== "conflict") throw error;
      await this.#change("read_match");
      if (this.side.moves !== after) error.message = "the game has gone on meanwhile; choose again";
      throw error;
    }
    if (this.#listener) watching.claim();
  }

  resign() {
    return this.#change("resign");
  }

  cancel() {
    return this.#change("cancel_match");
  }

  hint() {
    return askAs(this.seat, "match_hint");
  }

  preview(move) {
    return askAs(this.seat, "match_preview", { move });
  }

  /** The whole rulebook, or only its `changes` from the usual game. */
  async rulebook(changes = false) {
    if (!this.#books.has(changes)) this.#books.set(changes, await askAs(this.seat, "match_rulebook", { changes }));
    return this.#books.get(changes);
  }

  async #change(name, request) {
    await this.#take(await askAs(this.seat, name, request));
  }

  async #keepAsking() {
    while (this.#listener && this.side.state !== "over") {
      const [{ signal, mayWait }, since] = [watching, this.side.step];
      if (document.hidden) {
        await until(signal);
        if (this.#listener) watching.claim();
        continue;
      }
      try {
        const query = { since, only_new: true, wait: mayWait ? undefined : 0 };
        const side = await askAs(this.seat, "read_match", query, { signal });
        if (side.step !== since) await this.#take(side, since);
        if (mayWait) continue;
      } catch (error) {
        if (signal.aborted) continue;
        if (!(error instanceof Refusal)) throw error;
        this.#listener?.failed(error);
      }
      await until(signal, POLL_MILLISECONDS);
    }
  }

  /** An answer that a later one has overtaken is dropped. One from before `since` tells of a restored backup. */
  async #take(side, since = 0) {
    if (since <= side.step && side.step < this.side.step) return;
    if ("after" in side) {
      // A move's answer and a wait can bring the same news, or news that overlaps.
      if (side.step === this.side.step) return;
      if (side.after !== this.side.moves) return this.#change("read_match");
      for (const list of HISTORY) side.view[list] = [...this.side.view[list], ...side.view[list]];
    }
    this.side = side;
    this.#listener?.changed();
  }
}
