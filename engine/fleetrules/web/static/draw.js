// The Draw view: a board that is checked after every stroke.

import { Live, pause } from "./api.js";
import { Board } from "./board.js";
import { byId, fill, h, note, sentence } from "./dom.js";
import { sample } from "./layouts.js";
import { cellsOf, fleetList, violationList } from "./lists.js";
import { keep, recall } from "./store.js";
import { Topology } from "./topology.js";

// The cells of one drag are checked together.
const STROKE_MILLISECONDS = 40;

export function drawView(editor) {
  const live = new Live(byId("verdict"));
  // Kept by position, so that a drawing outlasts a change of board. What is then off the board
  // or in a hole counts as water, and comes back with its cell.
  const saved = recall("drawing");
  let drawn = new Set(Array.isArray(saved) ? saved : []);
  let rules, board, adding;
  let faults = new Set();

  const rows = (shape) => new Topology(shape).exists.map((row, r) => row.map((exists, c) => Number(exists && drawn.has(`${r},${c}`))));

  function paint() {
    const cells = rows(board.shape);
    board.show((r, c) => ({ ship: cells[r][c] }), faults);
  }

  function verdict({ valid, violations, reason }, empty) {
    if (valid) return note("good", h("strong", {}, "Valid"), " This board meets every rule.");
    if (valid === null) return note("open", h("strong", {}, "Unknown"), " ", sentence(reason));
    return empty ? note("plain", "Draw this fleet. Cells that break a rule are marked as you go.") : violationList(violations, editor);
  }

  function changed() {
    keep("drawing", [...drawn]);
    paint();
    live.run(async (ask) => {
      await pause(STROKE_MILLISECONDS);
      const cells = rows(board.shape);
      const report = await ask("check", { source: rules.source, board: cells });
      faults = cellsOf(report.violations);
      paint();
      fill(byId("verdict"), verdict(report, !cells.flat().includes(1)));
    });
  }

  function stroke(r, c) {
    if (adding) drawn.add(`${r},${c}`);
    else drawn.delete(`${r},${c}`);
    faults.delete(board.shape.cells[r][c]);
    changed();
  }

  function press(r, c) {
    adding = !drawn.has(`${r},${c}`);
    stroke(r, c);
  }

  function replace(cells) {
    [drawn, faults] = [new Set(cells), new Set()];
    changed();
  }

  byId("clear").onclick = () => rules && replace([]);
  byId("fill").onclick = () =>
    rules && live.run(async (ask) => {
      const [{ grid }] = await sample(ask, rules.source, 1);
      replace(grid.flatMap((row, r) => Array.from(row).flatMap((mark, c) => (mark === "." ? [] : `${r},${c}`))));
    });

  return {
    rows,
    update(loaded) {
      rules = loaded;
      faults = new Set();
      board = new Board(rules.outline.board, "Your drawing").listen(press, stroke);
      fill(byId("canvas"), board.element);
      fill(byId("wanted"), fleetList(rules.outline));
      changed();
    },
    stop: () => live.stop(),
  };
}
