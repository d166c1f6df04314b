// Free drawing, for checking any board.
//
// The strokes are first taken as the ships. If that is no valid fleet, the cells may be split in any
// way. Either way a valid drawing is shown as one layout, and that is the one that is played.

import { Refusal, pause } from "./api.js";
import { Board, hulls } from "./board.js";
import { byId, fill, note } from "./dom.js";
import { fairnessOf, sample } from "./layouts.js";
import { cellsOf, fleetList, validNote, verdict } from "./lists.js";
import { listen } from "./pointing.js";
import { Topology } from "./topology.js";

// The cells of one drag are checked together.
const STROKE_MILLISECONDS = 40;

/** The answer, or null if the server refuses the question. */
const unlessRefused = (asking) => asking.catch((error) => (error instanceof Refusal ? null : Promise.reject(error)));

export class Sketch {
  fillWords = "Random fleet";
  advice = "Drag to draw a ship, or click its cells. The arrow keys and Space do too. Click a cell again to erase it.";
  #rules;
  #board;
  #isAdding;

  constructor(editor, draft, live, play) {
    Object.assign(this, { editor, draft, live, play });
  }

  /**
   * Lists of "r,c". A drawing outlasts a change of board: what is then off the board or in a hole
   * counts as water, and comes back with its cell. The first release kept single cells.
   */
  get #strokes() {
    return [this.draft.read().drawing ?? []].flat().map((stroke) => [stroke].flat());
  }

  show(rules) {
    this.#rules = rules;
    const press = (cell, _, isRepeat) => {
      if (isRepeat) return;
      this.#isAdding = !this.#strokes.flat().includes(String(cell));
      this.#mark(cell, [...this.#strokes, []]);
    };
    this.#board = listen(new Board(rules.outline.board, "Your drawing"), { press, drag: (cell) => this.#mark(cell) });
    this.#takeDoubleClickAsOne(this.#board.grid);
    this.#board.grid.classList.add("sketch");
    fill(byId("canvas"), this.#board.element);
    fill(byId("wanted"), fleetList(rules.outline));
    this.#check();
  }

  clear() {
    if (this.#strokes.length) this.#change([]);
  }

  fill() {
    this.live.run(async (ask) => {
      const { source, player } = this.#rules;
      const [layout] = await sample(ask, { source, player });
      const { positions } = this.#board.topology;
      this.#change(
        layout.ships.map(({ cells }) => cells.map((name) => String(positions.get(name)))),
        layout.uniform === false && fairnessOf(layout),
      );
    });
  }

  async asBoard(ask, rules) {
    const { layout, grid } = await this.#read(ask, rules);
    return layout ? { ships: layout.ships } : grid;
  }

  /** A mouse presses before its clicks are counted, so the second press of a double click is taken back. */
  #takeDoubleClickAsOne(grid) {
    let [pressed, before] = [];
    const remember = ({ target, pointerType }) => {
      before = pointerType === "mouse" && target === pressed && this.#strokes;
      pressed = target;
    };
    grid.addEventListener("pointerdown", remember, { capture: true });
    grid.addEventListener("mousedown", ({ detail }) => detail > 1 && before && this.#change(before));
  }

  #mark(cell, before = this.#strokes) {
    const strokes = before.map((stroke) => stroke.filter((each) => each !== String(cell)));
    if (this.#isAdding) strokes.at(-1).push(String(cell));
    this.#change(strokes.filter((stroke, at) => stroke.length || at === strokes.length - 1));
  }

  #change(strokes, remark) {
    this.draft.change({ drawing: strokes });
    this.#check(remark);
  }

  /** The strokes as far as they are on this board, and its rows of 0 and 1. */
  #on(shape) {
    const { exists } = new Topology(shape);
    const cells = (stroke) => stroke.map((cell) => String(cell).split(",")).filter(([r, c]) => exists[r]?.[c]);
    const [strokes, grid] = [
      this.#strokes.map(cells).filter(({ length }) => length),
      exists.map((row) => row.map(() => 0)),
    ];
    for (const [r, c] of strokes.flat()) grid[r][c] = 1;
    return { strokes, grid };
  }

  async #read(ask, { source, player, outline: { board: shape } }) {
    const check = (board) => ask("check", { source, player, board });
    const { strokes, grid } = this.#on(shape);
    const ships = strokes.map((stroke) => ({ cells: stroke.map(([r, c]) => shape.cells[r][c]) }));
    const byStrokes = ships.length > 0 && (await unlessRefused(check({ ships })))?.valid;
    const report = byStrokes ? { valid: true, violations: [] } : await check(grid);
    const given = { grid: grid.map((row) => row.map((mark) => ".#"[mark]).join("")), ...(byStrokes && { ships }) };
    const layouts = report.valid && (await unlessRefused(ask("sample", { source, player, given, any: true, seed: 0 })));
    return {
      report,
      grid,
      layout: layouts?.[0],
      isSplitAnew: !byStrokes && ships.some(({ cells }) => cells.length > 1),
    };
  }

  #check(remark) {
    const { outline } = this.#rules;
    const { strokes } = this.#on(outline.board);
    // Cells that were clicked one by one run together.
    const ships = new Map(
      strokes.flatMap((stroke, at) => stroke.map((cell) => [String(cell), stroke.length > 1 ? at + 1 : -1])),
    );
    const drawn = (r, c) => ({ ship: ships.get(`${r},${c}`) });
    this.#board.show(drawn);
    this.live.run(async (ask) => {
      await pause(STROKE_MILLISECONDS);
      const { report, layout, isSplitAnew } = await this.#read(ask, this.#rules);
      this.#board.show(layout ? hulls(outline, layout) : drawn, cellsOf(report.violations));
      const valid = validNote(this.play, isSplitAnew ? "Its ships are as shown, and not as they were drawn." : remark);
      const invitation = note("plain", "Draw this fleet. Cells that break a rule are marked as you go.");
      fill(
        byId("verdict"),
        report.valid === false && !strokes.length ? invitation : verdict(report, valid, this.editor),
      );
    });
  }
}
