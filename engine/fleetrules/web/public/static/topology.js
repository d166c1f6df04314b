// Which cells a board has and which lie next to each other. This serves to draw and to move about: it judges nothing.

/** @import { Board } from "../fleetrules.js" */

/** @typedef {[row: number, column: number]} Cell A cell's position, counted from the top left. */

/**
 * What it takes to draw a board. The `board` of a ruleset's outline has it all.
 * @typedef {Pick<Board, "width" | "height" | "cell_shape" | "wrap" | "holes" | "land" | "columns" | "rows" | "cells">} BoardShape
 */

// Steps in rows and columns, from a row that is not shifted.
const SIDES = {
  square: { left: [0, -1], right: [0, 1], up: [-1, 0], down: [1, 0] },
  hex: {
    left: [0, -1],
    right: [0, 1],
    "up-left": [-1, -1],
    "up-right": [-1, 0],
    "down-left": [1, -1],
    "down-right": [1, 0],
  },
};

/** @type {(number: number, size: number) => number} */
const modulo = (number, size) => ((number % size) + size) % size;

/**
 * The indexes met on going from `start` to the end, or round to just before it if `isJoined`.
 * @type {(start: number, step: number, size: number, isJoined: boolean) => number[]}
 */
function onward(start, step, size, isJoined) {
  const indexes = Array.from({ length: size - 1 }, (_, gone) => start + (gone + 1) * step);
  return isJoined ? indexes.map((index) => modulo(index, size)) : indexes.filter((index) => index >= 0 && index < size);
}

/**
 * On hexagons, the 2nd, 4th, … rows lie half a cell to the right.
 * @type {(shape: BoardShape, r: number) => boolean}
 */
export const isShifted = (shape, r) => shape.cell_shape === "hex" && r % 2 === 1;

/** @type {(a: Cell, b: Cell) => boolean} */
export const sameCell = (a, b) => a[0] === b[0] && a[1] === b[1];

/** @type {(a: BoardShape, b: BoardShape) => boolean} */
export const sameSize = (a, b) => a.width === b.width && a.height === b.height;

/** @param {BoardShape} shape */
const described = (shape) => JSON.stringify([shape.cell_shape, shape.wrap, new Topology(shape).exists]);

/** @type {(a: BoardShape, b: BoardShape) => boolean} */
export const sameTopology = (a, b) => described(a) === described(b);

export class Topology {
  /**
   * The cells by their names.
   * @type {Map<string, Cell>}
   */
  positions;

  /** @param {BoardShape} shape */
  constructor(shape) {
    const holes = new Set(shape.holes);
    this.shape = shape;
    this.exists = shape.cells.map((row) => row.map((name) => !holes.has(name)));
    this.positions = new Map(shape.cells.flatMap((row, r) => row.map((name, c) => [name, [r, c]])));
    this.joinedAcross = shape.wrap === "across" || shape.wrap === "both";
    this.joinedDown = shape.wrap === "down" || shape.wrap === "both";
  }

  /**
   * Whether a cell is on the board, and no hole.
   * @param {Cell} cell
   */
  has([r, c]) {
    return this.exists[r]?.[c] === true;
  }

  /** @param {Cell} cell */
  nameOf([r, c]) {
    return this.shape.cells[r][c];
  }

  /** @param {string} name */
  cellNamed(name) {
    const cell = this.positions.get(name);
    if (!cell) throw new RangeError(`the board has no cell ${name}`);
    return cell;
  }

  /**
   * What lies beyond each side of a cell, which may be off the board.
   * @param {Cell} cell
   */
  beyondSides(cell) {
    const [r, c] = cell;
    const sides = Object.entries(SIDES[this.shape.cell_shape]).map(([side, [down, across]]) => {
      const shift = down !== 0 && isShifted(this.shape, r) ? 1 : 0;
      return { side, neighbour: this.#wrapped(r + down, c + across + shift) };
    });
    return sides.filter(({ neighbour }) => !sameCell(neighbour, cell));
  }

  /**
   * Where a cell's middle is, in cells from the top left corner.
   * @param {Cell} cell
   */
  middle([r, c]) {
    return { x: c + (isShifted(this.shape, r) ? 1 : 0.5), y: r + 0.5 };
  }

  /**
   * The cells of a drawing, when its cell `handle` is put on `target`; null unless all are on the board.
   * @param {Cell[]} cells
   * @param {Cell} handle
   * @param {Cell} target
   */
  laid(cells, handle, target) {
    // On hexagons, columns that lean keep a shape's form on every row.
    const lean = (/** @type {number} */ row) => (this.shape.cell_shape === "hex" ? Math.floor(row / 2) : 0);
    const down = target[0] - handle[0];
    const across = target[1] - lean(target[0]) - (handle[1] - lean(handle[0]));
    const moved = cells.map(([r, c]) => this.#wrapped(r + down, c - lean(r) + across + lean(r + down)));
    const fits = moved.every((cell) => this.has(cell)) && new Set(moved.map(String)).size === cells.length;
    return fits ? moved : null;
  }

  /**
   * The next cell to the left (-1) or right (1), over holes and joins; or else the same cell.
   * @param {Cell} cell
   * @param {number} step
   * @returns {Cell}
   */
  alongRow([r, c], step) {
    return [r, onward(c, step, this.shape.width, this.joinedAcross).find((column) => this.exists[r][column]) ?? c];
  }

  /**
   * The same, up (-1) or down (1). So that every cell can be reached, it steps aside to the
   * nearest cell of the next row where the column ends, or where no column leads to that row.
   * @param {Cell} cell
   * @param {number} step
   * @returns {Cell}
   */
  alongColumn([r, c], step) {
    const rows = onward(r, step, this.shape.height, this.joinedDown).filter((row) => this.exists[row].includes(true));
    if (!rows.length) return [r, c];
    const columns = this.exists[rows[0]].flatMap((exists, column) => (exists ? column : []));
    const straightOn = rows.find((row) => this.exists[row][c]);
    if (straightOn !== undefined && columns.some((column) => this.exists[r][column])) return [straightOn, c];
    return [rows[0], columns.reduce((best, column) => (Math.abs(column - c) < Math.abs(best - c) ? column : best))];
  }

  /**
   * A position that has run over a joined side comes back in at the other.
   * @param {number} r
   * @param {number} c
   * @returns {Cell}
   */
  #wrapped(r, c) {
    return [this.joinedDown ? modulo(r, this.shape.height) : r, this.joinedAcross ? modulo(c, this.shape.width) : c];
  }
}
