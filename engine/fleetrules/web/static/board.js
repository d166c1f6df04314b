// A board on the page, to look at or to act on.

import { h } from "./dom.js";
import { Topology, isShifted } from "./topology.js";

// The most columns of a board that shares a row with something else.
const NARROW = 16;
const ARROWS = {
  ArrowLeft: (topology, r, c) => topology.alongRow(r, c, -1),
  ArrowRight: (topology, r, c) => topology.alongRow(r, c, 1),
  ArrowUp: (topology, r, c) => topology.alongColumn(r, c, -1),
  ArrowDown: (topology, r, c) => topology.alongColumn(r, c, 1),
};

/** The key to the dashed lines along joined sides. */
function joinKey({ joinedAcross, joinedDown }) {
  const across = joinedAcross && h("span.across", {}, "Left joins right");
  const down = joinedDown && h("span.down", {}, "Top joins bottom");
  return (across || down) && h("div.joins", {}, across, down);
}

export class Board {
  /** `shape` is the `board` of a ruleset's outline. */
  constructor(shape, title, { labels = true } = {}) {
    this.shape = shape;
    this.topology = new Topology(shape);
    this.land = new Set(shape.land);
    // Each only keeps its room until it is painted.
    this.cells = shape.cells.map((row) => row.map(() => h("div.blank", { role: "cell" })));
    const label = (role, text) => labels && h("div.label", { role }, text);
    const header = labels && h("div", { role: "row" }, ["", ...shape.columns].map((text) => label("columnheader", text)));
    const rows = this.cells.map((cells, r) =>
      h(isShifted(shape, r) ? "div.shifted" : "div", { role: "row" }, label("rowheader", shape.rows[r]), cells),
    );
    this.grid = h(`div.board.${shape.cell_shape}`, { role: "table", "aria-label": title }, header, rows);
    this.grid.classList.toggle("labelled", labels);
    this.grid.classList.toggle("joined-across", this.topology.joinedAcross);
    this.grid.classList.toggle("joined-down", this.topology.joinedDown);
    this.element = h(shape.width > NARROW ? "div.frame.broad" : "div.frame", {}, this.grid, labels && joinKey(this.topology));
    this.element.style.setProperty("--columns", shape.width);
    this.element.style.setProperty("--rows", shape.height);
  }

  /**
   * `look(r, c, name)` gives a cell's `classes`, its `meaning` in words, and if need be its
   * `text`, its `ship` and that ship's `kind`. Neighbours with the same `ship` are drawn as one
   * hull. A hole is left unpainted, unless it is given a ship.
   */
  paint(look) {
    const looks = this.shape.cells.map((row, r) => row.map((name, c) => look(r, c, name)));
    this.each((cell, r, c) => {
      const { classes = [], meaning, ship, kind, text = kind?.mark ?? "" } = looks[r][c];
      const exists = this.topology.exists[r][c];
      if (!exists && !ship) return;
      const name = (cell.dataset.cell = this.shape.cells[r][c]);
      const joins = ship ? this.topology.beyondSides(r, c).filter(([, row, column]) => looks[row]?.[column]?.ship === ship) : [];
      const land = this.land.has(name);
      const names = ["cell", land && "land", ship && "ship", !exists && "astray", ...joins.map(([side]) => side), ...classes];
      cell.className = names.filter(Boolean).join(" ");
      cell.textContent = text;
      cell.title = `${name}: ${meaning ?? (ship ? "ship" : land ? "land" : "water")}${kind ? ` (${kind.name})` : ""}`;
      cell.setAttribute("aria-label", cell.title);
    });
    return this;
  }

  /** `hullAt(r, c)` gives a cell's `ship` and `kind`, if any. `faults` are names of cells. */
  show(hullAt, faults = new Set()) {
    return this.paint((r, c, name) => {
      const hull = hullAt(r, c) ?? {};
      if (!faults.has(name)) return hull;
      return { ...hull, classes: ["fault"], text: "!", meaning: `${hull.ship ? "ship" : "water"}, breaks a rule` };
    });
  }

  each(visit) {
    this.cells.forEach((row, r) => row.forEach((cell, c) => visit(cell, r, c)));
  }

  /** `press(r, c)` on a click, Space or Enter; `drag(r, c)` as a held mouse enters a cell. */
  listen(press, drag) {
    let current;
    let [dragging, pressedEarly] = [false, false];
    this.grid.setAttribute("role", "grid");
    this.each((cell, r, c) => {
      if (!this.topology.exists[r][c]) return;
      current ??= cell;
      cell.setAttribute("role", "gridcell");
      cell.tabIndex = cell === current ? 0 : -1;
      cell.onfocus = () => {
        current.tabIndex = -1;
        (current = cell).tabIndex = 0;
      };
      // A finger must be free to scroll, so only a mouse acts before it is lifted.
      cell.onpointerdown = (event) => {
        dragging = pressedEarly = Boolean(drag) && event.pointerType === "mouse" && event.button === 0;
        if (dragging) press(r, c);
      };
      cell.onpointerenter = (event) => {
        dragging &&= event.buttons === 1;
        if (dragging) drag(r, c);
      };
      cell.onclick = (event) => {
        if (!pressedEarly || event.detail === 0) press(r, c);
      };
      cell.onkeydown = (event) => {
        if (Object.hasOwn(ARROWS, event.key)) {
          const [row, column] = ARROWS[event.key](this.topology, r, c);
          this.cells[row][column].focus();
        } else if (event.key === " " || event.key === "Enter") press(r, c);
        else return;
        event.preventDefault();
      };
    });
    return this;
  }
}

/** A layout's `{ship, kind}` by row and column. `outline` is that of the rules that made it. */
export function hulls({ board, fleet }, layout) {
  const kinds = new Map(fleet.map((kind) => [kind.kind, kind]));
  const named = new Map(layout?.ships.flatMap((ship) => ship.cells.map((name) => [name, { ship, kind: kinds.get(ship.kind) }])));
  return (r, c) => named.get(board.cells[r][c]);
}

/** A layout, on the board of its own rules or `on` another of the same size. */
export function picture(outline, layout, title, { on = outline.board, faults, labels } = {}) {
  return new Board(on, title, { labels }).show(hulls(outline, layout), faults).element;
}
