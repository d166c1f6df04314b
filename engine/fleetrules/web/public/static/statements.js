// Finding the `extends` and `param` statements of a text, which need not load, and changing them.
//
// A change is `{start, end, text}`: a stretch of the text, and what takes its place.

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const STRING = `"[^"\\n]*"`;
const ENTRY = `(?:${NAME}|${STRING})`;
const [WORD_START, WORD_END] = [String.raw`(?<![\p{L}\p{N}_.])`, String.raw`(?![\p{L}\p{N}_])`];
const HEADER = new RegExp(String.raw`${WORD_START}ruleset\s+${NAME}(\s*${STRING})?`, "u");
// No word is reserved, so a ruleset or a param may be called `extends`.
const EXTENDS = new RegExp(
  String.raw`${WORD_START}extends(?<!(?:ruleset|rule|claim|drop)\s+extends)${WORD_END}\s*(${ENTRY}(?:\s*,\s*${ENTRY})*)`,
  "du",
);
const PARAM = new RegExp(
  String.raw`${WORD_START}param\s+(${NAME})\s*(?:${STRING}\s*)?=\s*((?:-\s*)?\d+|true|false)${WORD_END}` +
    String.raw`(?:\s*,\s*range[-\s\d.]*\d)?`,
  "dgu",
);

/** The text with spaces for its comments and for all that is between quotes. Offsets stay the same. */
const masked = (text) =>
  text.replace(/#[^\n]*|"(?:[^"\\\n]|\\[^\n])*"/g, (found) =>
    found[0] === "#" ? " ".repeat(found.length) : `"${" ".repeat(found.length - 2)}"`,
  );

const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;

const asEntry = (name) => (new RegExp(`^${NAME}$`, "u").test(name) ? name : quoted(name));

/** The entries after `extends`, each as `{name, start, end}`. The first is the game. */
export function entriesOf(text) {
  const list = EXTENDS.exec(masked(text));
  if (!list) return [];
  return Array.from(list[1].matchAll(new RegExp(ENTRY, "gu")), ({ 0: entry, index }) => {
    const start = list.indices[1][0] + index;
    const end = start + entry.length;
    const name = entry[0] === '"' ? text.slice(start + 1, end - 1).replace(/\\(.)/g, "$1") : entry;
    return { name, start, end };
  });
}

/** A whole file that only extends the ruleset of this name, which is a word. */
export const extending = (name) => `ruleset my_${name}\nextends ${name}\n`;

/** The text must have an `extends`. */
export function addEntry(text, name) {
  const { end } = entriesOf(text).at(-1);
  return { start: end, end, text: `, ${asEntry(name)}` };
}

/** Takes a later entry out, with the comma before it. A comment between the two stays. */
export function removeEntry(text, name) {
  const entries = entriesOf(text);
  const at = entries.findLastIndex((entry) => entry.name === name);
  const [start, { start: own, end }] = [entries[at - 1].end, entries[at]];
  const comma = masked(text).indexOf(",", start);
  const between = text.slice(start, comma) + text.slice(comma + 1, own);
  return { start, end, text: between.trim() ? between : "" };
}

/** The text's own params, each with its `name`, its `value` as written and the `span` of that, and its `end`. */
export const paramsOf = (text) =>
  Array.from(masked(text).matchAll(PARAM), (found) => ({
    name: found[1],
    value: found[2].replace(/\s/g, ""),
    span: found.indices[2],
    end: found.indices[0][1],
  }));

/** Changes the param's line, or else adds one with the text and the range of its JSON Schema. */
export function setParam(text, name, value, { title, minimum, maximum }) {
  const params = paramsOf(text);
  const own = params.find((param) => param.name === name);
  if (own) return { start: own.span[0], end: own.span[1], text: value };

  const words = title === name ? "" : ` ${quoted(title)}`;
  const range = minimum === undefined ? "" : `, range ${minimum}..${maximum}`;
  const line = `param ${name}${words} = ${value}${range}`;
  const plain = masked(text);
  const header = HEADER.exec(plain);
  const after = Math.max(
    header ? header.index + header[0].length : 0,
    entriesOf(text).at(-1)?.end ?? 0,
    params.at(-1)?.end ?? 0,
  );
  // A comment at the end of that line stays with it, and a statement there moves to the next.
  const rest = plain.slice(after).match(/^[ \t]*/)[0];
  const end = after + rest.length;
  const isLineEnd = end === text.length || text[end] === "\n";
  const gap = params.length ? "\n" : "\n\n";
  return isLineEnd ? { start: end, end, text: gap + line } : { start: after, end, text: `${gap}${line}\n` };
}
