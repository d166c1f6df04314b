// Picking the latest news out of a view's log.

/** @import { LogEntry, View } from "../fleetrules.js" */

const MOVES = ["shot", "weapon", "scan", "ship_move", "ability"];
// Their cells have been struck or scanned, or have changed in some other way.
const ON_CELLS = ["shot", "weapon", "scan", "replies", "backfire", "repair", "exposed"];
// These tell more of the move before them, and make no sense without it.
const SEQUELS = ["replies", "told", "exposed", "repair"];

/** @type {(entry: LogEntry, view: View) => boolean} */
export const isOwnMove = ({ type, player }, view) => player === view.player && MOVES.includes(type);

/**
 * The entries from the player's own last move on. For a player who is out, that is anyone's last move.
 * @param {View} view
 */
export function latestEntries(view) {
  const isOut = view.out.includes(view.player);
  const start = view.log.findLastIndex((entry) => (isOut ? MOVES.includes(entry.type) : isOwnMove(entry, view)));
  return view.log.slice(Math.max(0, start));
}

/**
 * The entries as paragraphs, each of which is a list of those that are read together.
 * @param {LogEntry[]} entries
 */
export function paragraphs(entries) {
  /** @type {LogEntry[][]} */
  const found = [];
  for (const entry of entries) {
    const last = found.at(-1) ?? [];
    const [first] = last;
    if (SEQUELS.includes(entry.type) && first?.move === entry.move && first.player === entry.player) last.push(entry);
    else found.push([entry]);
  }
  return found;
}

/**
 * The entries that put marks on a sea.
 * @param {LogEntry[]} entries
 */
export const onSeas = (entries) =>
  entries.filter(({ type, sea, cells }) => ON_CELLS.includes(type) && sea !== null && cells.length);

/** @type {(entries: LogEntry[], sea: number | null) => Set<string>} */
export const cellsIn = (entries, sea) =>
  new Set(onSeas(entries).flatMap((entry) => (entry.sea === sea ? entry.cells : [])));

/**
 * What the rules said as the turn began that the player now has, such as a roll.
 * @param {View} view
 */
export function saidThisTurn({ log, player, turn, round }) {
  return turn === player
    ? log.filter((entry) => entry.type === "turn" && entry.player === player && entry.round === round)
    : [];
}
