// One side of a match: its requests, and waiting for its news.

import { ask } from "./api.js";

export class Match {
  /** `changed()` is called when there is a new `side`. */
  constructor(seat, changed) {
    Object.assign(this, { seat, changed });
  }

  async open() {
    this.outline = await this.#ask("/rules");
    this.#take(await this.#ask(""));
    this.#follow();
  }

  async fire(move) {
    try {
      this.#take(await this.#ask("/moves", { move, after: this.side.moves }));
    } catch (error) {
      if (error.kind !== "conflict") throw error;
      this.#take(await this.#ask(""));
      throw Object.assign(error, { message: "the game has gone on meanwhile; choose again" });
    }
  }

  preview(move) {
    return this.#ask(`/preview?move=${encodeURIComponent(move)}`);
  }

  hint() {
    return this.#ask("/hint");
  }

  rulebook() {
    return this.#ask("/rulebook");
  }

  async #follow() {
    while (this.side.state !== "over") this.#take(await this.#ask(`?since=${this.side.step}`));
  }

  #ask(path, body) {
    return ask(`matches/${this.seat.id}${path}`, body, { token: this.seat.token });
  }

  #take(side) {
    if (side.step < this.side?.step) return;
    this.side = side;
    this.changed();
  }
}
