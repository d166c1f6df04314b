// Acting on a board by mouse, touch and keyboard.

import { isRepeat } from "./dom.js";

const ARROWS = {
  ArrowLeft: (topology, r, c) => topology.alongRow(r, c, -1),
  ArrowRight: (topology, r, c) => topology.alongRow(r, c, 1),
  ArrowUp: (topology, r, c) => topology.alongColumn(r, c, -1),
  ArrowDown: (topology, r, c) => topology.alongColumn(r, c, 1),
};
// A quick mouse is reported only now and then, so the way between is tried in steps of this length.
const STEP_PIXELS = 3;

/**
 * Each of these gets `[r, c]`, and only `press` must be given.
 *
 * - `press`: a click, a tap, Space or Enter. It also gets whether a finger did it, and whether it only
 *   repeats the press before it.
 * - `point`: the mouse or the focus has come to a cell; with null, it has left the board.
 * - `drag`: a held mouse has come to a cell. `release`: it is let go there.
 *
 * With `release` a mouse presses as soon as it is down, and with `drag` a finger does too. Otherwise a
 * finger is free to scroll.
 */
export function listen(board, { press, point, drag, release }) {
  const [grid, positions] = [board.grid, new Map()];
  let current, held, pressedEarly;
  // Not every browser tells of a click what made it, so this goes by the pointer that came down before it.
  let isFingerDown = false;
  const at = (element) => positions.get(element);

  grid.setAttribute("role", "grid");
  // Firefox would stop at a frame that scrolls, though the arrows scroll it from any cell.
  board.element.tabIndex = -1;
  board.each((cell, r, c) => {
    if (!board.topology.exists[r][c]) return;
    current ??= cell;
    positions.set(cell, [r, c]);
    cell.setAttribute("role", "gridcell");
    cell.tabIndex = cell === current ? 0 : -1;
  });

  const on = (name, handle) =>
    grid.addEventListener(name, (event) => at(event.target) && handle(at(event.target), event));
  on("focusin", (cell, { target }) => {
    current.tabIndex = -1;
    (current = target).tabIndex = 0;
    if (target.matches(":focus-visible")) point?.(cell);
  });
  on("pointerover", (cell, { pointerType }) => pointerType !== "touch" && point?.(cell));
  on("pointerdown", (cell, { pointerType, button, x, y }) => {
    pressedEarly = button === 0 && Boolean(drag ?? (pointerType === "mouse" && release));
    isFingerDown = pointerType !== "mouse";
    held = pressedEarly && { cell, x, y };
    if (pressedEarly) press(cell, false);
  });
  on(
    "pointerup",
    (cell, { pointerType, button }) =>
      pointerType === "mouse" && button === 0 && cell !== held?.cell && release?.(cell),
  );
  on("click", (cell, event) => {
    if (!pressedEarly || event.detail === 0) press(cell, isFingerDown, isRepeat(event));
  });
  on("keydown", (cell, event) => {
    if (Object.hasOwn(ARROWS, event.key)) {
      const [row, column] = ARROWS[event.key](board.topology, ...cell);
      board.cells[row][column].focus();
    } else if (event.key === " " || event.key === "Enter") press(cell, false, isRepeat(event));
    else return;
    event.preventDefault();
  });

  function dragTo({ buttons, x, y }) {
    held = buttons === 1 && held;
    if (!held || !drag) return;
    const steps = Math.ceil(Math.hypot(x - held.x, y - held.y) / STEP_PIXELS);
    for (let step = 1; step <= steps; step++) {
      const cell = at(
        document.elementFromPoint(held.x + ((x - held.x) * step) / steps, held.y + ((y - held.y) * step) / steps),
      );
      if (cell && cell !== held.cell) drag((held.cell = cell));
    }
    Object.assign(held, { x, y });
  }
  grid.addEventListener("pointermove", dragTo);
  grid.addEventListener("pointerleave", (event) => {
    if (event.pointerType === "touch") return;
    dragTo(event);
    point?.(null);
  });
  return board;
}
