// One side of a match. The server keeps the game; the browser keeps the seat, and the story so far.

import { Refusal, ask, pause, reworded } from "./api.js";
import { browser } from "./store.js";
import { toldOn } from "./story.js";

const RETRY_MILLISECONDS = 2000;
const BOT_GAMES_KEPT = 5;
const key = ({ id, player }) => `seats.${id}.${player}`;

/** The latest first. */
export const seats = () => browser.all("seats.").sort((a, b) => b.begun - a.begun);

export const forget = (seat) => browser.forget(key(seat));

function seated(seat) {
  for (const old of seats()
    .filter(({ bot }) => bot)
    .slice(BOT_GAMES_KEPT - 1))
    forget(old);
  const whole = { ...seat, begun: Date.now(), story: { lines: [], scanned: [] } };
  browser.keep(key(whole), whole);
  return whole;
}

export const begin = async (ask, source, bot) => seated(await ask("matches", { source, bot }));

/** An invitation works once, so its link leads back to the seat that it gave. */
export async function join(ask, id, invite = "") {
  const joining = () => ask(`matches/${encodeURIComponent(id)}/join`, { invite });
  const damaged = "this invitation has been used, or is damaged or too old; ask for a new one";
  return browser.recall(key({ id, player: 1 })) ?? seated(await joining().catch(reworded("not_found", damaged)));
}

export class Match {
  /** The moves that are on their way, or wait for the one that is. */
  queue = [];
  /** Why the last request was refused, if it was. */
  refusal;
  #left = new AbortController();

  /** `changed()` is called when there is anything new to show. */
  constructor(seat, changed) {
    Object.assign(this, { seat, changed });
  }

  async open() {
    this.outline = await this.#ask("/rules");
    this.#take(await this.#ask(""));
    if (!this.side.bot) this.#follow();
  }

  leave() {
    this.#left.abort();
  }

  /** Without a board, the fleet is random. */
  place(board) {
    return this.#tried(async () => this.#take(await this.#ask("/fleet", { board }, "PUT")));
  }

  hint() {
    return this.#tried(() => this.#ask("/hint"));
  }

  preview(move) {
    return this.#ask(`/preview?move=${encodeURIComponent(move)}`).catch(() => ({ struck: [], scanned: [] }));
  }

  async fire(move) {
    // A double click is one shot.
    if (this.queue.includes(move) || this.queue.push(move) > 1) return this.changed();
    this.refusal = undefined;
    while (this.queue.length) {
      this.changed();
      await this.#tried(() => this.#send(this.queue[0]), this.refusal);
      this.queue.shift();
      if (this.side.state === "over") this.queue.length = 0;
    }
    this.changed();
  }

  async #send(move) {
    const scanned = this.outline.shots.weapons.some(({ name, scan }) => scan && move.startsWith(`${name}@`))
      ? (await this.preview(move)).scanned
      : [];
    try {
      const side = await this.#ask("/moves", { move, after: this.side.moves });
      this.seat.story.scanned.push(...scanned);
      this.#take(side);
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
      try {
        const side = await this.#ask(`?since=${this.side.step}`);
        if (side.step <= this.side.step) continue;
        this.refusal = undefined;
        this.#take(side);
      } catch (error) {
        if (error.kind === "not_found") return this.#tried(() => Promise.reject(error));
        await pause(RETRY_MILLISECONDS);
      }
    }
  }

  #ask(path, body, method) {
    const options = { token: this.seat.token, method, signal: this.#left.signal };
    return ask(`matches/${this.seat.id}${path}`, body, options).catch(
      reworded("not_found", "the server no longer has this game"),
    );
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
    browser.keep(key(this.seat), this.seat);
    this.changed();
  }
}
