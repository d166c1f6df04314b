// The lists that several views share.

import { kindsOf } from "./board.js";
import { h, note, prose, sentence } from "./dom.js";
import { isShifted } from "./topology.js";

export const cellsOf = (violations) => new Set(violations.flatMap(({ cells }) => cells));

/** Without an editor, they have no links. */
export function violationList(violations, editor) {
  return violations.map((found) =>
    note("bad", h("strong", {}, found.rule), " ", prose(found.message), " ", editor?.link(found)),
  );
}

export function validNote(play, remark) {
  return note(
    "good",
    h("strong", {}, "Valid"),
    " This board meets every rule. ",
    remark && `${remark} `,
    h("button.where", { click: play }, "Play this fleet"),
  );
}

/** What a check has said. `valid` is what to show if all is well. */
export function verdict(report, valid, editor) {
  if (report.valid === null) return note("open", h("strong", {}, "Unknown"), " ", sentence(report.reason));
  return report.valid ? valid : violationList(report.violations, editor);
}

export function silhouette(shape, rows) {
  const part = (mark) => (mark === "." ? "i" : mark === "H" ? "i.vital" : "i.hull");
  const cells = rows.flatMap((row, r) =>
    Array.from(row, (mark) => h(part(mark) + (isShifted(shape, r) ? ".shifted" : ""))),
  );
  return h(
    `span.silhouette.${shape.cell_shape}`,
    { "aria-hidden": true, "--columns": rows[0].length, "--longest": Math.max(rows.length, rows[0].length) },
    cells,
  );
}

/** Each of a kind's shapes, and then the words. */
export function kindLabel(board, { shapes, letter }, words) {
  const drawn = shapes.map((rows, at) => [at > 0 && h("span.quiet", {}, "or"), silhouette(board, rows)]);
  return [drawn, h("span", {}, words), letter && h("code", { title: "Its mark" }, letter)];
}

export function fleetList(outline) {
  const entry = (kind) =>
    h(
      "li",
      {},
      kindLabel(outline.board, kind, `${kind.min === kind.max ? kind.min : `${kind.min}–${kind.max}`} × ${kind.name}`),
    );
  return h("ul.fleet", {}, [...kindsOf(outline).values()].filter(({ max }) => max).map(entry));
}
