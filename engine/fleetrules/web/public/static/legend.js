// The key to the marks that are on a game's boards.

import { h } from "./dom.js";

/** @import { CellLook, Key } from "./looks.js" */

/**
 * `looks` are those of all cells. Cells that look alike share a line, with all that was said of them.
 * @param {CellLook[]} looks
 */
export function legend(looks) {
  /** @type {Map<string, Key & {says: Set<string>}>} */
  const lines = new Map();
  for (const key of looks.flatMap(({ keys }) => keys)) {
    const id = [key.text, key.classes, key.meaning].join("\n");
    const line = lines.get(id) ?? { ...key, says: new Set() };
    if (key.say) line.says.add(key.say);
    lines.set(id, line);
  }
  const worded = [...lines.values()].map((line) => {
    const says = [...line.says].map((say) => `“${say}”`).join(", ");
    const isPlain = [...line.says].every((say) => say.toLowerCase() === line.meaning);
    return { ...line, words: isPlain ? line.meaning : `${line.meaning}: ${says}` };
  });
  worded.sort((a, b) => a.words.localeCompare(b.words, "en", { numeric: true }));
  return [...worded.filter(({ isShip }) => isShip), ...worded.filter(({ isShip }) => !isShip)].map(
    ({ isShip, classes, text, words }) =>
      h(
        "span",
        {},
        h(["span.cell", ...(isShip ? ["ship"] : []), ...classes].join("."), { "aria-hidden": true }, text),
        words,
      ),
  );
}
