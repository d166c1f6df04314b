// Colours for one line of rule text. This only guesses; the server's parser has the last word.

const TOKEN = /(#.*)|("(?:[^"\\]|\\.)*"?)|(\d+)|([\p{L}_][\p{L}\p{N}_]*)(?=(\s*[:(])?)|[^#"\d\p{L}_]+/gsu;

function sortOfWord(word, before, after, words) {
  if (words.keywords.includes(word)) return "keyword";
  if (after?.endsWith("(") && words.functions.includes(word)) return "function";
  if (after?.endsWith(":") && /(^|[{,])\s*$/.test(before)) return "key";
  if (words.statements.includes(word) || words.entries.includes(word)) return "keyword";
  if (words.phrases.includes(word) || word === "map") return "function";
  return words.values.includes(word) ? "number" : "";
}

/** Pairs of text and sort, which together spell the line. */
export function tokens(line, words) {
  return Array.from(line.matchAll(TOKEN), (found) => {
    const [text, comment, string, number, word, after] = found;
    if (word) return [text, sortOfWord(word, line.slice(0, found.index), after, words)];
    return [text, comment ? "comment" : string ? "string" : number ? "number" : ""];
  });
}
