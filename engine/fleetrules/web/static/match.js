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

/** Refuses rules whose games this page cannot show. `otherwise` tells what the player can do instead. */
function insistOnShowable({ name, shots, fleets_differ }, otherwise) {
  const features = [
    shots.players > 2 && `${shots.players} players`,
    shots.abilities.length > 0 && "abilities",
    shots.dice && "dice",
    fleets_differ && "fleets that differ",
  ].filter(Boolean);
  if (!features.length) return;
  const listed = new Intl.ListFormat("en-GB").format(features);
  const message = `this page cannot show a game with ${listed}, as \`${name}\` has. ${otherwise}`;
  throw new Refusal({ error: "request", message });
}

export async function begin(ask, { source, outline }, bot) {
  insistOnShowable(outline, "Download the rules, and play them in a terminal with `fleetrules play`.");
  return seated(await ask("matches", { source, bot }));
}

/** What tells this browser from other guests, so that it gets its seat again if an answer is lost. */
function secret() {
  if (!browser.recall("secret")) browser.keep("secret", crypto.getRandomValues(new Uint8Array(SECRET_BYTES)).join("."));
  return browser.recall("secret");
}

/** An invitation works for one guest, so its link leads back to the seat that it gave. */
export async function join(ask, id, invite = "") {
  const held = browser.recall(key({ id, player: 1 }));
  if (held) return held;
  const damaged = "this invitation has been used, is damaged, or has expired; ask for a new one";
  const send = (path) =>
    ask(`matches/${encodeURIComponent(id)}/${path}`, { invite, secret: secret() }).catch(
      reworded("not_found", damaged),
    );
  insistOnShowable(await send("invitation"), "Your invitation has not been used, so another program can take it up.");
  return seated(await send("join"));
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
    if (this.side.bot) return void this.#tried(() => this.#awaitBot());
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
    return this.#tried(async () => {
      this.#take(await placing());
      await this.#awaitBot();
    });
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
      if (side.bot) await this.#awaitBot();
      else watching.claim();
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

  /** A bot has usually replied within the answer to a move, but a long turn may outlast that. */
  async #awaitBot() {
    while (this.side.bot && this.side.state === "playing" && this.side.view.turn !== this.side.player)
      this.#take(await this.#ask(`?since=${this.side.step}`));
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
