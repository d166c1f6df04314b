// Dragging something across a board with a finger. Its cells need `touch-action: none`, or the page scrolls instead.

/**
 * @import { Board } from "./board.js"
 * @import { Cell } from "./topology.js"
 */

// A finger that moves less than this has only tapped, and the browser makes a click of it.
const TAP_PIXELS = 16;

/**
 * @param {Board} board
 * @param {object} listeners
 * @param {(cell: Cell) => boolean} listeners.start Gets the cell on which the finger came down, and returns whether
 *   there is something to drag.
 * @param {(cell: Cell) => void} listeners.move Gets each cell that the finger is over.
 * @param {(cell: Cell) => void} listeners.end Gets the last of those.
 */
export function onFingerDrag({ grid, cellsByElement }, { start, move, end }) {
  /**
   * Where the finger came down, until it has moved.
   * @type {{ cell: Cell, x: number, y: number } | null}
   */
  let down = null;
  /**
   * The cell that it has dragged something to.
   * @type {Cell | null}
   */
  let reached = null;

  grid.addEventListener("pointerdown", ({ pointerType, isPrimary, target, x, y }) => {
    const cell = cellsByElement.get(target);
    if (isPrimary) down = cell && pointerType !== "mouse" ? { cell, x, y } : null;
  });
  grid.addEventListener("pointermove", ({ isPrimary, x, y }) => {
    if (!isPrimary) return;
    if (down && Math.hypot(x - down.x, y - down.y) > TAP_PIXELS) {
      reached = start(down.cell) ? down.cell : null;
      down = null;
    }
    if (!reached) return;
    reached = cellsByElement.get(document.elementFromPoint(x, y)) ?? reached;
    move(reached);
  });

  /** @param {PointerEvent} event */
  function lift({ isPrimary }) {
    if (!isPrimary) return;
    if (reached) end(reached);
    down = reached = null;
  }
  grid.addEventListener("pointerup", lift);
  grid.addEventListener("pointercancel", lift);
}
