// Which cells a board has and which lie next to each other, by [row, column] from the top left.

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

const modulo = (number, size) => ((number % size) + size) % size;

/** The indexes met on going from `start` to the end, or round to just before it if `joined`. */
function onward(start, step, size, joined) {
  const indexes = Array.from({ length: size - 1 }, (_, gone) => start + (gone + 1) * step);
  return joined ? indexes.map((index) => modulo(index, size)) : indexes.filter((index) => index >= 0 && index < size);
}

/** On hexagons, the 2nd, 4th, … rows lie half a cell to the right. */
export const isShifted = (shape, r) => shape.cell_shape === "hex" && r % 2 === 1;

export const sameSize = (a, b) => a.width === b.width && a.height === b.height;

export function sameTopology(a, b) {
  const described = (shape) => JSON.stringify([shape.cell_shape, shape.wrap, new Topology(shape).exists]);
  return described(a) === described(b);
}

export class Topology {
  /** `shape` is the `board` of a ruleset's outline. */
  constructor(shape) {
    const holes = new Set(shape.holes);
    this.shape = shape;
    this.exists = shape.cells.map((row) => row.map((name) => !holes.has(name)));
    this.positions = new Map(shape.cells.flatMap((row, r) => row.map((name, c) => [name, [r, c]])));
    this.joinedAcross = shape.wrap === "across" || shape.wrap === "both";
    this.joinedDown = shape.wrap === "down" || shape.wrap === "both";
  }

  /** `[side, row, column]` for what lies beyond each side of a cell, which may be off the board. */
  beyondSides(r, c) {
    const { cell_shape: cellShape, width, height } = this.shape;
    return Object.entries(SIDES[cellShape])
      .map(([side, [down, across]]) => {
        const [row, column] = [r + down, c + across + (down && isShifted(this.shape, r) ? 1 : 0)];
        return [side, this.joinedDown ? modulo(row, height) : row, this.joinedAcross ? modulo(column, width) : column];
      })
      .filter(([, row, column]) => row !== r || column !== c);
  }

  /** Where a cell's middle is, in cells from the top left corner. */
  middle(r, c) {
    return [c + (isShifted(this.shape, r) ? 1 : 0.5), r + 0.5];
  }

  /** The cells of a drawing, whose cell `handle` is put on (r, c); null unless all exist. */
  laid(cells, handle, r, c) {
    const { cell_shape: cellShape, width, height } = this.shape;
    // On hexagons, columns that lean keep a shape's form on every row.
    const lean = (row) => (cellShape === "hex" ? Math.floor(row / 2) : 0);
    const [down, across] = [r - handle[0], c - lean(r) - (handle[1] - lean(handle[0]))];
    const moved = cells.map(([row, column]) => {
      const [newRow, newColumn] = [row + down, column - lean(row) + across + lean(row + down)];
      return [
        this.joinedDown ? modulo(newRow, height) : newRow,
        this.joinedAcross ? modulo(newColumn, width) : newColumn,
      ];
    });
    const fits =
      moved.every(([row, column]) => this.exists[row]?.[column]) && new Set(moved.map(String)).size === cells.length;
    return fits ? moved : null;
  }

  /** The next cell to the left (-1) or right (1), over holes and joins; or else the same cell. */
  alongRow(r, c, step) {
    return [r, onward(c, step, this.shape.width, this.joinedAcross).find((column) => this.exists[r][column]) ?? c];
  }

  /**
   * The same, up (-1) or down (1). So that every cell can be reached, it steps aside to the
   * nearest cell of the next row where the column ends, or where no column leads to that row.
   */
  alongColumn(r, c, step) {
    const rows = onward(r, step, this.shape.height, this.joinedDown).filter((row) => this.exists[row].includes(true));
    if (!rows.length) return [r, c];
    const columns = this.exists[rows[0]].flatMap((exists, column) => (exists ? column : []));
    const straightOn = rows.find((row) => this.exists[row][c]);
    if (straightOn !== undefined && columns.some((column) => this.exists[r][column])) return [straightOn, c];
    return [rows[0], columns.reduce((best, column) => (Math.abs(column - c) < Math.abs(best - c) ? column : best))];
  }
}
