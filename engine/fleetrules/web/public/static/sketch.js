// Free drawing, for checking any board.
//
// The strokes are first taken as the ships. If that is no valid fleet, the cells may be split in any
// way. Either way a valid drawing is shown as one layout, and that is the one that is played.

import { Refusal, pause } from "./api.js";
import { Board, hulls } from "./board.js";
import { byId, fill, note } from "./dom.js";
import { cellsOf, fleetList, validNote, verdict } from "./lists.js";
import { listen } from "./pointing.js";
import { sample, unfairnessOf } from "./sampling.js";

/**
 * @import { Ask } from "./api.js"
 * @import { Bench } from "./draw.js"
 * @import { Rules } from "./loading.js"
 * @import { Cell } from "./topology.js"
 */

/** @typedef {string[]} Stroke The cells of one drag or click, each as its row and column with a comma between. */

// The cells of one drag are checked together.
const STROKE_MILLISECONDS = 40;

/**
 * The answer, or null if the engine refuses the question.
 * @type {<Answer>(asking: Promise<Answer>) => Promise<Answer | null>}
 */
const unlessRefused = (asking) => asking.catch((error) => (error instanceof Refusal ? null : Promise.reject(error)));

/** @type {(text: string) => Cell} */
function parseCell(text) {
  const [r, c] = text.split(",");
  return [Number(r), Number(c)];
}

/** A board to draw on, under one set of rules. */
export class Sketch {
  #rules;
  #bench;
  #board;
  // Whether the stroke that is being made draws, or erases.
  #isAdding = true;

  /**
   * Fills the view, and checks the drawing that is stored.
   * @param {Rules} rules
   * @param {Bench} bench
   */
  constructor(rules, bench) {
    this.#rules = rules;
    this.#bench = bench;
    this.#board = listen(new Board(rules.outline.board, "Your drawing"), {
      press: (cell, _, isRepeat) => isRepeat || this.#beginStroke(cell),
      drag: (cell) => this.#mark(cell, this.#strokes),
    });
    this.#takeDoubleClickAsOne();
    this.#board.grid.classList.add("sketch");
    fill(byId("canvas"), this.#board.element);
    fill(byId("wanted"), fleetList(rules.outline));
    this.#check();
  }

  clear() {
    if (this.#strokes.length) this.#change([]);
  }

  /** Draws a random fleet in place of the drawing. */
  fill() {
    const { source, player } = this.#rules;
    this.#bench.live.run(async (ask) => {
      const [layout] = await sample(ask, { source, player });
      const strokes = layout.ships.map(({ cells }) =>
        cells.map((name) => String(this.#board.topology.cellNamed(name))),
      );
      this.#change(strokes, unfairnessOf(layout));
    });
  }

  /**
   * The drawing as the ships to play with, if it is valid.
   * @param {Ask} ask
   */
  async asBoard(ask) {
    return (await this.#read(ask)).layout;
  }

  /**
   * All that is stored. The first release kept single cells in place of strokes.
   * @returns {Stroke[]}
   */
  get #strokes() {
    return (this.#bench.draft.read().drawing ?? []).map((stroke) => [stroke].flat());
  }

  /**
   * The strokes as far as they are on this board. A drawing outlasts a change of board: what is then off the board
   * or in a hole counts as water, and comes back with its cell.
   */
  get #strokesOnBoard() {
    const isOnBoard = (/** @type {Cell} */ cell) => this.#board.topology.has(cell);
    return this.#strokes.map((stroke) => stroke.map(parseCell).filter(isOnBoard)).filter(({ length }) => length > 0);
  }

  /** A press comes before the browser counts it, so the second press of a double click or tap is taken back. */
  #takeDoubleClickAsOne() {
    /** @type {EventTarget | null} */
    let lastPressed = null;
    /** @type {Stroke[] | null} */
    let before = null;
    const remember = (/** @type {PointerEvent} */ { target }) => {
      before = target === lastPressed ? this.#strokes : null;
      lastPressed = target;
    };
    this.#board.grid.addEventListener("pointerdown", remember, { capture: true });
    this.#board.grid.addEventListener("mousedown", ({ detail }) => {
      if (detail > 1 && before) this.#change(before);
    });
  }

  /** @param {Cell} cell */
  #beginStroke(cell) {
    this.#isAdding = !this.#strokes.flat().includes(String(cell));
    this.#mark(cell, [...this.#strokes, []]);
  }

  /**
   * Adds a cell to the last stroke, or erases it. That stroke is kept even if it is empty, since it may go on.
   * @param {Cell} cell
   * @param {Stroke[]} strokes
   */
  #mark(cell, strokes) {
    const without = strokes.map((stroke) => stroke.filter((each) => each !== String(cell)));
    const last = without.pop() ?? [];
    this.#change([...without.filter(({ length }) => length > 0), this.#isAdding ? [...last, String(cell)] : last]);
  }

  /**
   * @param {Stroke[]} strokes
   * @param {string} [remark]
   */
  #change(strokes, remark) {
    this.#bench.draft.change({ drawing: strokes });
    this.#check(remark);
  }

  /**
   * The engine's `report` on the drawing, and its `layout` if it is valid.
   * @param {Ask} ask
   */
  async #read(ask) {
    const { source, player } = this.#rules;
    const { topology } = this.#board;
    const strokes = this.#strokesOnBoard;
    const ships = strokes.map((stroke) => ({ cells: stroke.map((cell) => topology.nameOf(cell)) }));
    const grid = topology.exists.map((row) => row.map(() => 0));
    for (const [r, c] of strokes.flat()) grid[r][c] = 1;

    const asDrawn = ships.length > 0 ? await unlessRefused(ask("check", { source, player, board: { ships } })) : null;
    const report = asDrawn?.valid ? asDrawn : await ask("check", { source, player, board: grid });
    if (!report.valid) return { report };
    const rows = grid.map((row) => row.map((mark) => (mark ? "#" : ".")).join(""));
    const given = report === asDrawn ? { grid: rows, ships } : { grid: rows };
    const layouts = await unlessRefused(ask("sample", { source, player, given, any: true, seed: 0 }));
    const isSplitAnew = report !== asDrawn && strokes.some(({ length }) => length > 1);
    return { report, layout: layouts?.at(0), isSplitAnew };
  }

  /**
   * Shows the drawing as it is, and then what the engine says of it.
   * @param {string} [remark]
   */
  #check(remark) {
    const { editor, live, play } = this.#bench;
    const strokes = this.#strokesOnBoard;
    // Each stroke is drawn as one hull. So are all the cells that were clicked one by one.
    const ships = new Map(
      strokes.flatMap((stroke, at) =>
        stroke.map((cell) => [String(cell), stroke.length > 1 ? `stroke ${at}` : "clicks"]),
      ),
    );
    /** @type {(r: number, c: number) => { ship?: string }} */
    const drawn = (r, c) => ({ ship: ships.get(String([r, c])) });
    this.#board.show(drawn);
    live.run(async (ask) => {
      await pause(STROKE_MILLISECONDS);
      const { report, layout, isSplitAnew } = await this.#read(ask);
      this.#board.show(layout ? hulls(this.#rules.outline, layout) : drawn, cellsOf(report.violations));
      const valid = validNote(play, isSplitAnew ? "Its ships are as shown, and not as they were drawn." : remark);
      const invitation = note("plain", "Draw this fleet. Cells that break a rule are marked as you go.");
      fill(byId("verdict"), report.valid === false && !strokes.length ? invitation : verdict(report, valid, editor));
    });
  }
}
