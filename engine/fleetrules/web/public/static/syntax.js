// Rule text as a language of CodeMirror: its colours, its indentation and its comments.
//
// This looks at one token at a time, with the words that the engine lists. The engine's parser has the last word.

import {
  StreamLanguage,
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
  tagHighlighter,
  tags,
} from "./vendor/codemirror.js";

/**
 * @import { StringStream } from "@codemirror/language"
 * @import { About } from "../fleetrules.js"
 * @typedef {About["words"]} Words
 *
 * @typedef {object} Reading What is known of the text before a token.
 * @property {number[]} opened For each bracket that is still open, the indentation of its line.
 * @property {string} last The latest token that is no comment.
 */

const INDENT = "    ";
// After one of these, the statement goes on in the next line.
const UNFINISHED = [":", "=", "and", "or", "|", "&", "+"];
// The sorts of tokens. Each is a class in editor.css.
const SORTS = {
  comment: tags.comment,
  call: tags.function(tags.name),
  key: tags.propertyName,
  keyword: tags.keyword,
  number: tags.number,
  string: tags.string,
};

/**
 * The sort of the word that the stream has just read.
 * @param {StringStream} stream
 * @param {Reading} reading
 * @param {Words} words
 */
function sortOfWord(stream, { last }, words) {
  const word = stream.current();
  const opensEntry = last === "{" || last === "," || stream.start === stream.string.search(/\S/);
  if (words.keywords.includes(word)) return "keyword";
  if (stream.match(/^\s*\(/, false) && words.functions.includes(word)) return "call";
  if (stream.match(/^\s*:/, false) && opensEntry) return "key";
  if (words.statements.includes(word) || words.entries.includes(word)) return "keyword";
  if (words.phrases.includes(word) || word === "map") return "call";
  return words.values.includes(word) ? "number" : null;
}

/**
 * Reads a token that is neither a space nor a comment, and gives its sort.
 * @param {StringStream} stream
 * @param {Reading} reading
 * @param {Words} words
 */
function readToken(stream, reading, words) {
  if (stream.match(/^"(?:[^"\\]|\\.)*"?/s)) return "string";
  if (stream.match(/^\d+/)) return "number";
  if (stream.match(/^[\p{L}_][\p{L}\p{N}_]*/u)) return sortOfWord(stream, reading, words);
  if (stream.eat(/[({[]/)) reading.opened.push(stream.indentation());
  else if (stream.eat(/[)}\]]/)) reading.opened.pop();
  else stream.match(/^(?:[<>=!]=|.)/su);
  return null;
}

/**
 * The extensions that make an editor's text rule text.
 * @param {Words} [words] Without them, only comments, texts, numbers and keys have colours.
 */
export function syntax(words = { keywords: [], statements: [], entries: [], functions: [], phrases: [], values: [] }) {
  const language = StreamLanguage.define({
    /** @returns {Reading} */
    startState: () => ({ opened: [], last: "" }),
    token(stream, reading) {
      if (stream.eatSpace()) return null;
      if (stream.match(/^#.*/s)) return "comment";
      const sort = readToken(stream, reading, words);
      reading.last = stream.current();
      return sort;
    },
    indent({ opened, last }, line, { unit }) {
      const outer = opened.at(-1) ?? 0;
      if (/^[)}\]]/.test(line)) return outer;
      return outer + (opened.length ? unit : 0) + (UNFINISHED.includes(last) ? unit : 0);
    },
    languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*[)}\]]$/ },
    tokenTable: SORTS,
  });
  const colours = tagHighlighter(Object.entries(SORTS).map(([sort, tag]) => ({ tag, class: sort })));
  return [language, syntaxHighlighting(colours), indentUnit.of(INDENT), indentOnInput(), bracketMatching()];
}
