// A ship that is being placed: its kind, which way it is turned, and the cell that it is held by.

/**
 * @import { PlacedShip, Spot } from "../fleetrules.js"
 * @import { LabelledKind } from "./board.js"
 * @import { Cell, Topology } from "./topology.js"
 */

/**
 * A text that is the same for two ships just if they have the same cells, and the same vital ones.
 * @param {Spot} ship
 */
export const keyOf = ({ cells, vital = [] }) => JSON.stringify([cells.toSorted(), vital.toSorted()]);

export class Hand {
  /**
   * The ship as it lay, if it was taken off the board.
   * @type {PlacedShip | undefined}
   */
  lifted;
  #topology;
  // An index among the kind's orientations, and one among the cells of that.
  #way;
  #handle = 0;

  /**
   * @param {Topology} topology
   * @param {LabelledKind} kind
   */
  constructor(topology, kind) {
    this.#topology = topology;
    this.kind = kind;
    this.#way = Math.max(0, kind.orientations.map(String).indexOf(String(kind.shapes[0])));
  }

  /** Its drawing, as it is turned now. */
  get rows() {
    return this.kind.orientations[this.#way];
  }

  /** @returns {Cell[]} */
  get #drawn() {
    return this.rows.flatMap((row, r) => Array.from(row).flatMap((mark, c) => (mark === "." ? [] : [[r, c]])));
  }

  turn() {
    this.#way = (this.#way + 1) % this.kind.orientations.length;
    this.#handle = Math.min(this.#handle, this.#drawn.length - 1);
  }

  /** Forgets the ship that was lifted. The next is held by its first cell. */
  letGo() {
    this.#handle = 0;
    this.lifted = undefined;
  }

  /**
   * Takes a ship off the board by this cell, turned as it lay.
   * @param {PlacedShip} lifted
   * @param {Cell} cell
   */
  lift(lifted, cell) {
    this.lifted = lifted;
    for (this.#way = 0; this.#way < this.kind.orientations.length; this.#way++) {
      for (this.#handle = 0; this.#handle < this.#drawn.length; this.#handle++) {
        const ship = this.exactlyAt(cell);
        if (ship && keyOf(ship) === keyOf(lifted)) return;
      }
    }
    // The rules have changed the kind's shape since the ship was placed.
    this.#way = this.#handle = 0;
  }

  /**
   * The ship, if it were dropped on this cell. One that would overhang is slid onto the board.
   * @param {Cell} cell
   */
  at(cell) {
    return this.#drawn.reduce((ship, handle) => ship ?? this.#laid(handle, cell), this.exactlyAt(cell));
  }

  /**
   * The same, but null for one that would overhang.
   * @param {Cell} cell
   */
  exactlyAt(cell) {
    return this.#laid(this.#drawn[this.#handle], cell);
  }

  /**
   * @param {Cell} handle
   * @param {Cell} target
   * @returns {PlacedShip | null}
   */
  #laid(handle, target) {
    const drawn = this.#drawn;
    const cells = this.#topology.laid(drawn, handle, target)?.map((cell) => this.#topology.nameOf(cell));
    if (!cells) return null;
    const marks = drawn.map(([r, c]) => this.rows[r][c]);
    return { kind: this.kind.kind, cells, vital: cells.filter((_, at) => marks[at] === "H") };
  }
}
