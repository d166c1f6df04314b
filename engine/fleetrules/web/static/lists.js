// The lists that several views share.

import { h, note, prose } from "./dom.js";
import { isShifted } from "./topology.js";

export const cellsOf = (violations) => new Set(violations.flatMap(({ cells }) => cells));

export function violationList(violations, editor) {
  return violations.map((found) => note("bad", h("strong", {}, found.rule), " ", prose(found.message), " ", editor.link(found)));
}

function silhouette(shape, rows) {
  const part = (mark) => (mark === "." ? "i" : mark === "H" ? "i.vital" : "i.hull");
  const cells = rows.flatMap((row, r) => Array.from(row, (mark) => h(part(mark) + (isShifted(shape, r) ? ".shifted" : ""))));
  const element = h(`span.silhouette.${shape.cell_shape}`, { "aria-hidden": true }, cells);
  element.style.setProperty("--columns", rows[0].length);
  return element;
}

export function fleetList({ board, fleet }) {
  const entry = ({ name, mark, min, max, orientations }) => {
    const flattest = orientations.reduce((best, rows) => (rows.length < best.length ? rows : best));
    const count = min === max ? min : `${min}–${max}`;
    return h("li", {}, silhouette(board, flattest), `${count} × ${name}`, mark && h("code", { title: "Its mark" }, mark));
  };
  return h("ul.fleet", {}, fleet.filter(({ max }) => max).map(entry));
}
