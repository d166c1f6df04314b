// The key to the marks that are on a game's boards.

import { h } from "./dom.js";

/** `looks` are those of all cells. Cells that look alike share a line, with all that was said of them. */
export function legend(looks) {
  const lines = new Map();
  for (const key of looks.flatMap(({ keys }) => keys)) {
    const id = [key.text, key.classes, key.meaning].join("\n");
    if (!lines.has(id)) lines.set(id, { ...key, says: new Set() });
    if (key.say) lines.get(id).says.add(key.say);
  }
  const worded = [...lines.values()].map((line) => {
    const says = [...line.says].map((say) => `“${say}”`).join(", ");
    const isPlain = [...line.says].every((say) => say.toLowerCase() === line.meaning);
    return { ...line, words: isPlain ? line.meaning : `${line.meaning}: ${says}` };
  });
  return worded
    .sort((a, b) => Boolean(b.isShip) - Boolean(a.isShip) || a.words.localeCompare(b.words, "en", { numeric: true }))
    .map(({ isShip, classes, text, words }) =>
      h(
        "span",
        {},
        h(["span.cell", ...(isShip ? ["ship"] : []), ...classes].join("."), { "aria-hidden": true }, text),
        words,
      ),
    );
}
