// A board on the page, to look at. pointing.js lets a person act on one.

import { h } from "./dom.js";
import { kindLabels } from "./labels.js";
import { Topology, isShifted, sameCell } from "./topology.js";

/**
 * @import { Kind, Layout, Outline, PlacedShip } from "../fleetrules.js"
 * @import { BoardShape, Cell } from "./topology.js"
 */

/**
 * A kind of ship with a `label` of its own. That is also its `letter`, which its ships always show, if it has a mark
 * or if its shape does not tell it from another. Otherwise the letter is "".
 * @typedef {Kind & { label: string, letter: string }} LabelledKind
 */

/** @typedef {{ ship: PlacedShip, kind?: LabelledKind, vital?: boolean }} Hull The part of a ship on one cell. */

/**
 * How a cell is painted.
 * @typedef {object} Look
 * @property {string[]} [classes]
 * @property {string} [meaning] What the cell holds, in words.
 * @property {string} [text]
 * @property {string} [corner] A small text in its corner.
 * @property {object | string | number | boolean} [ship] Cells with the same one are drawn as one hull where they meet.
 *   If it is an object, they are also tied together where they do not.
 * @property {LabelledKind} [kind] That ship's kind.
 * @property {boolean} [vital]
 */

// The most columns of a board that shares a row with something else.
const NARROW = 16;
// A tie ends so many cells short of a cell's middle, to leave its mark clear.
const TIE_GAP = 0.36;
export const VITAL = "◆";

/**
 * The key to the dashed lines along joined sides.
 * @param {Topology} topology
 */
function joinKey({ joinedAcross, joinedDown }) {
  const across = joinedAcross && h("span.across", {}, "Left joins right");
  const down = joinedDown && h("span.down", {}, "Top joins bottom");
  return (across || down) && h("div.joins", {}, across, down);
}

/**
 * The line from one cell to another, as an SVG path, and its length. Cells that share a side need none.
 * @param {Topology} topology
 * @param {Cell} from
 * @param {Cell} to
 */
function tie(topology, from, to) {
  if (topology.beyondSides(from).some(({ neighbour }) => sameCell(neighbour, to))) return { to, length: 0, path: "" };
  const [start, end] = [topology.middle(from), topology.middle(to)];
  const length = Math.hypot(end.x - start.x, end.y - start.y);
  const [gapX, gapY] = [((end.x - start.x) * TIE_GAP) / length, ((end.y - start.y) * TIE_GAP) / length];
  return { to, length, path: `M${start.x + gapX},${start.y + gapY}L${end.x - gapX},${end.y - gapY}` };
}

/**
 * The shortest lines that make one piece of a ship, as an SVG path. They are found by Prim's algorithm.
 * @param {Topology} topology
 * @param {Cell[]} cells
 */
function ties(topology, [first, ...others]) {
  let path = "";
  // For each cell that is still loose, its shortest tie to those that are not.
  let loose = others.map((cell) => tie(topology, first, cell));
  while (loose.length) {
    const next = loose.reduce(shorter);
    path += next.path;
    loose = loose.filter((each) => each !== next).map((each) => shorter(each, tie(topology, next.to, each.to)));
  }
  return path;
}

/** @type {<Line extends { length: number }>(a: Line, b: Line) => Line} */
const shorter = (a, b) => (b.length < a.length ? b : a);

export class Board {
  /**
   * What each cell was last painted with, so that one which stays the same is left alone.
   * @type {Map<HTMLElement, string>}
   */
  #painted = new Map();
  #ties = h("path");
  #land;

  /**
   * @param {BoardShape} shape
   * @param {string} title
   */
  constructor(shape, title, { labels = true } = {}) {
    this.shape = shape;
    this.topology = new Topology(shape);
    this.#land = new Set(shape.land);
    // Each only keeps its room until it is painted.
    this.cells = shape.cells.map((row) => row.map(() => h("div.blank", { role: "cell" })));
    /** @type {(role: string, text: string) => HTMLElement | false} */
    const label = (role, text) => labels && h("div.label", { role }, text);
    const columnLabels = ["", ...shape.columns].map((text) => label("columnheader", text));
    const header = labels && h("div", { role: "row" }, columnLabels);
    const rows = this.cells.map((cells, r) =>
      h(isShifted(shape, r) ? "div.shifted" : "div", { role: "row" }, label("rowheader", shape.rows[r]), cells),
    );
    const over = h(
      "svg.ties",
      { viewBox: `0 0 ${shape.width} ${shape.height}`, preserveAspectRatio: "none", "aria-hidden": true },
      this.#ties,
    );
    this.grid = h(`div.board.${shape.cell_shape}`, { role: "table", "aria-label": title }, header, rows, over);
    this.grid.classList.toggle("labelled", labels);
    this.grid.classList.toggle("joined-across", this.topology.joinedAcross);
    this.grid.classList.toggle("joined-down", this.topology.joinedDown);
    const size = { "--columns": shape.width, "--rows": shape.height };
    this.element = h(
      shape.width > NARROW ? "div.frame.broad" : "div.frame",
      size,
      this.grid,
      labels && joinKey(this.topology),
    );
    /**
     * The cells that are no holes, by their elements.
     * @type {Map<EventTarget | null, Cell>}
     */
    this.cellsByElement = new Map();
    this.each((element, r, c) => this.topology.exists[r][c] && this.cellsByElement.set(element, [r, c]));
  }

  /**
   * Paints each cell. A hole is left unpainted, unless it is given a ship.
   * @param {(r: number, c: number, name: string) => Look} lookAt
   */
  paint(lookAt) {
    const looks = this.shape.cells.map((row, r) => row.map((name, c) => lookAt(r, c, name)));
    /** @type {Map<object, Cell[]>} */
    const ships = new Map();
    this.each((element, r, c) => {
      const { ship } = looks[r][c];
      if (!this.topology.exists[r][c] && !ship) return;
      if (typeof ship === "object") ships.set(ship, [...(ships.get(ship) ?? []), [r, c]]);
      const sides = ship ? this.topology.beyondSides([r, c]) : [];
      const joined = sides.filter(({ neighbour: [row, column] }) => looks[row]?.[column]?.ship === ship);
      const joinedSides = joined.map(({ side }) => side);
      this.#paintCell(element, [r, c], looks[r][c], joinedSides);
    });
    this.#ties.setAttribute("d", [...ships.values()].map((cells) => ties(this.topology, cells)).join(""));
    return this;
  }

  /**
   * Paints ships, and marks the cells that are at fault.
   * @param {(r: number, c: number) => Look | undefined} lookAt
   * @param {Set<string>} faults The names of cells.
   */
  show(lookAt, faults = new Set()) {
    return this.paint((r, c, name) => {
      const look = lookAt(r, c) ?? {};
      if (!faults.has(name)) return look;
      return { ...look, classes: ["fault"], text: "!", meaning: `${look.ship ? "ship" : "water"}, at fault` };
    });
  }

  /** @param {(element: HTMLElement, r: number, c: number) => unknown} visit */
  each(visit) {
    this.cells.forEach((row, r) => row.forEach((element, c) => visit(element, r, c)));
  }

  /** Puts the focus on the cell that had it last, on a board that can be acted on. */
  focus() {
    const elements = this.cells.flat();
    elements.find(({ tabIndex }) => tabIndex === 0)?.focus({ preventScroll: true });
  }

  /**
   * @param {HTMLElement} element
   * @param {Cell} cell
   * @param {Look} look
   * @param {string[]} joinedSides Those beyond which the same ship goes on.
   */
  #paintCell(element, cell, look, joinedSides) {
    const { classes = [], ship, kind, vital, corner } = look;
    const name = this.topology.nameOf(cell);
    const isLand = this.#land.has(name);
    const text = look.text ?? (vital ? VITAL : (kind?.letter ?? ""));
    const own = [
      isLand && "land",
      ship && "ship",
      ship && [...text].length > 1 && "crowded",
      !this.topology.has(cell) && "astray",
    ];
    const className = ["cell", ...own.filter(Boolean), ...joinedSides, ...classes].join(" ");
    const ground = isLand ? "land" : "water";
    const meaning = look.meaning ?? (ship ? "ship" : ground);
    const title = `${name}: ${meaning}${vital ? ", vital" : ""}${kind ? ` (${kind.name})` : ""}`;
    const whole = [className, text, corner, title].join("\n");
    if (this.#painted.get(element) === whole) return;
    this.#painted.set(element, whole);
    Object.assign(element, { className, title, textContent: text, ariaLabel: title });
    element.dataset.cell = name;
    if (corner) element.append(h("small", {}, corner));
  }
}

/**
 * The kinds of ship that some player has, by their identifiers.
 * @param {Outline} outline
 * @returns {Map<string, LabelledKind>}
 */
export function kindsOf({ fleet }) {
  const used = fleet.filter(({ counts }) => counts.some(({ max }) => max > 0));
  const shapesOf = (/** @type {Kind} */ kind) => kind.orientations.map(String);
  const looksLikeAnother = (/** @type {Kind} */ kind) =>
    used.some((other) => other !== kind && shapesOf(other).some((shape) => shapesOf(kind).includes(shape)));
  const labels = kindLabels(used);
  return new Map(
    used.map((kind) => {
      const label = labels.get(kind) ?? "";
      return [kind.kind, { ...kind, label, letter: kind.mark || looksLikeAnother(kind) ? label : "" }];
    }),
  );
}

/**
 * Returns what gives the part of a layout's ship on a cell, if there is one.
 * @param {Outline} outline That of the rules which made the layout.
 * @param {Pick<Layout, "ships"> | null} [layout]
 * @returns {(r: number, c: number) => Hull | undefined}
 */
export function hulls(outline, layout) {
  const kinds = kindsOf(outline);
  /** @type {Map<string, Hull>} */
  const named = new Map();
  for (const ship of layout?.ships ?? [])
    for (const name of ship.cells)
      named.set(name, { ship, kind: kinds.get(ship.kind), vital: ship.vital?.includes(name) });
  return (r, c) => named.get(outline.board.cells[r][c]);
}

/**
 * A layout, on the board of its own rules or `on` another of the same size.
 * @param {Outline} outline
 * @param {Pick<Layout, "ships"> | null} layout
 * @param {string} title
 * @param {{ on?: BoardShape, faults?: Set<string>, labels?: boolean }} options
 */
export function picture(outline, layout, title, { on = outline.board, faults, labels } = {}) {
  return new Board(on, title, { labels }).show(hulls(outline, layout), faults).element;
}
