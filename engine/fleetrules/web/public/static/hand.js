// A ship that is being placed: its kind, which way it is turned, and the cell that it is held by.

export class Hand {
  #topology;
  #way;
  #handle = 0;

  constructor(topology, kind) {
    this.#topology = topology;
    this.kind = kind;
    this.#way = Math.max(0, kind.orientations.map(String).indexOf(String(kind.shapes[0])));
  }

  get rows() {
    return this.kind.orientations[this.#way];
  }

  get #drawn() {
    return this.rows.flatMap((row, r) => Array.from(row).flatMap((mark, c) => (mark === "." ? [] : [[r, c]])));
  }

  turn() {
    this.#way = (this.#way + 1) % this.kind.orientations.length;
    this.#handle = Math.min(this.#handle, this.#drawn.length - 1);
  }

  /** Returns the ship that was lifted, if any. The next is held by its first cell. */
  letGo() {
    const { lifted } = this;
    [this.#handle, this.lifted] = [0];
    return lifted;
  }

  /** Takes a ship off the board by this cell, turned so that `isIt` holds there, if it can be. */
  lift(lifted, cell, isIt) {
    this.lifted = lifted;
    for (this.#way = 0; this.#way < this.kind.orientations.length; this.#way++) {
      for (this.#handle = 0; this.#handle < this.#drawn.length; this.#handle++) {
        const ship = this.at(cell, true);
        if (ship && isIt(ship)) return;
      }
    }
    [this.#way, this.#handle] = [0, 0];
  }

  /** The ship, if it were dropped on this cell. Unless `exactly`, one that overhangs is slid onto the board. */
  at([r, c], exactly = false) {
    const [drawn, names] = [this.#drawn, this.#topology.shape.cells];
    for (const handle of [drawn[this.#handle], ...(exactly ? [] : drawn)]) {
      const cells = this.#topology.laid(drawn, handle, r, c)?.map(([row, column]) => names[row][column]);
      if (cells)
        return {
          kind: this.kind.kind,
          cells,
          vital: cells.filter((_, at) => this.rows[drawn[at][0]][drawn[at][1]] === "H"),
        };
    }
    return null;
  }
}
