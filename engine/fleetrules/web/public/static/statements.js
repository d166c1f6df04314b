// Finding the `extends` and `param` statements of a text, which need not load, and changing them.

/** @import { ParamSchema } from "../fleetrules.js" */

/** @typedef {{ start: number, end: number, text: string }} Change A stretch of the text, and what takes its place. */

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const STRING = `"[^"\\n]*"`;
const ENTRY = `(?:${NAME}|${STRING})`;
const [WORD_START, WORD_END] = [String.raw`(?<![\p{L}\p{N}_.])`, String.raw`(?![\p{L}\p{N}_])`];
const HEADER = new RegExp(String.raw`${WORD_START}ruleset\s+${NAME}(\s*${STRING})?`, "u");
// No word is reserved, so a ruleset or a param may be called `extends`.
const EXTENDS = new RegExp(
  String.raw`${WORD_START}extends(?<!(?:ruleset|rule|claim|drop)\s+extends)${WORD_END}\s*(${ENTRY}(?:\s*,\s*${ENTRY})*)`,
  "u",
);
// Its groups are all that comes before the value, the name, and the value.
const PARAM = new RegExp(
  String.raw`${WORD_START}(param\s+(${NAME})\s*(?:${STRING}\s*)?=\s*)((?:-\s*)?\d+|true|false)${WORD_END}` +
    String.raw`(?:\s*,\s*range[-\s\d.]*\d)?`,
  "gu",
);

/**
 * The text with spaces for its comments and for all that is between quotes. Offsets stay the same.
 * @param {string} text
 */
const masked = (text) =>
  text.replace(/#[^\n]*|"(?:[^"\\\n]|\\[^\n])*"/g, (found) =>
    found[0] === "#" ? " ".repeat(found.length) : `"${" ".repeat(found.length - 2)}"`,
  );

/** @param {string} text */
const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** @param {string} name */
const asEntry = (name) => (new RegExp(`^${NAME}$`, "u").test(name) ? name : quoted(name));

/**
 * The entries after `extends`, with where each starts and ends. The first is the game.
 * @param {string} text
 */
export function entriesOf(text) {
  const list = EXTENDS.exec(masked(text));
  if (!list) return [];
  const listStart = list.index + list[0].length - list[1].length;
  return Array.from(list[1].matchAll(new RegExp(ENTRY, "gu")), ({ 0: entry, index }) => {
    const start = listStart + index;
    const end = start + entry.length;
    const name = entry[0] === '"' ? text.slice(start + 1, end - 1).replace(/\\(.)/g, "$1") : entry;
    return { name, start, end };
  });
}

/**
 * A whole file that only extends the ruleset of this name, which is a word.
 * @param {string} name
 */
export const extending = (name) => `ruleset my_${name}\nextends ${name}\n`;

/**
 * The text must have an `extends`.
 * @type {(text: string, name: string) => Change}
 */
export function addEntry(text, name) {
  const [{ end }] = entriesOf(text).slice(-1);
  return { start: end, end, text: `, ${asEntry(name)}` };
}

/**
 * Takes a later entry out, with the comma before it. A comment between the two stays.
 * @type {(text: string, name: string) => Change}
 */
export function removeEntry(text, name) {
  const entries = entriesOf(text);
  const at = entries.findLastIndex((entry) => entry.name === name);
  const [start, { start: own, end }] = [entries[at - 1].end, entries[at]];
  const comma = masked(text).indexOf(",", start);
  const between = text.slice(start, comma) + text.slice(comma + 1, own);
  return { start, end, text: between.trim() ? between : "" };
}

/**
 * The text's own params, each with its `name`, its `value` as written and the `span` of that, and its `end`.
 * @param {string} text
 */
export const paramsOf = (text) =>
  Array.from(masked(text).matchAll(PARAM), ({ 0: whole, 1: head, 2: name, 3: value, index }) => ({
    name,
    value: value.replace(/\s/g, ""),
    span: { start: index + head.length, end: index + head.length + value.length },
    end: index + whole.length,
  }));

/**
 * Changes the param's line, or else adds one with the text and the range of its JSON Schema.
 * @type {(text: string, name: string, value: string, schema: ParamSchema) => Change}
 */
export function setParam(text, name, value, { title, minimum, maximum }) {
  const params = paramsOf(text);
  const own = params.find((param) => param.name === name);
  if (own) return { ...own.span, text: value };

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
  const end = after + plain.slice(after).search(/[^ \t]|$/);
  const isLineEnd = end === text.length || text[end] === "\n";
  const gap = params.length ? "\n" : "\n\n";
  return isLineEnd ? { start: end, end, text: gap + line } : { start: after, end, text: `${gap}${line}\n` };
}
