// Getting seats: by starting a match, by an invitation, or by playing again.

import { ask, isRefusal } from "./api.js";
import { annotate, keep, seatsIn } from "./seats.js";
import { browser } from "./store.js";

/** @import { Choice, CreateMatchRequest } from "../fleetrules.js" */
/** @import { KeptSeat } from "./seats.js" */

/**
 * Who is to take a seat: a `bot`, a person who `isHere` at this screen, or else a friend who is invited.
 * @typedef {{bot?: NonNullable<CreateMatchRequest["bot"]>, isHere?: boolean, name?: string}} Occupant
 */

const SECRET_BYTES = 24;

const newSecret = () => crypto.getRandomValues(new Uint8Array(SECRET_BYTES)).join(".");

/** What tells this browser from other guests, so that it gets its seat again if an answer is lost. */
function ownSecret() {
  /** @type {string} */
  const secret = browser.recall("secret") ?? newSecret();
  browser.keep("secret", secret);
  return secret;
}

/** @type {(seat: Pick<KeptSeat, "id" | "player" | "token">, more?: Partial<KeptSeat>) => KeptSeat} */
function seated({ id, player, token }, more) {
  const seat = { id, player, token, begun: Date.now(), ...more };
  keep(seat);
  return seat;
}

/**
 * Starts a match, and returns the host's seat.
 * @param {Choice} rules
 * @param {Occupant[]} lineup One for each seat, the host's first.
 */
export async function begin(rules, lineup) {
  const bots = lineup.map(({ bot }) => bot ?? null);
  const made = await ask("create_match", { ...rules, bots, name: lineup[0].name, secret: newSecret() });
  const guests = [...lineup.keys()].filter((player) => player > 0 && !bots[player]);
  const invites = made.invites ?? (made.invite ? [made.invite] : []);
  const links = Object.fromEntries(guests.map((player, at) => [player, invites[at]]));
  const companions = guests.flatMap((player) => (lineup[player].isHere ? { player, name: lineup[player].name } : []));
  return seated(made, { links, companions });
}

/**
 * Takes the seats of those who share the host's screen, as far as that has not been done yet.
 * @param {string} id
 */
export async function seatCompanions(id) {
  const host = seatsIn(id).find(({ companions }) => companions?.length);
  if (!host?.companions || !host.links) return;
  for (const { player, name } of host.companions) {
    try {
      await join(id, host.links[player], name);
    } catch (error) {
      if (!isRefusal(error, "conflict") || error.cause !== "name") throw error;
      // A name that the match already has must not cost its owner the seat.
      await join(id, host.links[player]);
    }
  }
  keep({ ...host, companions: [] });
}

/**
 * What a guest may know before joining. The invitation is not used up.
 * @param {string} id
 * @param {string} invite
 */
export const readInvitation = (id, invite) => ask("read_invitation", { id, invite, secret: ownSecret() });

/** @type {(id: string, invite: string, name?: string) => Promise<KeptSeat>} */
export const join = async (id, invite, name) =>
  seated(await ask("join_match", { id, invite, name, secret: ownSecret() }));

/**
 * Takes the same seats in the match that follows this one, and returns its id.
 * @param {KeptSeat[]} seats
 */
export async function playAgain(seats) {
  const { id } = await ask("rematch", { id: seats[0].id, token: seats[0].token });
  if (!seatsIn(id).length) for (const seat of seats) seated({ ...seat, id });
  annotate(seats[0].id, { hasPlayedAgain: true });
  return id;
}
