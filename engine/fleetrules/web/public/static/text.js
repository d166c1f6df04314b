// Rule text as far as the page must read it. The engine's parser has the last word.

const BYTE_ORDER_MARK = "\ufeff";
const PIECE = /#[^\n]*|"(?:[^"\\\n]|\\[^\n])*"?|[(){}[\],:]|(?!^\ufeff)[^ \t\n#"(){}[\],:]+/g;

/**
 * All but comments and spaces, as matches.
 * @param {string} text
 */
export const pieces = (text) => [...text.matchAll(PIECE)].filter(([piece]) => piece[0] !== "#");

/**
 * Texts that differ only in comments and layout have the same.
 * @param {string} text
 */
export const meaningOf = (text) =>
  pieces(text)
    .map(([piece]) => piece)
    .join("\n");

/**
 * The name after a keyword such as `ruleset`, even in a text that does not load.
 * @param {string} keyword
 * @param {string} text
 */
export function wordAfter(keyword, text) {
  const found = pieces(text).map(([piece]) => piece);
  return found.find((piece, at) => found[at - 1] === keyword && /^[\p{L}_][\p{L}\p{N}_]*$/u.test(piece));
}

/** @type {(text: string, offset: number) => number} */
export const lineAt = (text, offset) => text.slice(0, offset).split("\n").length;

/**
 * The offset of a line's first column. The engine's columns do not count a byte order mark.
 * @param {string} text
 * @param {number} line
 */
export function lineStart(text, line) {
  if (line === 1 && text.startsWith(BYTE_ORDER_MARK)) return BYTE_ORDER_MARK.length;
  return text.split("\n", line - 1).reduce((sum, { length }) => sum + length + 1, 0);
}

/**
 * The engine counts in code points, and JavaScript in UTF-16 units.
 * @type {(text: string, codePoints: number) => number}
 */
export const unitsIn = (text, codePoints) => Array.from(text).slice(0, codePoints).join("").length;

/** @type {(text: string, units: number) => number} */
export const codePointsIn = (text, units) => Array.from(text.slice(0, units)).length;

/**
 * The offset of a line and a column of the engine's. Past the end of the line or the text, it is that end.
 * @param {string} text
 * @param {number} line
 * @param {number} column
 */
export function offsetOf(text, line, column) {
  const start = Math.min(lineStart(text, line), text.length);
  const [rest = ""] = text.slice(start).split("\n", 1);
  return start + unitsIn(rest, column - 1);
}
