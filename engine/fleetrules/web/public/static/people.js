// Who is at a table, and the invitations of those who have yet to come.

import { h, sentence } from "./dom.js";
import { linkField, linkToMatch, reachWarning } from "./links.js";

/** @import { Side } from "../fleetrules.js" */
/** @import { Child } from "./dom.js" */
/** @import { Game } from "./play.js" */

/** @type {Record<string, string | undefined>} */
const STRENGTHS = { random: "easy", hunt: "medium", odds: "hard" };

/**
 * A bot as a choice in a menu, with the name that it has in a game, such as "Medium: Hunt bot".
 * @param {string} bot
 */
export const botChoice = (bot) => [STRENGTHS[bot] ?? [], `${bot} bot`].flat().map(sentence).join(": ");

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/**
 * The name of a ruleset as a player reads it.
 * @param {string} name
 */
export const gameTitle = (name) => sentence(name.replaceAll("_", " "));

const ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"];

/**
 * What a person without a name is called. The rulebook tells players apart in the same way.
 * @param {number} player
 */
export const seatName = (player) => `${ORDINALS[player]} player`;

/** @param {number} player */
export const seatNumber = (player) => h("span.seat", { "aria-hidden": true }, player + 1);

/**
 * These players in one phrase. Those who have yet to join have no names, and are counted.
 * @type {(side: Pick<Side, "names" | "invited">, players: number[]) => string}
 */
export function together({ names, invited }, players) {
  const present = players.filter((player) => !invited.includes(player)).map((player) => names[player]);
  const absent = players.length - present.length;
  return listed(absent ? [...present, absent === 1 ? "a friend" : `${absent} friends`] : present);
}

/**
 * Those whose fleets are not placed yet.
 * @param {Pick<Side, "names" | "invited" | "placed">} side
 */
export const awaitedFleets = (side) =>
  together(
    side,
    [...side.names.keys()].filter((player) => !side.placed[player]),
  );

/**
 * The list of players.
 * @param {Pick<Side, "names" | "bots" | "invited"> & {placed?: boolean[]}} side A side, or an invitation.
 * @param {number[]} here The players at this screen.
 * @param {(player: number) => Child} extra More to show below a player.
 */
export function roster({ names, bots, invited, placed }, here, extra = () => null) {
  /** @param {number} player */
  const placeholder = (player) => (here.includes(player) ? "You" : seatName(player));
  /** @param {number} player */
  function role(player) {
    if (invited.includes(player)) return null;
    if (bots[player]) return STRENGTHS[bots[player]];
    return here.includes(player) && (here.length > 1 ? "at this screen" : "you");
  }
  /** @param {number} player */
  function progress(player) {
    if (invited.includes(player)) return !here.includes(player) && h("span.chip", {}, "Invited");
    if (!placed) return null;
    return placed[player] ? h("span.chip.good", {}, "Ready") : h("span.chip", {}, "Placing");
  }
  /** @type {(name: string, player: number) => HTMLElement} */
  const entry = (name, player) =>
    h(
      "li",
      {},
      seatNumber(player),
      h(
        "span.who",
        {},
        h("strong", {}, invited.includes(player) ? placeholder(player) : name),
        " ",
        role(player) && h("span.quiet", {}, role(player)),
      ),
      progress(player),
      extra(player),
    );
  return h("ol.roster", { "aria-label": "Players, in the order of their turns" }, names.map(entry));
}

/** @type {(side: Side, player: number, invite: string) => HTMLElement} */
function invitationField({ id }, player, invite) {
  const url = linkToMatch(id, invite);
  const field = linkField(url, { id: `link-${player}`, label: `Invitation for the ${seatName(player).toLowerCase()}` });
  // To close the phone's list of apps without choosing one is no fault.
  const share = () => navigator.share({ url }).catch(() => {});
  if ("share" in navigator) field.append(h("button", { id: `share-${player}`, click: share }, "Send"));
  return field;
}

/**
 * The roster of a game that has yet to begin, with the unused invitations that this browser holds.
 * @type {(game: Game, side: Side) => Child}
 */
export function gathering({ seats, invitations, isLocal }, side) {
  /** @param {number} player */
  const isOpen = (player) => side.invited.includes(player) && invitations[player];
  const here = seats.map(({ player }) => player);
  const open = side.invited.filter(isOpen);
  const advice = open.length > 1 ? "Send each friend a link of their own." : "Send this link to your friend.";
  return [
    open.length > 0 && h("p.lead", {}, `${advice} A link works for one person.`),
    roster(side, here, (player) => isOpen(player) && invitationField(side, player, invitations[player])),
    open.length > 0 && reachWarning(isLocal),
  ];
}
