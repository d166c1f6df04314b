// Dragging something across a board with a finger. Its cells need `touch-action: none`, or the page scrolls instead.

// A finger that moves less than this has only tapped, and the browser makes a click of it.
const TAP_PIXELS = 16;

/**
 * Each of these gets `[r, c]`. `start` gets the cell on which the finger came down, and returns whether there is
 * something to drag. `move` gets each cell that the finger is over, and `end` the last of those.
 */
export function onFingerDrag(board, { start, move, end }) {
  const positions = new Map();
  board.each((element, r, c) => board.topology.exists[r][c] && positions.set(element, [r, c]));
  // Where the finger came down, until it has moved; and then the cell that it has dragged something to.
  let down, reached;

  board.grid.addEventListener("pointerdown", ({ pointerType, isPrimary, target, x, y }) => {
    if (isPrimary) down = pointerType !== "mouse" && positions.has(target) && { cell: positions.get(target), x, y };
  });
  board.grid.addEventListener("pointermove", ({ isPrimary, x, y }) => {
    if (!isPrimary) return;
    if (down && Math.hypot(x - down.x, y - down.y) > TAP_PIXELS)
      [reached, down] = [start(down.cell) && down.cell, null];
    if (reached) move((reached = positions.get(document.elementFromPoint(x, y)) ?? reached));
  });
  for (const name of ["pointerup", "pointercancel"]) {
    board.grid.addEventListener(name, ({ isPrimary }) => {
      if (!isPrimary) return;
      if (reached) end(reached);
      down = reached = null;
    });
  }
}
