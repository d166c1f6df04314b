// One player's sea on the table: its title and its board.

import { Board } from "./board.js";
import { fill, h } from "./dom.js";
import { listen } from "./pointing.js";

// A board with more rows or columns does not fit a phone at a size that a finger can hit.
const MOST_THAT_FIT = 16;
const SPLASH = [
  { scale: 1.7, opacity: 0.2, zIndex: 2 },
  { scale: 1, opacity: 1, zIndex: 2 },
];
const SPLASH_TIMING = { duration: 450, easing: "ease-out" };

export const isLarge = ({ width, height }) => Math.max(width, height) > MOST_THAT_FIT;

export class Sea {
  #board;
  #title = h("h2");
  #note = h("span");

  /**
   * `press(cell, isTouch, isRepeat)` and `point(cell)` are as in `listen`, with the cell's name.
   * `focus()` is called when the focus is on its board, and `lookAt()` for a tap while it is shown small.
   */
  constructor(shape, player, { press, point, focus, lookAt }) {
    const named = (cell) => cell && shape.cells[cell[0]][cell[1]];
    this.#board = listen(new Board(shape, ""), {
      press: (cell, ...how) => press(named(cell), ...how),
      point: (cell) => point(named(cell)),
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

  /** `note` stands beside the title. The tool in hand can be used on a sea that `isAimedAt`. */
  show({ title, note, isFront, isAimedAt }) {
    fill(this.#title, title);
    fill(this.#note, note);
    this.#board.grid.ariaLabel = [title, note].filter(Boolean).join(", ");
    this.element.classList.toggle("front", isFront);
    this.element.classList.toggle("aimed-at", isAimedAt);
  }

  paint(look) {
    this.#board.paint(look);
  }

  /** All that the board has on a cell, in words. */
  tell(name) {
    return this.#cell(name).title;
  }

  /** Draws the eye to these cells for a moment, unless the person prefers no motion. */
  splash(names) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const name of names) this.#cell(name).animate(SPLASH, SPLASH_TIMING);
  }

  /** Scrolls a board that is larger than its frame, and nothing else, to put a cell in the middle. */
  reveal(name) {
    const frame = this.#board.element;
    const [inner, outer] = [this.#cell(name).getBoundingClientRect(), frame.getBoundingClientRect()];
    frame.scrollBy(inner.x - outer.x - outer.width / 2, inner.y - outer.y - outer.height / 2);
  }

  /** Puts the focus on the cell that had it last. */
  focus() {
    this.#board.grid.querySelector('[tabindex="0"]').focus({ preventScroll: true });
  }

  #cell(name) {
    const [r, c] = this.#board.topology.positions.get(name);
    return this.#board.cells[r][c];
  }
}
