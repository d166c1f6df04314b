// Moves as text, such as `B4`, `2:bomb@B4` or `sail@B2>B4`, and the tools that they are made with.

import { sentence } from "./dom.js";

/** @import { Ability, Outline, ShipMove, Weapon } from "../fleetrules.js" */

/**
 * What a move is made with.
 * @typedef {object} Tool
 * @property {"shot" | "weapon" | "move" | "ability"} type
 * @property {string} name
 * @property {string} title The words on its button.
 * @property {string} text Its author's description, unless that is the title.
 * @property {boolean} isFired Whether it goes at another player's sea. Any other that `hasAim` is used on one's own.
 * @property {boolean} hasAim
 * @property {boolean} isScan
 */

/**
 * A move, taken apart. `sea` is there only if the move names it, and `to` is where a ship's `cell` goes.
 * @typedef {{tool: Tool, sea?: number, cell?: string, to?: string}} Move
 */

const MOVE = /^(?:(?<target>\d+):)?(?:(?<name>[^@]+)@)?(?<cell>[^>]+)(?:>(?<to>.+))?$/;
// An author's text that is longer describes its tool, and would not fit on a button.
const LONGEST_TITLE = 24;

/** @type {Tool} A plain shot. */
export const SHOT = { type: "shot", name: "", title: "Shot", text: "", isFired: true, hasAim: true, isScan: false };

/** @type {(type: Tool["type"], declared: Weapon | ShipMove | Ability) => Tool} */
function asTool(type, declared) {
  const { name, text } = declared;
  const isTitle = text !== "" && text.length <= LONGEST_TITLE;
  return {
    type,
    name,
    title: isTitle ? text : sentence(name.replaceAll("_", " ")),
    text: isTitle ? "" : text,
    isFired: type === "weapon",
    hasAim: type !== "ability" || ("aim" in declared && declared.aim !== null),
    isScan: "scan" in declared && declared.scan,
  };
}

/**
 * The plain shot, and then the ruleset's weapons, ships' moves and abilities.
 * @param {Outline} outline
 */
export const toolsOf = ({ shots }) => [
  SHOT,
  ...shots.weapons.map((weapon) => asTool("weapon", weapon)),
  ...shots.moves.map((move) => asTool("move", move)),
  ...shots.abilities.map((ability) => asTool("ability", ability)),
];

/** Writes and reads the moves of one ruleset. */
export class Notation {
  #namesTargets;
  #tools;

  /**
   * @param {Outline} outline
   * @param {Tool[]} tools
   */
  constructor({ shots }, tools) {
    this.#namesTargets = shots.players > 2 && shots.target === "chosen";
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
  }

  /** @param {Move} move */
  write({ tool, sea, cell, to }) {
    if (!tool.hasAim) return tool.name;
    const target = this.#namesTargets && tool.isFired ? `${sea}:` : "";
    return `${target}${tool.name ? `${tool.name}@` : ""}${cell}${to ? `>${to}` : ""}`;
  }

  /** @type {(move: string) => Move} */
  read(move) {
    const unaimed = this.#tools.get(move);
    if (unaimed && !unaimed.hasAim) return { tool: unaimed };
    const { target, name = "", cell, to } = MOVE.exec(move)?.groups ?? {};
    return { tool: this.#tools.get(name) ?? SHOT, sea: target ? Number(target) : undefined, cell, to };
  }
}
