// What this browser keeps of its games. The server keeps the games themselves.
//
// A seat is `{id, player, token, begun}`: a match, and who one is in it. A host's seat also has the
// invitations by player, as `links`, and the `companions` at its screen who have yet to be seated. Each of those
// then has a seat in this browser too. A seat `hasPlayedAgain` once it has gone on to the next match,
// and has its rulebook's `title` once the game has been opened.

import { browser } from "./store.js";

const key = (shelf, { id, player }) => `${shelf}.${id}.${player}`;

/** One value for each seat, which goes when the seat is forgotten. */
const shelf = (name) => ({
  recall: (seat) => browser.recall(key(name, seat)),
  keep: (seat, value) => browser.keep(key(name, seat), value),
  forget: (seat) => browser.forget(key(name, seat)),
});

/** The ships that have been placed so far. */
export const draftFleets = shelf("fleets");
/** A move that has had no answer yet, as `{move, after}`. */
export const unansweredMoves = shelf("moves");
/** How the match stood when the server last told. */
export const standings = shelf("standings");

/** In the order of play. */
export const seatsIn = (id) => browser.all(`seats.${id}.`).sort((a, b) => a.player - b.player);

/** For each game its seats, the latest game first. */
export function allGames() {
  const latestFirst = browser.all("seats.").sort((a, b) => b.begun - a.begun);
  return [...new Set(latestFirst.map(({ id }) => id))].map(seatsIn);
}

export const keep = (seat) => browser.keep(key("seats", seat), seat);

/** Adds these fields to the seats that are held in a match. */
export function annotate(id, fields) {
  for (const seat of seatsIn(id)) keep({ ...seat, ...fields });
}

/** Whether some seat will be gone with the page, because the browser forbids storage or has no room. */
export const areSeatsAtRisk = () => browser.hasUnsaved("seats.");

/** Only the player may ask for this: a token is never given again. */
export function forget(seat) {
  browser.forget(key("seats", seat));
  for (const each of [draftFleets, unansweredMoves, standings]) each.forget(seat);
}

/** The invitations that were made with these seats, by player. An earlier release kept the one `invite`. */
export const invitationsOf = (seats) =>
  Object.assign({}, ...seats.map(({ links, invite }) => links ?? (invite && { 1: invite })));
