// How the cells of a game's two boards look.

import { VITAL, hulls, kindsOf } from "./board.js";
import { h } from "./dom.js";

const SUNK = "▼";
// By the meanings in the server's legend, and some of the page's own.
const LOOKS = {
  ship: { ship: "#" },
  "vital cell": { ship: "#", text: VITAL },
  hit: { ship: "#", classes: ["hit"], text: "✕" },
  sunk: { ship: "sunk", classes: ["sunk"], text: SUNK },
  "ship, not found": { ship: "#", classes: ["ghost"] },
  miss: { classes: ["miss"], text: "●" },
  "shot, result unknown": { classes: ["unsure"], text: "?" },
  "seen water": { classes: ["seen"], text: "~" },
  scanned: { classes: ["scanned"] },
  land: { classes: ["land"] },
};

const look = (meaning) => ({ ...LOOKS[meaning], meaning });

export function ownLooks(outline, { view, charts }) {
  const [hullAt, wrecks] = [hulls(outline, view.own), new Set(charts.own_wrecks)];
  return (r, c, name) => {
    const hull = hullAt(r, c);
    const found = { ...look(wrecks.has(name) ? "sunk" : (charts.legend[charts.own[r][c]] ?? "water")), ...hull };
    return wrecks.has(name) && hull.kind.letter ? { ...found, text: hull.kind.letter } : found;
  };
}

export function targetLooks(outline, { view, charts, fleets }, scanned) {
  const [kinds, hullAt, scans] = [kindsOf(outline), hulls(outline, fleets?.[1 - view.player]), new Set(scanned)];
  const replies = new Map(view.fired.flatMap((volley) => volley.replies.map((reply) => [reply.cell, reply])));
  // What a scan said stands on the cell that it was aimed at.
  const readings = new Map(
    outline.shots.weapons.flatMap(({ name, scan }) =>
      [...replies].flatMap(([move, { say }]) =>
        scan && move?.startsWith(`${name}@`) ? [[move.slice(name.length + 1), say]] : [],
      ),
    ),
  );
  return (r, c, name) => {
    const [mark, hull, reply] = [charts.legend[charts.target[r][c]], hullAt(r, c), replies.get(name)];
    const kind = hull?.kind ?? kinds.get(charts.wrecks[name]);
    const isSunk = Object.hasOwn(charts.wrecks, name) || (mark === "hit" && reply?.sunk);
    if (hull && !isSunk && mark !== "hit") return { ...look("ship, not found"), ...hull };
    if (!mark && scans.has(name)) {
      const reading = readings.get(name);
      return {
        ...look("scanned"),
        text: reading?.match(/^\D*(\d{1,3})\D*$/)?.[1],
        meaning: reading ? `scanned, “${reading}”` : "scanned, not shot",
      };
    }
    const found = { ...look(isSunk ? "sunk" : (mark ?? "not shot")), kind, ...(hull && { ship: hull.ship }) };
    return {
      ...found,
      text: (isSunk && kind?.letter) || found.text,
      meaning: reply?.say ? `${found.meaning}, “${reply.say}”` : found.meaning,
    };
  };
}

/** The key to those marks that are on the boards. */
export function legend(...boards) {
  const labels = boards.flatMap(({ cells }) => cells.flat().map(({ title }) => title.replace(/^\S+ /, ""))).join("\n");
  const isUsed = (meaning) =>
    ["hit", "miss"].includes(meaning) ||
    (meaning === "vital cell" ? labels.includes(", vital") : `\n${labels}`.includes(`\n${meaning}`));
  return Object.keys(LOOKS)
    .filter(isUsed)
    .map((meaning) => {
      const { ship, classes = [], text } = LOOKS[meaning];
      return h(
        "span",
        {},
        h(["span", "cell", ...(ship ? ["ship"] : []), ...classes].join("."), { "aria-hidden": true }, text),
        meaning,
      );
    });
}
