// How all of this browser's games stand, for the list of games and for the tab's title.
//
// One short request asks about them all. It never waits for news, so a hidden tab can go on asking without
// holding one of the browser's few connections.

import { Refusal, ask } from "./api.js";
import { byId, fill, plural } from "./dom.js";
import { awaitedFleets } from "./people.js";
import { allGames, seatsIn, standings } from "./seats.js";
import { browser } from "./store.js";

/** @import { Status } from "../fleetrules.js" */
/** @import { KeptSeat, Standing } from "./seats.js" */

const POLL_MILLISECONDS = 3000;
// The engine's limit for one request.
const SEATS_AT_ONCE = 200;

const news = new EventTarget();
/** @type {string | undefined} The id of the game on show. */
let shown;
// Ends the pause before the next request. During a request it asks for another at once.
let hurry = () => {};

/**
 * The seat of these that is to place a fleet or to move, if any.
 * @param {KeptSeat[]} seats
 * @param {Pick<Status, "state" | "placed" | "turn">} status
 */
export function dueSeat(seats, { state, placed, turn }) {
  if (state === "placing") return seats.find(({ player }) => !placed[player]);
  return state === "playing" ? seats.find(({ player }) => player === turn) : undefined;
}

/**
 * Whether another player has begun the next match, and this browser has yet to follow.
 * @param {KeptSeat[]} seats
 */
export const isRematchOffered = ([seat]) =>
  Boolean(standings.recall(seat)?.rematch) && !seatsIn(seat.id)[0]?.hasPlayedAgain;

/**
 * A game in a few `words`, and its `phase`: due (it waits for this browser), waiting, over or gone.
 * @type {(seats: KeptSeat[]) => {phase: "due" | "waiting" | "over" | "gone", words: string}}
 */
export function summary(seats) {
  const standing = standings.recall(seats[0]);
  if (!standing) return { phase: "waiting", words: "Loading…" };
  if (standing.isGone) return { phase: "gone", words: "Expired" };
  if (isRematchOffered(seats)) return { phase: "due", words: "Play again?" };
  const { state, names, turn } = standing;
  const due = dueSeat(seats, standing);
  const isShared = seats.length > 1;
  if (state === "over") return { phase: "over", words: result(standing, isShared) };
  if (standing.is_out && !isShared) return { phase: "waiting", words: "You are out" };
  if (state === "playing" && turn !== null)
    return { phase: due ? "due" : "waiting", words: due && !isShared ? "Your turn" : `${names[turn]}’s turn` };
  if (due) return { phase: "due", words: isShared ? `${names[due.player]} is to place a fleet` : "Place your fleet" };
  return { phase: "waiting", words: `Waiting for ${awaitedFleets(standing)}` };
}

/** @type {(status: Status, isShared: boolean) => string} */
function result({ ending, winner, has_won }, isShared) {
  if (ending === "cancelled") return "Cancelled";
  if (winner === null) return "A draw";
  if (isShared) return "Finished";
  return has_won ? "You won" : "You lost";
}

function showTitle() {
  const others = allGames().filter((seats) => seats[0].id !== shown && summary(seats).phase === "due").length;
  const own = shown ? seatsIn(shown) : [];
  const parts = [
    own.length > 0 && standings.recall(own[0]) && summary(own).words,
    others > 0 && `Your turn in ${plural(others, shown ? "other game" : "game")}`,
  ];
  document.title = [...parts.filter(Boolean), "fleetrules"].join(" · ");
  fill(byId("due"), others > 0 && others);
  byId("home").ariaLabel = others ? `Games: your turn in ${others}` : "Games";
}

function announce() {
  showTitle();
  news.dispatchEvent(new Event("change"));
}

async function askStandings() {
  const seats = allGames().map(([first]) => first);
  for (let start = 0; start < seats.length; start += SEATS_AT_ONCE) {
    const some = seats.slice(start, start + SEATS_AT_ONCE);
    const { matches } = await ask("read_statuses", { seats: some.map(({ id, token }) => ({ id, token })) });
    some.forEach((seat, at) => {
      // A game that is gone keeps its names, so that the list can still tell which it was.
      /** @type {Standing} */
      const standing = matches[at] ?? { ...standings.recall(seat), isGone: true };
      if (seatsIn(seat.id).length) standings.keep(seat, standing);
    });
  }
}

/** Keeps the standings fresh for as long as the page is open. */
export async function keepOverview() {
  browser.watch("seats.", refreshOverview);
  document.addEventListener("visibilitychange", refreshOverview);
  for (;;) {
    /** @type {Promise<void>} */
    const hurried = new Promise((resume) => (hurry = resume));
    try {
      await askStandings();
    } catch (error) {
      // The standings stay as they were until the next round.
      if (!(error instanceof Refusal)) throw error;
    }
    announce();
    const timer = setTimeout(hurry, POLL_MILLISECONDS);
    await hurried;
    clearTimeout(timer);
  }
}

/** Something has changed, so the engine is asked at once. */
export const refreshOverview = () => hurry();

/**
 * Tells which game is on show, for the tab's title.
 * @param {string | undefined} id
 */
export function setShownGame(id) {
  shown = id;
  showTitle();
  refreshOverview();
}

/**
 * Calls `changed()` after each answer of the engine, until the signal is aborted.
 * @type {(changed: () => void, signal: AbortSignal) => void}
 */
export const onOverview = (changed, signal) => news.addEventListener("change", changed, { signal });
