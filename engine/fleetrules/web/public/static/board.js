// A board on the page, to look at. pointing.js lets a person act on one.

import { h } from "./dom.js";
import { kindLabels } from "./labels.js";
import { Topology, isShifted } from "./topology.js";

// The most columns of a board that shares a row with something else.
const NARROW = 16;
export const VITAL = "◆";

/** The key to the dashed lines along joined sides. */
function joinKey({ joinedAcross, joinedDown }) {
  const across = joinedAcross && h("span.across", {}, "Left joins right");
  const down = joinedDown && h("span.down", {}, "Top joins bottom");
  return (across || down) && h("div.joins", {}, across, down);
}

/** The shortest lines that make one piece of a ship whose cells do not all share sides, as a path. */
function ties(topology, cells) {
  const apart = (a, b) => {
    const [[x1, y1], [x2, y2]] = [topology.middle(...a), topology.middle(...b)];
    return topology.beyondSides(...a).some(([, r, c]) => r === b[0] && c === b[1]) ? 0 : Math.hypot(x1 - x2, y1 - y2);
  };
  let [path, rest] = ["", cells.slice(1).map((cell) => ({ cell, from: cells[0], length: apart(cells[0], cell) }))];
  while (rest.length) {
    const next = rest.reduce((best, each) => (each.length < best.length ? each : best));
    if (next.length) {
      // From rim to rim, to leave the marks clear.
      const [from, to] = [topology.middle(...next.from), topology.middle(...next.cell)];
      const along = (share) => from.map((start, axis) => start + (to[axis] - start) * share);
      path += `M${along(0.36 / next.length)}L${along(1 - 0.36 / next.length)}`;
    }
    rest = rest.filter((each) => each !== next);
    for (const each of rest) {
      const length = apart(next.cell, each.cell);
      if (length < each.length) Object.assign(each, { from: next.cell, length });
    }
  }
  return path;
}

export class Board {
  #painted = new Map();
  #ties = h("path");

  /** `shape` is the `board` of a ruleset's outline. */
  constructor(shape, title, { labels = true } = {}) {
    this.shape = shape;
    this.topology = new Topology(shape);
    this.land = new Set(shape.land);
    // Each only keeps its room until it is painted.
    this.cells = shape.cells.map((row) => row.map(() => h("div.blank", { role: "cell" })));
    const label = (role, text) => labels && h("div.label", { role }, text);
    const header =
      labels &&
      h(
        "div",
        { role: "row" },
        ["", ...shape.columns].map((text) => label("columnheader", text)),
      );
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
  }

  /**
   * `look(r, c, name)` gives a cell's `classes`, its `meaning` in words, and if need be its `text`,
   * a small `corner` text, its `ship`, that ship's `kind` and whether it is `vital`. Cells with the same `ship` are drawn
   * as one hull where they meet, and if it is an object, tied where they don't. A hole is left
   * unpainted, unless it is given a ship.
   */
  paint(look) {
    const looks = this.shape.cells.map((row, r) => row.map((name, c) => look(r, c, name)));
    const ships = new Map();
    this.each((cell, r, c) => {
      const {
        classes = [],
        meaning,
        ship,
        kind,
        vital,
        corner,
        text = vital ? VITAL : (kind?.letter ?? ""),
      } = looks[r][c];
      const exists = this.topology.exists[r][c];
      if (!exists && !ship) return;
      if (typeof ship === "object") ships.set(ship, [...(ships.get(ship) ?? []), [r, c]]);
      const name = this.shape.cells[r][c];
      const joins = ship
        ? this.topology.beyondSides(r, c).filter(([, row, column]) => looks[row]?.[column]?.ship === ship)
        : [];
      const land = this.land.has(name);
      const className = [
        "cell",
        land && "land",
        ship && "ship",
        ship && [...text].length > 1 && "crowded",
        !exists && "astray",
        ...joins.map(([side]) => side),
        ...classes,
      ]
        .filter(Boolean)
        .join(" ");
      const title = `${name}: ${meaning ?? (ship ? "ship" : land ? "land" : "water")}${vital ? ", vital" : ""}${kind ? ` (${kind.name})` : ""}`;
      const whole = [className, text, corner, title].join("\n");
      if (this.#painted.get(cell) === whole) return;
      this.#painted.set(cell, whole);
      Object.assign(cell, { className, title, textContent: text, ariaLabel: title }).dataset.cell = name;
      if (corner) cell.append(h("small", {}, corner));
    });
    this.#ties.setAttribute("d", [...ships.values()].map((cells) => ties(this.topology, cells)).join(""));
    return this;
  }

  /** `hullAt(r, c)` gives what `paint` takes, if anything. `faults` are names of cells. */
  show(hullAt, faults = new Set()) {
    return this.paint((r, c, name) => {
      const hull = hullAt(r, c) ?? {};
      if (!faults.has(name)) return hull;
      return { ...hull, classes: ["fault"], text: "!", meaning: `${hull.ship ? "ship" : "water"}, at fault` };
    });
  }

  each(visit) {
    this.cells.forEach((row, r) => row.forEach((cell, c) => visit(cell, r, c)));
  }
}

/**
 * By identifier. Each kind has a `label` of its own. That is also its `letter`, which its ships always show,
 * if it has a mark or if its shape does not tell it from another.
 */
export function kindsOf({ fleet }) {
  const shapes = (kind) => kind.orientations.map(String);
  const used = fleet.filter(({ counts }) => counts.some(({ max }) => max));
  const isAlike = (kind) =>
    used.some((other) => other !== kind && shapes(other).some((shape) => shapes(kind).includes(shape)));
  const labelled = (kind, label) => [kind.kind, { ...kind, label, letter: kind.mark || isAlike(kind) ? label : "" }];
  const labels = kindLabels(used);
  return new Map(used.map((kind) => labelled(kind, labels.get(kind))));
}

/** A layout's `{ship, kind, vital}` by row and column. `outline` is that of the rules that made it. */
export function hulls(outline, layout) {
  const kinds = kindsOf(outline);
  const parts = (ship) =>
    ship.cells.map((name) => [name, { ship, kind: kinds.get(ship.kind), vital: ship.vital?.includes(name) }]);
  const named = new Map(layout?.ships.flatMap(parts));
  return (r, c) => named.get(outline.board.cells[r][c]);
}

/** A layout, on the board of its own rules or `on` another of the same size. */
export function picture(outline, layout, title, { on = outline.board, faults, labels } = {}) {
  return new Board(on, title, { labels }).show(hulls(outline, layout), faults).element;
}
