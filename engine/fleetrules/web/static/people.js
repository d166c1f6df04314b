// Who is at a table, and the invitations of those who have yet to come.

import { h, sentence } from "./dom.js";
import { linkField, linkToMatch, reachWarning } from "./links.js";

const BOTS = {
  random: { strength: "easy", manner: "shoots at random" },
  hunt: { strength: "medium", manner: "follows up its hits" },
  odds: { strength: "hard", manner: "works out the odds" },
};

/** A bot as a choice in a menu, such as "Easy bot: shoots at random". */
export const botChoice = (bot) =>
  BOTS[bot] ? `${sentence(BOTS[bot].strength)} bot: ${BOTS[bot].manner}` : `Bot: ${bot}`;

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** The name of a ruleset as a player reads it. */
export const gameTitle = (name) => sentence(name.replaceAll("_", " "));

export const seatNumber = (player) => h("span.seat", { "aria-hidden": true }, player + 1);

/**
 * The list of players, from a side or an invitation. `here` are the players at this screen, and
 * `extra(player)` may give more to show below one.
 */
export function roster({ names, bots, invited, placed }, here, extra = () => null) {
  function role(player) {
    if (bots[player]) return `${BOTS[bots[player]]?.strength ?? ""} bot`.trim();
    return here.includes(player) && (here.length > 1 ? "at this screen" : "you");
  }
  function progress(player) {
    if (invited.includes(player)) return !here.includes(player) && h("span.chip", {}, "Invited");
    if (!placed) return null;
    return placed[player] ? h("span.chip.good", {}, "Ready") : h("span.chip", {}, "Placing");
  }
  const entry = (name, player) =>
    h(
      "li",
      {},
      seatNumber(player),
      h("span.who", {}, h("strong", {}, name), " ", role(player) && h("span.quiet", {}, role(player))),
      progress(player),
      extra(player),
    );
  return h("ol.roster", { "aria-label": "Players, in the order of their turns" }, names.map(entry));
}

function invitationField({ id, names }, player, invite) {
  const url = linkToMatch(id, invite);
  const field = linkField(url, { id: `link-${player}`, label: `Invitation for ${names[player]}` });
  // To close the phone's list of apps without choosing one is no fault.
  const share = () => navigator.share({ url }).catch(() => {});
  if (navigator.share) field.append(h("button", { id: `share-${player}`, click: share }, "Send"));
  return field;
}

/** The roster of a game that has yet to begin, with the unused invitations that this browser holds. */
export function gathering({ seats, invitations, isLocal }, side) {
  const isOpen = (player) => side.invited.includes(player) && invitations[player];
  const here = seats.map(({ player }) => player);
  const advice = "Send each friend their own link. It works for one person.";
  return [
    roster(side, here, (player) => isOpen(player) && invitationField(side, player, invitations[player])),
    side.invited.some(isOpen) && [h("p.quiet", {}, advice), reachWarning(isLocal)],
  ];
}
