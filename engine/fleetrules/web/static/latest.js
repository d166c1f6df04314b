// Picking the latest news out of a view's log.

const MOVES = ["shot", "weapon", "scan", "ship_move", "ability"];
// Their cells have been struck or scanned, or have changed in some other way.
const ON_CELLS = ["shot", "weapon", "scan", "replies", "backfire", "repair", "exposed"];

/** The entries from the player's own last move on, or all if they have made none. */
export function sinceOwnMove({ log, player }) {
  const last = log.findLastIndex((entry) => entry.player === player && MOVES.includes(entry.type));
  return log.slice(Math.max(0, last));
}

/** The entries that put marks on a sea. */
export const onSeas = (entries) => entries.filter(({ type, sea, cells }) => ON_CELLS.includes(type) && sea !== null && cells.length);

export const cellsIn = (entries, sea) => new Set(onSeas(entries).flatMap((entry) => (entry.sea === sea ? entry.cells : [])));

/** What the rules said as the turn began that the player now has, such as a roll. */
export function saidThisTurn({ log, player, turn, round }) {
  return turn === player ? log.filter((entry) => entry.type === "turn" && entry.player === player && entry.round === round) : [];
}
