// Labels that fit in a cell: for the kinds of ship, and for the replies that have been heard.

/** @import { Heard, Kind } from "../fleetrules.js" */

// The referee's own replies, for which the signs of a miss and a hit stand.
const USUAL = ["Miss", "Hit"];
// No more fits in a cell.
const LONGEST_LABEL = 2;
// A short number, or a cell's name.
const FIGURE = /^(?=.{1,3}$).*\d/u;

/** @type {(text: string) => string[]} */
const wordsOf = (text) => text.match(/[\p{L}\p{N}]+|\p{Extended_Pictographic}/gu) ?? [text];

/**
 * The figure in a reply, if it has just one.
 * @param {string} say
 */
function figureIn(say) {
  const figures = wordsOf(say).filter((word) => FIGURE.test(word));
  return figures.length === 1 ? figures[0] : undefined;
}

/**
 * The labels that would suit a word, shortest first: its initial, and then that with each later letter.
 * @param {string} word
 */
function abbreviations(word) {
  const [initial = "", ...rest] = [...word];
  return [initial.toUpperCase(), ...rest.map((letter) => initial.toUpperCase() + letter.toLowerCase())];
}

/**
 * Gives each item, in order, the first of its choices that is still free, or else a numbered label.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string[]} choices
 * @param {Iterable<string>} reserved
 */
function distinct(items, choices, reserved = []) {
  const taken = new Set(reserved);
  /** @type {Map<Item, string>} */
  const labels = new Map();
  for (const item of items) {
    const wanted = choices(item);
    const stem = [...wanted[wanted.length - 1]].slice(0, LONGEST_LABEL - 1).join("");
    let label = wanted.find((each) => !taken.has(each));
    for (let number = 2; label === undefined; number++) if (!taken.has(stem + number)) label = stem + number;
    taken.add(label);
    labels.set(item, label);
  }
  return labels;
}

/**
 * A label for each of these kinds of ship: its mark, or its initial, or two letters where the initial is shared.
 * @param {Kind[]} kinds
 */
export function kindLabels(kinds) {
  const choices = (/** @type {Kind} */ { mark, name }) => (mark ? [mark] : abbreviations(wordsOf(name).join("")));
  const isShared = (/** @type {Kind} */ kind) =>
    kinds.some((other) => other !== kind && choices(other)[0] === choices(kind)[0]);
  const markedFirst = [...kinds.filter(({ mark }) => mark), ...kinds.filter(({ mark }) => !mark)];
  return distinct(markedFirst, (kind) => choices(kind).slice(isShared(kind) && choices(kind).length > 1 ? 1 : 0));
}

/**
 * A reply's figure, or else an abbreviation of the first word that tells it from the others.
 * @type {(says: string[]) => (say: string) => string[]}
 */
function choicesAmong(says) {
  return (say) => {
    const isShared = (/** @type {string} */ word) =>
      says.some((other) => other !== say && wordsOf(other).includes(word));
    const word = wordsOf(say).find((each) => !isShared(each)) ?? wordsOf(say)[0];
    const figure = figureIn(say);
    return figure ? [figure, abbreviations(say)[0] + figure] : abbreviations(word);
  };
}

/**
 * A label for each of the answers that scans have given.
 * @param {string[]} says
 */
export const scanLabels = (says) => distinct(says, choicesAmong(says));

/**
 * Labels for replies to shots, which are as a view's volleys have them, oldest first. The usual replies get
 * none, and nor does one that is alone in what it means, since the cell's sign tells as much.
 * @param {Heard[]} replies
 * @param {Iterable<string>} taken
 */
export function replyLabels(replies, taken) {
  const meanings = new Map(replies.map(({ say, hit, sunk }) => [say, hit && sunk ? "sunk" : String(hit)]));
  const says = [...meanings.keys()];
  const isAlone = (/** @type {string} */ say) =>
    says.every((other) => other === say || meanings.get(other) !== meanings.get(say));
  const labelled = says.filter((say) => figureIn(say) || !(USUAL.includes(say) || isAlone(say)));
  return distinct(labelled, choicesAmong(says), taken);
}
