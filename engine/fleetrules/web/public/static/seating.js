// Getting seats: by starting a match, by an invitation, or by playing again.

import { ask } from "./api.js";
import { annotate, keep, seatsIn } from "./seats.js";
import { browser } from "./store.js";

const SECRET_BYTES = 24;

const newSecret = () => crypto.getRandomValues(new Uint8Array(SECRET_BYTES)).join(".");

/** What tells this browser from other guests, so that it gets its seat again if an answer is lost. */
function ownSecret() {
  if (!browser.recall("secret")) browser.keep("secret", newSecret());
  return browser.recall("secret");
}

function seated({ id, player, token }, more) {
  const seat = { id, player, token, begun: Date.now(), ...more };
  keep(seat);
  return seat;
}

/**
 * Starts a match, and returns the host's seat. `rules` chooses the ruleset as in any request. `lineup` has an
 * entry for each seat, the host's first: a `bot`, or a person, who may have a `name` and be `isHere`.
 */
export async function begin(rules, lineup) {
  const bots = lineup.map(({ bot }) => bot ?? null);
  const made = await ask("create_match", { ...rules, bots, name: lineup[0].name, secret: newSecret() });
  const guests = [...lineup.keys()].filter((player) => player > 0 && !bots[player]);
  const invites = made.invites ?? [made.invite];
  const links = Object.fromEntries(guests.map((player, at) => [player, invites[at]]));
  const companions = guests.flatMap((player) => (lineup[player].isHere ? { player, name: lineup[player].name } : []));
  return seated(made, { links, companions });
}

/** Takes the seats of those who share the host's screen, as far as that has not been done yet. */
export async function seatCompanions(id) {
  const host = seatsIn(id).find(({ companions }) => companions?.length);
  if (!host) return;
  for (const { player, name } of host.companions) {
    // A name that the match already has must not cost its owner the seat.
    await join(id, host.links[player], name).catch((error) =>
      error.cause === "name" ? join(id, host.links[player]) : Promise.reject(error),
    );
  }
  keep({ ...host, companions: [] });
}

const asGuest = (id, name, request) => ask(name, { ...request, id, secret: ownSecret() });

/** What a guest may know before joining. The invitation is not used up. */
export const readInvitation = (id, invite) => asGuest(id, "read_invitation", { invite });

export const join = async (id, invite, name) => seated(await asGuest(id, "join_match", { invite, name }));

/** Takes the same seats in the match that follows this one, and returns its id. */
export async function playAgain(seats) {
  const { id } = await ask("rematch", { id: seats[0].id, token: seats[0].token });
  if (!seatsIn(id).length) for (const seat of seats) seated({ ...seat, id });
  annotate(seats[0].id, { hasPlayedAgain: true });
  return id;
}
