// One side of a match. The server keeps the game; the browser keeps the seat, and the story so far.

import { Refusal, ask, reworded } from "./api.js";
import { browser } from "./store.js";
import { toldOn } from "./story.js";
import { watching } from "./watching.js";

// Between the requests of a tab that may not wait, and after one that has failed.
const POLL_MILLISECONDS = 2000;
const SECRET_BYTES = 16;
const GONE = "the server does not have this game; it may have expired, or be in another data file";
const key = ({ id, player }) => `seats.${id}.${player}`;

/** The latest first. */
export const seats = () => browser.all("seats.").sort((a, b) => b.begun - a.begun);

export const keep = (seat) => browser.keep(key(seat), seat);

/** Only the player may ask for this: a token is never given again. */
export const forget = (seat) => browser.forget(key(seat));

function seated(seat) {
  const whole = { ...seat, begun: Date.now(), story: { lines: [], scanned: [] } };
  keep(whole);
  return whole;
}

export const begin = async (ask, source, bot) => seated(await ask("matches", { source, bot }));

/** What tells this browser from other guests, so that it gets its seat again if an answer is lost. */
function secret() {
  if (!browser.recall("secret")) browser.keep("secret", crypto.getRandomValues(new Uint8Array(SECRET_BYTES)).join("."));
  return browser.recall("secret");
}

/** An invitation works for one guest, so its link leads back to the seat that it gave. */
export async function join(ask, id, invite = "") {
  const joining = () => ask(`matches/${encodeURIComponent(id)}/join`, { invite, secret: secret() });
  const damaged = "this invitation has been used, is damaged, or has expired; ask for a new one";
  return browser.recall(key({ id, player: 1 })) ?? seated(await joining().catch(reworded("not_found", damaged)));
}

/** Resolves once the signal is aborted, or after a time if one is given. */
function until(signal, milliseconds) {
  return new Promise((resume) => {
    if (signal.aborted) resume();
    signal.onabort = resume;
    if (milliseconds) setTimeout(resume, milliseconds);
  });
}

export class Match {
  /** The moves that are on their way, or wait for the one that is. */
  queue = [];
  /** Why the last request was refused, if it was. */
  refusal;
  #left = new AbortController();
  // The last move of the queue, as `fire` returned it.
  #lastMove = Promise.resolve();

  /** `changed()` is called when there is anything new to show. */
  constructor(seat, changed) {
    Object.assign(this, { seat, changed });
  }

  async open() {
    this.outline = await this.#ask("/rules");
    this.#take(await this.#ask(""));
    if (this.side.bot) return;
    watching.claim();
    this.#follow();
  }

  leave() {
    this.#left.abort();
    watching.interrupt();
  }

  /** Without a board, the fleet is random. */
  place(board) {
    // The game may have begun with this very fleet, if the first answer was lost.
    const orAsItStands = (error) => (error.kind === "conflict" ? this.#ask("") : Promise.reject(error));
    const placing = () => this.#ask("/fleet", { board }, { method: "PUT" }).catch(orAsItStands);
    return this.#tried(async () => this.#take(await placing()));
  }

  hint() {
    return this.#tried(() => this.#ask("/hint"));
  }

  preview(move) {
    return this.#ask(`/preview?move=${encodeURIComponent(move)}`).catch(() => ({ struck: [], scanned: [] }));
  }

  /** Sends a move after those that are in the queue. Returns whether it was made. */
  fire(move) {
    if (!this.queue.length) this.refusal = undefined;
    this.queue.push(move);
    this.changed();
    return (this.#lastMove = this.#lastMove.then(async () => {
      const isMade = this.side.state !== "over" && (await this.#tried(() => this.#send(move), this.refusal));
      this.queue.shift();
      this.changed();
      return Boolean(isMade);
    }));
  }

  async #send(move) {
    const scanned = this.outline.shots.weapons.some(({ name, scan }) => scan && move.startsWith(`${name}@`))
      ? (await this.preview(move)).scanned
      : [];
    try {
      const side = await this.#ask("/moves", { move, after: this.side.moves });
      this.seat.story.scanned.push(...scanned);
      this.#take(side);
      if (!side.bot) watching.claim();
      return true;
    } catch (error) {
      if (error.kind !== "conflict") throw error;
      const moves = this.side.moves;
      this.#take(await this.#ask(""));
      throw this.side.moves === moves
        ? error
        : Object.assign(error, { message: "the game has gone on meanwhile; choose again" });
    }
  }

  async #follow() {
    while (this.side.state !== "over" && !this.#left.signal.aborted) {
      const { signal } = watching;
      if (!watching.isInSight) {
        await until(signal);
        watching.claim();
        continue;
      }
      try {
        const side = await this.#ask(watching.mayWait ? `?since=${this.side.step}` : "", undefined, { signal });
        if (side.step > this.side.step) {
          this.refusal = undefined;
          this.#take(side);
        }
        if (watching.mayWait) continue;
      } catch (error) {
        if (error.kind === "not_found") return this.#tried(() => Promise.reject(error));
      }
      await until(signal, POLL_MILLISECONDS);
    }
  }

  #ask(path, body, { method, signal = this.#left.signal } = {}) {
    const options = { token: this.seat.token, method, signal };
    return ask(`matches/${this.seat.id}${path}`, body, options).catch(reworded("not_found", GONE));
  }

  async #tried(work, earlier) {
    this.refusal = earlier;
    try {
      return await work();
    } catch (error) {
      if (this.#left.signal.aborted) return undefined;
      if (!(error instanceof Refusal)) throw error;
      this.refusal = error;
      return void this.changed();
    }
  }

  #take(side) {
    if (side.step < this.side?.step) return;
    // Another tab on this seat may have followed more of the game.
    const kept = browser.recall(key(this.seat));
    const isAhead = kept?.moves > this.seat.moves && kept.moves <= side.moves;
    const story = toldOn((isAhead ? kept : this.seat).story, (this.side = side), this.outline);
    Object.assign(this.seat, { story, bot: side.bot, ruleset: side.ruleset, state: side.state, moves: side.moves });
    // A seat that another tab has forgotten stays so.
    if (kept) keep(this.seat);
    this.changed();
  }
}
