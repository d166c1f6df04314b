// The lists that several views share.

import { h, note, prose } from "./dom.js";

export const cellsOf = (violations) => new Set(violations.flatMap(({ cells }) => cells));

export function violationList(violations, editor) {
  return violations.map((found) => note("bad", h("strong", {}, found.rule), " ", prose(found.message), " ", editor.link(found)));
}

function silhouette(rows) {
  const cells = rows.flatMap((row) => Array.from(row, (mark) => h(mark === "." ? "i" : mark === "H" ? "i.vital" : "i.hull")));
  const element = h("span.silhouette", { "aria-hidden": true }, cells);
  element.style.setProperty("--columns", rows[0].length);
  return element;
}

export function fleetList({ fleet }) {
  const entry = ({ kind, min, max, orientations }) => {
    const flattest = orientations.reduce((best, rows) => (rows.length < best.length ? rows : best));
    return h("li", {}, silhouette(flattest), `${min === max ? min : `${min}–${max}`} × ${kind}`);
  };
  return h("ul.fleet", {}, fleet.filter(({ max }) => max).map(entry));
}
