// The lists that several views share.

import { kindsOf } from "./board.js";
import { h, note, prose, sentence } from "./dom.js";
import { isShifted } from "./topology.js";

/**
 * @import { Outline, Verdict, Violation } from "../fleetrules.js"
 * @import { LabelledKind } from "./board.js"
 * @import { Child } from "./dom.js"
 * @import { Editor } from "./editor.js"
 * @import { BoardShape } from "./topology.js"
 */

/**
 * The elements for a gap and for a vital cell in a ship's drawing. Any other mark is a plain part of its hull.
 * @type {Record<string, string>}
 */
const SILHOUETTE_PARTS = { ".": "i", H: "i.vital" };

/**
 * The names of the cells that are at fault.
 * @param {Violation[]} violations
 */
export const cellsOf = (violations) => new Set(violations.flatMap(({ cells }) => cells));

/**
 * A note for each violation, with a link to its rule.
 * @param {Violation[]} violations
 * @param {Editor} editor
 */
export function violationList(violations, editor) {
  return violations.map((found) =>
    note("bad", h("strong", {}, found.rule), " ", prose(found.message), " ", editor.link(found)),
  );
}

/**
 * @param {() => unknown} play
 * @param {string} [remark]
 */
export function validNote(play, remark) {
  return note(
    "good",
    h("strong", {}, "Valid"),
    " This board meets every rule. ",
    remark && `${remark} `,
    h("button.where", { click: play }, "Play this fleet"),
  );
}

/**
 * What a check has said.
 * @param {Verdict} report
 * @param {HTMLElement} valid What to show if all is well.
 * @param {Editor} editor
 */
export function verdict(report, valid, editor) {
  if (report.valid === null) return note("open", h("strong", {}, "Unknown"), " ", prose(sentence(report.reason ?? "")));
  return report.valid ? valid : violationList(report.violations, editor);
}

/**
 * A small picture of a ship.
 * @param {BoardShape} shape
 * @param {string[]} rows
 */
export function silhouette(shape, rows) {
  const cells = rows.flatMap((row, r) =>
    Array.from(row, (mark) => h((SILHOUETTE_PARTS[mark] ?? "i.hull") + (isShifted(shape, r) ? ".shifted" : ""))),
  );
  return h(
    `span.silhouette.${shape.cell_shape}`,
    { "aria-hidden": true, "--columns": rows[0].length, "--longest": Math.max(rows.length, rows[0].length) },
    cells,
  );
}

/**
 * Each of a kind's shapes, and then the words.
 * @param {BoardShape} board
 * @param {LabelledKind} kind
 * @param {Child} words
 */
export function kindLabel(board, { shapes, letter }, words) {
  const drawn = shapes.map((rows, at) => [at > 0 && h("span.quiet", {}, "or"), silhouette(board, rows)]);
  return [drawn, h("span", {}, words), letter && h("code", { title: "Its mark" }, letter)];
}

/**
 * The kinds of ship in this player's fleet.
 * @param {Outline} outline
 */
export const ownKinds = (outline) => [...kindsOf(outline).values()].filter(({ max }) => max > 0);

/**
 * How many ships of a kind a fleet has, as in "2" or "1–3".
 * @param {LabelledKind} kind
 */
export const numberWanted = ({ min, max }) => (min === max ? String(min) : `${min}–${max}`);

/** @param {Outline} outline */
export function fleetList(outline) {
  const entries = ownKinds(outline).map((kind) =>
    h("li", {}, kindLabel(outline.board, kind, `${numberWanted(kind)} × ${kind.name}`)),
  );
  return h("ul.fleet", {}, entries);
}
