// Rule text as far as the page must read it. The server's parser has the last word.

const PIECE = /#[^\n]*|"(?:[^"\\\n]|\\[^\n])*"?|[(){}[\],:]|[^ \t\n#"(){}[\],:]+/g;
const INDENT = "    ";

/** All but comments and spaces, as matches. */
export const pieces = (text) => [...text.matchAll(PIECE)].filter(([piece]) => piece[0] !== "#");

/** Texts that differ only in comments and layout have the same. */
export const meaningOf = (text) =>
  pieces(text)
    .map(([piece]) => piece)
    .join("\n");

/** The name after a keyword such as `ruleset`, even in a text that does not load. */
export function wordAfter(keyword, text) {
  const found = pieces(text).map(([piece]) => piece);
  return found.find((piece, at) => found[at - 1] === keyword && /^[\p{L}_][\p{L}\p{N}_]*$/u.test(piece));
}

export const lineAt = (text, offset) => text.slice(0, offset).split("\n").length;

export const lineStart = (text, line) => text.split("\n", line - 1).reduce((sum, { length }) => sum + length + 1, 0);

/** The server counts in code points, and JavaScript in UTF-16 units. */
export const unitsIn = (text, codePoints) => Array.from(text).slice(0, codePoints).join("").length;

export const codePointsIn = (text, units) => Array.from(text.slice(0, units)).length;

/** For a line that follows this text, and that perhaps begins with a closing bracket. */
export function indentAfter(text, closes) {
  const [all, opened] = [pieces(text), []];
  for (const { 0: piece, index } of all) {
    if ("({[".includes(piece)) opened.push(index);
    else if (")}]".includes(piece)) opened.pop();
  }
  const outer = opened.length ? text.slice(text.lastIndexOf("\n", opened.at(-1)) + 1).match(/^[ \t]*/)[0] : "";
  if (closes) return outer;
  const goesOn = /^(:|=|and|or|\||&|\+)$/.test(all.at(-1)?.[0]);
  return outer + INDENT.repeat(Boolean(opened.length) + goesOn);
}
