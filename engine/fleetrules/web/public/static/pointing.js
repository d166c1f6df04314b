// Acting on a board by mouse, touch and keyboard.

import { isRepeat } from "./dom.js";

/**
 * @import { Board } from "./board.js"
 * @import { Cell, Topology } from "./topology.js"
 */

/**
 * What a board tells of. With `release` a mouse presses as soon as it is down, and with `drag` a finger does too.
 * Otherwise a finger is free to scroll.
 * @typedef {object} Listeners
 * @property {(cell: Cell, isTouch: boolean, isRepeat: boolean) => unknown} press A click, a tap, Space or Enter.
 * @property {(cell: Cell | null) => unknown} [point] The mouse or the focus has come to a cell, or has left the board.
 * @property {(cell: Cell) => unknown} [drag] A held mouse has come to a cell.
 * @property {(cell: Cell) => unknown} [release] It is let go on a cell other than the one where it was held.
 */

/** @type {Record<string, (topology: Topology, cell: Cell) => Cell>} */
const ARROWS = {
  ArrowLeft: (topology, cell) => topology.alongRow(cell, -1),
  ArrowRight: (topology, cell) => topology.alongRow(cell, 1),
  ArrowUp: (topology, cell) => topology.alongColumn(cell, -1),
  ArrowDown: (topology, cell) => topology.alongColumn(cell, 1),
};
// A quick mouse is reported only now and then, so the way between is tried in steps of this length.
const STEP_PIXELS = 3;

/**
 * Makes a board one that can be acted on, and returns it.
 * @param {Board} board
 * @param {Listeners} listeners
 */
export function listen(board, { press, point, drag, release }) {
  const { grid, cellsByElement } = board;
  const elementOf = (/** @type {Cell} */ [r, c]) => board.cells[r][c];
  // The one cell at which Tab stops.
  let [tabStop] = cellsByElement.values();
  /**
   * Where the pointer is, while it is held down after a press.
   * @type {{ cell: Cell, x: number, y: number } | null}
   */
  let held = null;
  // Whether the pointer pressed as it came down, so that its click must not press again.
  let hasPressed = false;
  // Not every browser tells of a click what made it, so this goes by the pointer that came down before it.
  let isFingerDown = false;

  grid.setAttribute("role", "grid");
  // Firefox would stop at a frame that scrolls, though the arrows scroll it from any cell.
  board.element.tabIndex = -1;
  for (const cell of cellsByElement.values()) {
    elementOf(cell).setAttribute("role", "gridcell");
    elementOf(cell).tabIndex = cell === tabStop ? 0 : -1;
  }

  /**
   * Listens for an event on the cells.
   * @template {keyof HTMLElementEventMap} Type
   * @param {Type} type
   * @param {(cell: Cell, event: HTMLElementEventMap[Type]) => void} handle
   */
  function on(type, handle) {
    grid.addEventListener(type, (event) => {
      const cell = cellsByElement.get(event.target);
      if (cell) handle(cell, event);
    });
  }

  on("focusin", (cell) => {
    elementOf(tabStop).tabIndex = -1;
    elementOf(cell).tabIndex = 0;
    tabStop = cell;
    if (elementOf(cell).matches(":focus-visible")) point?.(cell);
  });
  on("pointerover", (cell, { pointerType }) => {
    if (pointerType !== "touch") point?.(cell);
  });
  on("pointerdown", (cell, { pointerType, button, x, y }) => {
    isFingerDown = pointerType !== "mouse";
    hasPressed = button === 0 && Boolean(drag || (release && !isFingerDown));
    held = hasPressed ? { cell, x, y } : null;
    if (hasPressed) press(cell, false, false);
  });
  on("pointerup", (cell, { pointerType, button }) => {
    if (pointerType === "mouse" && button === 0 && cell !== held?.cell) release?.(cell);
  });
  on("click", (cell, event) => {
    // A screen reader clicks with no pointer, and so with a count of 0.
    if (!hasPressed || event.detail === 0) press(cell, isFingerDown, isRepeat(event));
  });
  on("keydown", (cell, event) => {
    if (Object.hasOwn(ARROWS, event.key)) elementOf(ARROWS[event.key](board.topology, cell)).focus();
    else if (event.key === " " || event.key === "Enter") press(cell, false, isRepeat(event));
    else return;
    event.preventDefault();
  });

  /** @param {PointerEvent} event */
  function dragTo({ buttons, x, y }) {
    if (buttons !== 1) held = null;
    if (!held || !drag) return;
    const from = held;
    const steps = Math.ceil(Math.hypot(x - from.x, y - from.y) / STEP_PIXELS);
    let reached = from.cell;
    for (let step = 1; step <= steps; step++) {
      const share = step / steps;
      const under = document.elementFromPoint(from.x + (x - from.x) * share, from.y + (y - from.y) * share);
      const cell = cellsByElement.get(under) ?? reached;
      if (cell !== reached) drag(cell);
      reached = cell;
    }
    held = { cell: reached, x, y };
  }
  grid.addEventListener("pointermove", dragTo);
  grid.addEventListener("pointerleave", (event) => {
    if (event.pointerType === "touch") return;
    dragTo(event);
    point?.(null);
  });
  return board;
}
