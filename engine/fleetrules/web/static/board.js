// A board on the page, to look at or to act on.

import { h } from "./dom.js";

// The most columns of a board that shares a row with something else.
const NARROW = 16;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Board {
  /** `shape` is the `board` of a ruleset's outline. */
  constructor(shape, title, { labels = true } = {}) {
    this.shape = shape;
    this.land = new Set(shape.land);
    this.cells = shape.cells.map((row) => row.map((name) => h("div.cell", { role: "cell", "data-cell": name })));
    const label = (role, text) => labels && h("div.label", { role }, text);
    const header = labels && h("div", { role: "row" }, ["", ...shape.columns].map((text) => label("columnheader", text)));
    const rows = this.cells.map((cells, r) => h("div", { role: "row" }, label("rowheader", shape.rows[r]), cells));
    this.grid = h(labels ? "div.board.labelled" : "div.board", { role: "table", "aria-label": title }, header, rows);
    this.element = h(shape.width > NARROW ? "div.frame.broad" : "div.frame", {}, this.grid);
    this.element.style.setProperty("--columns", shape.width);
    this.element.style.setProperty("--rows", shape.height);
  }

  /**
   * `look(r, c, name)` gives a cell's `classes`, its `meaning` in words, and if need be its
   * `text` and its `ship`. Neighbours with the same `ship` are drawn as one hull.
   */
  paint(look) {
    const looks = this.shape.cells.map((row, r) => row.map((name, c) => look(r, c, name)));
    this.each((cell, r, c) => {
      const { classes = [], meaning, text = "", ship } = looks[r][c];
      const name = cell.dataset.cell;
      const joins = Object.entries({ up: [r - 1, c], down: [r + 1, c], left: [r, c - 1], right: [r, c + 1] })
        .filter(([, [row, column]]) => ship && looks[row]?.[column]?.ship === ship)
        .map(([side]) => side);
      const land = this.land.has(name);
      cell.className = ["cell", land && "land", ship && "ship", ...joins, ...classes].filter(Boolean).join(" ");
      cell.textContent = text;
      cell.title = `${name}: ${meaning ?? (ship ? "ship" : land ? "land" : "water")}`;
      cell.setAttribute("aria-label", cell.title);
    });
    return this;
  }

  /** Ships by their marks, with `.` for water, and the cells at fault. */
  show(grid, faults = new Set()) {
    return this.paint((r, c, name) => {
      const ship = grid[r][c] !== "." && grid[r][c];
      if (!faults.has(name)) return { ship };
      return { ship, classes: ["fault"], text: "!", meaning: `${ship ? "ship" : "water"}, breaks a rule` };
    });
  }

  each(visit) {
    this.cells.forEach((row, r) => row.forEach((cell, c) => visit(cell, r, c)));
  }

  /** `press(r, c)` on a click, Space or Enter; `drag(r, c)` as a held mouse enters a cell. */
  listen(press, drag) {
    let current = this.cells[0][0];
    let [dragging, pressedEarly] = [false, false];
    this.grid.setAttribute("role", "grid");
    this.each((cell, r, c) => {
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
        const step = STEPS[event.key];
        if (step) this.cells[r + step[0]]?.[c + step[1]]?.focus();
        else if (event.key === " " || event.key === "Enter") press(r, c);
        else return;
        event.preventDefault();
      };
    });
    return this;
  }
}

/** A layout's grid. Marks past Z may lie outside the range of one UTF-16 unit. */
export function picture(shape, layout, title, { faults, labels } = {}) {
  const grid = layout.grid.map((row) => Array.from(row));
  return new Board(shape, title, { labels }).show(grid, faults).element;
}
