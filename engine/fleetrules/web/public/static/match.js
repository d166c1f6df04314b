// One side of a match: its requests, and waiting for its news.

import { Refusal, ask, isRefusal } from "./api.js";
import { unansweredMoves } from "./seats.js";
import { watching } from "./watching.js";

/** @import { Charts, Outline, Rulebook, Side, View } from "../fleetrules.js" */
/** @import { KeptSeat } from "./seats.js" */

/**
 * A side of a game that has begun.
 * @typedef {Side & {view: View, charts: Charts}} PlayedSide
 */

// Between the requests of a tab that may not wait, and after one that has failed.
const POLL_MILLISECONDS = 2000;

/**
 * @param {Side} side
 * @returns {side is PlayedSide}
 */
export const hasBegun = (side) => side.view !== null && side.charts !== null;

/**
 * A whole view, from an earlier one and one whose growing lists hold only what is new.
 * @type {(earlier: View, news: View) => View}
 */
const extended = (earlier, news) => ({
  ...news,
  fired: [...earlier.fired, ...news.fired],
  overheard: [...earlier.overheard, ...news.overheard],
  received: [...earlier.received, ...news.received],
  incoming: [...earlier.incoming, ...news.incoming],
  log: [...earlier.log, ...news.log],
});

/**
 * The fields by which a request says whose it is.
 * @param {KeptSeat} seat
 */
const from = ({ id, token }) => ({ id, token });

/**
 * The browser keeps a move until it is answered. The engine makes it once, however often it comes.
 * @param {KeptSeat} seat
 * @param {{move: string, after: number}} move
 */
function sendMove(seat, move) {
  unansweredMoves.keep(seat, move);
  return ask("make_move", { ...from(seat), ...move, only_new: true }).finally(() => unansweredMoves.forget(seat));
}

/**
 * Sends the move that was on its way when the page was closed or reloaded, if there was one.
 * @param {KeptSeat} seat
 */
export async function resendMove(seat) {
  const move = unansweredMoves.recall(seat);
  try {
    if (move) await sendMove(seat, move);
  } catch (error) {
    // If it is refused, the side that is read next shows how things stand.
    if (!(error instanceof Refusal)) throw error;
  }
}

/**
 * Resolves once the signal is aborted, or after a time if one is given.
 * @type {(signal: AbortSignal, milliseconds?: number) => Promise<void>}
 */
function until(signal, milliseconds) {
  const end = milliseconds ? AbortSignal.any([signal, AbortSignal.timeout(milliseconds)]) : signal;
  return new Promise((resume) => (end.aborted ? resume() : end.addEventListener("abort", () => resume())));
}

/** A seat's `side` of a match, and the `outline` of its rules. Every request may reject with a Refusal. */
export class Match {
  /** @type {{changed: () => void, failed: (refusal: Refusal) => void} | undefined} From `follow` until `leave`. */
  #listener;
  /** @type {Map<boolean, Rulebook>} */
  #books = new Map();

  /**
   * @param {KeptSeat} seat
   * @param {boolean} isShared Whether other people play at this screen too.
   * @param {Outline} outline
   * @param {Side} side
   */
  constructor(seat, isShared, outline, side) {
    this.seat = seat;
    this.isShared = isShared;
    this.outline = outline;
    this.side = side;
  }

  /** @type {(seat: KeptSeat, isShared: boolean) => Promise<Match>} */
  static async open(seat, isShared) {
    const [outline, side] = await Promise.all([ask("match_rules", from(seat)), ask("read_match", from(seat))]);
    return new Match(seat, isShared, outline, side);
  }

  /**
   * Calls `changed()` for each new `side`, and `failed(refusal)` if no news can be had.
   * @type {(changed: () => void, failed: (refusal: Refusal) => void) => void}
   */
  follow(changed, failed) {
    this.#listener = { changed, failed };
    watching.claim();
    this.#keepAsking();
  }

  leave() {
    this.#listener = undefined;
    watching.interrupt();
  }

  /** @param {object} board */
  async place(board) {
    try {
      await this.#take(await ask("place_fleet", { ...from(this.seat), board }));
    } catch (error) {
      if (!isRefusal(error, "conflict")) throw error;
      // The game may have begun with this very fleet, if the first answer was lost.
      await this.#reread();
    }
  }

  /**
   * Makes a move. The listener has heard of the new side by the time that this resolves.
   * @param {string} move
   */
  async fire(move) {
    const after = this.side.moves;
    try {
      await this.#take(await sendMove(this.seat, { move, after }));
    } catch (error) {
      if (!isRefusal(error, "conflict")) throw error;
      await this.#reread();
      if (this.side.moves !== after) error.message = "the game has gone on meanwhile; choose again";
      throw error;
    }
    if (this.#listener) watching.claim();
  }

  async resign() {
    await this.#take(await ask("resign", from(this.seat)));
  }

  async cancel() {
    await this.#take(await ask("cancel_match", from(this.seat)));
  }

  hint() {
    return ask("match_hint", from(this.seat));
  }

  /** @param {string} move */
  preview(move) {
    return ask("match_preview", { ...from(this.seat), move });
  }

  /** The whole rulebook, or only its `changes` from the usual game. */
  async rulebook(changes = false) {
    const book = this.#books.get(changes) ?? (await ask("match_rulebook", { ...from(this.seat), changes }));
    this.#books.set(changes, book);
    return book;
  }

  /** @returns {Promise<void>} */
  async #reread() {
    await this.#take(await ask("read_match", from(this.seat)));
  }

  async #keepAsking() {
    while (this.#listener && this.side.state !== "over") {
      const { signal, mayWait } = watching;
      const since = this.side.step;
      if (document.hidden) {
        await until(signal);
        if (this.#listener) watching.claim();
        continue;
      }
      try {
        const query = { since, only_new: true, wait: mayWait ? undefined : 0 };
        const side = await ask("read_match", { ...from(this.seat), ...query }, { signal });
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

  /**
   * An answer that a later one has overtaken is dropped. One from before `since` tells of a restored backup.
   * @param {Side} side
   */
  async #take(side, since = 0) {
    if (since <= side.step && side.step < this.side.step) return;
    if ("after" in side) {
      // A move's answer and a wait can bring the same news, or news that overlaps.
      if (side.step === this.side.step) return;
      if (side.after !== this.side.moves || !this.side.view || !side.view) return this.#reread();
      side.view = extended(this.side.view, side.view);
    }
    this.side = side;
    this.#listener?.changed();
  }
}
