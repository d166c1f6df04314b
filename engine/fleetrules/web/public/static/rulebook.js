// A rulebook on a page, from the JSON that `describe` answers. It needs board.css, hexagons.css and rulebook.css.

import { Board, VITAL } from "./board.js";
import { h } from "./dom.js";

/**
 * @import { Book, RulebookItem, RulebookPicture } from "../fleetrules.js"
 * @import { BoardShape } from "./topology.js"
 */

const NO_CELL = " ";
/**
 * Any other mark is a filled cell that shows it.
 * @type {Record<string, { classes: string[], text: string }>}
 */
const LOOKS = {
  ".": { classes: [], text: "" },
  "~": { classes: ["land"], text: "" },
  "#": { classes: ["filled"], text: "" },
  H: { classes: ["filled"], text: VITAL },
};

/** @param {string} mark */
const lookOf = (mark) => LOOKS[mark] ?? { classes: ["filled"], text: mark };

/**
 * A picture with labels shows the board, and one without them a shape.
 * @param {RulebookPicture} picture
 */
const isBoard = (picture) => picture.column_labels.length > 0;

/**
 * A picture as the `board` of an outline. It names no cells, so each goes by its position.
 * @type {(picture: RulebookPicture, marks: string[][]) => BoardShape}
 */
function asBoard(picture, marks) {
  const cells = marks.map((row, r) => row.map((_, c) => `${r},${c}`));
  return {
    width: marks[0].length,
    height: marks.length,
    cell_shape: picture.cells,
    wrap: picture.wrap,
    columns: picture.column_labels,
    rows: picture.row_labels,
    cells,
    holes: cells.flatMap((row, r) => row.filter((_, c) => marks[r][c] === NO_CELL)),
    land: [],
  };
}

/**
 * What a picture shows, for one who cannot see it.
 * @type {(picture: RulebookPicture, marks: string[][]) => string}
 */
function inWords(picture, marks) {
  const [columns, rows] = [picture.column_labels, picture.row_labels];
  if (!isBoard(picture)) {
    /** @type {Record<string, string>} */
    const words = { ".": "gap", [NO_CELL]: "gap", "#": "cell", ...picture.legend };
    return `A shape, row by row: ${marks.map((row) => row.map((mark) => words[mark] ?? mark).join(", ")).join("; ")}`;
  }
  const places = Object.entries(picture.legend).map(([mark, words]) => {
    const byRow = marks.flatMap((row, r) => {
      const found = columns.filter((_, c) => row[c] === mark);
      return found.length ? `row ${rows[r]} at ${found.join(", ")}` : [];
    });
    return `${words}: ${byRow.join("; ")}`;
  });
  return ["The board", ...places].join(". ");
}

/** @param {RulebookPicture} picture */
function drawing(picture) {
  const marks = picture.rows.map((row) => Array.from(row));
  const board = new Board(asBoard(picture, marks), "", { labels: isBoard(picture) });
  board.paint((r, c) => lookOf(marks[r][c]));
  board.grid.setAttribute("role", "img");
  board.grid.setAttribute("aria-label", inWords(picture, marks));
  board.element.classList.add(isBoard(picture) ? "whole-board" : "shape");
  return board.element;
}

/**
 * One key serves all the pictures of an item.
 * @param {RulebookPicture[]} pictures
 */
function legend(pictures) {
  const meanings = new Map(pictures.flatMap((picture) => Object.entries(picture.legend)));
  const entries = Array.from(meanings, ([mark, words]) => {
    const { classes, text } = lookOf(mark);
    return h("span", {}, h(["span.cell", ...classes].join("."), {}, text), words);
  });
  return entries.length > 0 && h(`div.legend.${pictures[0].cells}`, { "aria-hidden": true }, entries);
}

/** @param {RulebookPicture[]} pictures */
function figure(pictures) {
  const alternatives = pictures.map((picture, at) => [at > 0 && h("span.quiet", {}, "or"), drawing(picture)]);
  return h("figure", {}, h("div.alternatives", {}, alternatives), legend(pictures));
}

/** @param {RulebookItem} item */
function item({ heading, text, pictures }) {
  const words = [heading && h("h4", {}, heading), text && h("p", {}, text)];
  return h("div.item", {}, h("div.words", {}, words), pictures.length > 0 && figure(pictures));
}

/**
 * An element with a whole rulebook, or with a book of changes. Its `header` has the title and the description.
 * @param {Pick<Book, "title" | "sections"> & Partial<Book>} book
 */
export function rulebook({ title, description, note, sections }) {
  return h(
    "article.rulebook",
    {},
    h("header", {}, h("h2", {}, title), description && h("p", {}, description)),
    note && h("p.opening", {}, note),
    sections.map((section) => h("section", {}, h("h3", {}, section.title), section.items.map(item))),
  );
}
