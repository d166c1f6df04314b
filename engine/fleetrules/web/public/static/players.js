// Who is at the table: each player's standing in words, and the strip in which one picks a sea to look at.

import { fill, h } from "./dom.js";

/** @import { ShotRules } from "../fleetrules.js" */
/** @import { PlayedSide } from "./match.js" */

/** @param {PlayedSide} side */
export const hasTeams = ({ view }) => new Set(view.teams).size < view.teams.length;

/** @type {(side: PlayedSide, player: number) => string} */
export const seaTitle = (side, player) => (player === side.player ? "Your fleet" : `${side.names[player]}’s sea`);

/**
 * A word or two on how a player stands, if there is anything to say.
 * @type {(side: PlayedSide, player: number) => string}
 */
function standing({ view, resigned }, player) {
  if (resigned.includes(player)) return "resigned";
  if (view.winner === view.teams[player]) return "won";
  if (view.out.includes(player)) return "out";
  return view.turn === player ? "to move" : "";
}

/**
 * How another player is related to the one whose side this is, where there are more than two.
 * @type {(side: PlayedSide, player: number, target: ShotRules["target"]) => string}
 */
export function relation(side, player, target) {
  const { view } = side;
  if (player === side.player || view.teams.length === 2) return "";
  if (view.out.includes(player)) return standing(side, player);
  if (view.teams[player] === view.teams[side.player]) return "your team";
  if (side.state === "over" || !view.targets.length || target === "chosen") return hasTeams(side) ? "rival" : "";
  return view.targets.includes(player) ? "your shots go here" : "not your target now";
}

/**
 * A name that is cut short keeps a number at its end, by which it differs from the next one.
 * @param {string} name
 */
function inParts(name) {
  const [, start, number] = /^(.*?)( ?\d{0,2})$/su.exec(name) ?? [];
  return [h("span", { dir: "auto" }, start), number];
}

export class Players {
  #seats;

  /**
   * @param {number} count
   * @param {(player: number) => void} choose It is called for the one whose sea is to be looked at.
   */
  constructor(count, choose) {
    this.#seats = Array.from({ length: count }, (_, player) =>
      h("button.player", { click: () => choose(player), "aria-controls": `sea-${player}` }),
    );
    this.element = h("div.players", { id: "players", role: "group", "aria-label": "The players" }, this.#seats);
  }

  /**
   * `front` is the player whose sea is in front.
   * @type {(side: PlayedSide, front: number) => void}
   */
  show(side, front) {
    const { view, names } = side;
    this.#seats.forEach((seat, player) => {
      const isYou = player === side.player;
      const isMate = !isYou && view.teams[player] === view.teams[side.player];
      const team = isMate ? "ally" : "rival";
      const role = isYou ? "you" : hasTeams(side) && team;
      const words = standing(side, player);
      fill(seat, h("strong", {}, inParts(names[player])), h("small", {}, words || role));
      seat.ariaLabel = seat.title = [names[player], role, words].filter(Boolean).join(", ");
      seat.ariaPressed = String(player === front);
      seat.classList.toggle("to-move", view.turn === player);
      seat.classList.toggle("out", view.out.includes(player));
      seat.classList.toggle("ours", hasTeams(side) && (isYou || isMate));
    });
  }
}
