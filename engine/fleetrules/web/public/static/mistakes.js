// Showing why the text does not load. The line at fault may lie in a file that the text extends.

import { OWN_FILE } from "./api.js";
import { h, note, prose } from "./dom.js";
import { entriesOf } from "./statements.js";
import { codePointsIn, lineAt, lineStart, unitsIn } from "./text.js";

/**
 * @import { Diagnostic } from "../fleetrules.js"
 * @import { Editor } from "./editor.js"
 */

/**
 * Where to show a mistake in the editor. For one in another file, that is the entry of `extends` that
 * its message opens with, or else that file's entry, or else the whole list.
 * @param {Diagnostic} found
 * @param {string} text
 * @returns {Diagnostic}
 */
export function ownPlace(found, text) {
  const entries = entriesOf(text);
  if (found.file === OWN_FILE || !entries.length) return found;
  const entry =
    entries.find(({ name }) => found.message.startsWith(`\`${name}\``)) ??
    entries.find(({ name }) => found.file === `${name}.rules`);
  const { start, end } = entry ?? { start: entries[0].start, end: entries[entries.length - 1].end };
  const line = lineAt(text, start);
  const column = codePointsIn(text.slice(lineStart(text, line)), start - lineStart(text, line)) + 1;
  return { ...found, file: OWN_FILE, line, column, length: codePointsIn(text.slice(start), end - start) };
}

/**
 * The other file's line, which the editor cannot show.
 * @param {Diagnostic} mistake
 */
function quotation({ file, line, column, length, excerpt }) {
  const [start, end] = [unitsIn(excerpt, column - 1), unitsIn(excerpt, column - 1 + length)];
  const parts = [excerpt.slice(0, start).trimStart(), h("mark", {}, excerpt.slice(start, end)), excerpt.slice(end)];
  return h("div.excerpt", {}, h("span.where", {}, `${file}:${line}`), " ", h("code", {}, parts));
}

/** @type {(found: Diagnostic, editor: Editor) => Element} */
export const mistakeNote = (found, editor) =>
  note(
    "bad",
    editor.linkToMistake(ownPlace(found, editor.text)),
    " ",
    prose(found.message),
    found.hint && h("span.quiet", {}, " – ", prose(found.hint)),
    found.file !== OWN_FILE && quotation(found),
  );
