// One player's sea on the table: its title and its board.

import { Board } from "./board.js";
import { fill, h } from "./dom.js";
import { listen } from "./pointing.js";

/** @import { Outline } from "../fleetrules.js" */
/** @import { Look } from "./board.js" */

// A board with more rows or columns does not fit a phone at a size that a finger can hit.
const MOST_THAT_FIT = 16;
const SPLASH = [
  { scale: 1.7, opacity: 0.2, zIndex: 2 },
  { scale: 1, opacity: 1, zIndex: 2 },
];
const SPLASH_TIMING = { duration: 450, easing: "ease-out" };

/** @param {Outline["board"]} board */
export const isLarge = ({ width, height }) => Math.max(width, height) > MOST_THAT_FIT;

export class Sea {
  #board;
  #title = h("h2");
  #note = h("span");

  /**
   * @param {Outline["board"]} shape
   * @param {number} player
   * @param {object} on What the player does. The first two are as in `listen`, with the cell's name.
   * @param {(cell: string, isTouch: boolean, isRepeat: boolean) => void} on.press
   * @param {(cell?: string) => void} on.point
   * @param {() => void} on.focus The focus has come to its board.
   * @param {() => void} on.lookAt It is tapped while it is shown small.
   */
  constructor(shape, player, { press, point, focus, lookAt }) {
    this.#board = listen(new Board(shape, ""), {
      press: ([r, c], isTouch, isRepeat = false) => press(shape.cells[r][c], isTouch, isRepeat),
      point: (cell) => point(cell ? shape.cells[cell[0]][cell[1]] : undefined),
    });
    this.#board.grid.addEventListener("focusin", focus);
    this.element = h(
      "section.sea",
      { id: `sea-${player}` },
      h("div.title", {}, this.#title, this.#note),
      this.#board.element,
      // On a phone this lies over a sea that is shown small, so that a tap there fires nothing.
      h("div.enlarge", { click: lookAt }),
    );
  }

  /**
   * `note` stands beside the title. The tool in hand can be used on a sea that `isAimedAt`.
   * @param {{title: string, note: string, isFront: boolean, isAimedAt: boolean}} state
   */
  show({ title, note, isFront, isAimedAt }) {
    fill(this.#title, title);
    fill(this.#note, note);
    this.#board.grid.ariaLabel = [title, note].filter(Boolean).join(", ");
    this.element.classList.toggle("front", isFront);
    this.element.classList.toggle("aimed-at", isAimedAt);
  }

  /** @param {(r: number, c: number, name: string) => Look} look */
  paint(look) {
    this.#board.paint(look);
  }

  /**
   * All that the board has on a cell, in words.
   * @param {string} name
   */
  tell(name) {
    return this.#cell(name).title;
  }

  /**
   * Draws the eye to these cells for a moment, unless the person prefers no motion.
   * @param {Iterable<string>} names
   */
  splash(names) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const name of names) this.#cell(name).animate(SPLASH, SPLASH_TIMING);
  }

  /**
   * Scrolls a board that is larger than its frame, and nothing else, to put a cell in the middle.
   * @param {string} name
   */
  reveal(name) {
    const frame = this.#board.element;
    const [inner, outer] = [this.#cell(name).getBoundingClientRect(), frame.getBoundingClientRect()];
    frame.scrollBy(inner.x - outer.x - outer.width / 2, inner.y - outer.y - outer.height / 2);
  }

  /** Puts the focus on the cell that had it last. */
  focus() {
    this.#board.focus();
  }

  /** @param {string} name */
  #cell(name) {
    const [r, c] = this.#board.topology.cellNamed(name);
    return this.#board.cells[r][c];
  }
}
