// What this browser keeps of its seats in games. The engine keeps the games themselves.

import { browser } from "./store.js";

/** @import { Status } from "../fleetrules.js" */
/** @import { StoredShip } from "./placing.js" */

/**
 * A match, and who one is in it.
 * @typedef {object} KeptSeat
 * @property {string} id
 * @property {number} player
 * @property {string} token
 * @property {number} begun When the seat was taken.
 * @property {Record<number, string>} [links] The host's invitations, by player.
 * @property {{player: number, name?: string}[]} [companions] Those at the host's screen who have yet to be seated.
 * @property {boolean} [hasPlayedAgain] Whether it has gone on to the next match.
 * @property {string} [title] The rulebook's title, once the game has been opened.
 * @property {string} [invite] The one invitation, as an earlier release kept it.
 * @property {string} [ruleset] The name of the rules, as an earlier release kept it.
 */

/**
 * How a match stood when the engine last told. One that `isGone` keeps what was known of it, if anything.
 * @typedef {(Status & {isGone?: undefined}) | (Partial<Status> & {isGone: true})} Standing
 */

/** @type {(name: string, seat: KeptSeat) => string} */
const key = (name, { id, player }) => `${name}.${id}.${player}`;

/**
 * One value for each seat, which goes when the seat is forgotten.
 * @template Value
 * @typedef {object} BySeat
 * @property {(seat: KeptSeat) => Value | null} recall
 * @property {(seat: KeptSeat, value: Value) => void} keep
 * @property {(seat: KeptSeat) => void} forget
 */

/** @type {<Value>(name: string) => BySeat<Value>} */
const bySeat = (name) => ({
  recall: (seat) => browser.recall(key(name, seat)),
  keep: (seat, value) => browser.keep(key(name, seat), value),
  forget: (seat) => browser.forget(key(name, seat)),
});

/** @type {BySeat<{placed?: StoredShip[]}>} The ships that have been placed so far. */
export const draftFleets = bySeat("fleets");
/** @type {BySeat<{move: string, after: number}>} A move that has had no answer yet. */
export const unansweredMoves = bySeat("moves");
/** @type {BySeat<Standing>} */
export const standings = bySeat("standings");

/** @type {(start: string) => KeptSeat[]} */
const keptSeats = (start) => browser.all(`seats.${start}`);

/**
 * The seats that are held in a match, in the order of play.
 * @param {string} id
 */
export const seatsIn = (id) => keptSeats(`${id}.`).sort((a, b) => a.player - b.player);

/** For each game its seats, the latest game first. */
export function allGames() {
  const latestFirst = keptSeats("").sort((a, b) => b.begun - a.begun);
  return [...new Set(latestFirst.map(({ id }) => id))].map(seatsIn);
}

/** @param {KeptSeat} seat */
export const keep = (seat) => browser.keep(key("seats", seat), seat);

/**
 * Adds these fields to the seats that are held in a match.
 * @type {(id: string, fields: Partial<KeptSeat>) => void}
 */
export function annotate(id, fields) {
  for (const seat of seatsIn(id)) keep({ ...seat, ...fields });
}

/** Whether some seat will be gone with the page, because the browser forbids storage or has no room. */
export const areSeatsAtRisk = () => browser.hasUnsaved("seats.");

/**
 * Only the player may ask for this: a token is never given again.
 * @param {KeptSeat} seat
 */
export function forget(seat) {
  browser.forget(key("seats", seat));
  for (const each of [draftFleets, unansweredMoves, standings]) each.forget(seat);
}

/**
 * The invitations that were made with these seats, by player.
 * @type {(seats: KeptSeat[]) => Record<number, string>}
 */
export const invitationsOf = (seats) =>
  Object.assign({}, ...seats.map(({ links, invite }) => links ?? (invite && { 1: invite })));
