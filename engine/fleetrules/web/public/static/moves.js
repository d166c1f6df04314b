// Moves as text, such as `B4`, `2:bomb@B4` or `sail@B2>B4`, and the tools that they are made with.

import { sentence } from "./dom.js";

const MOVE = /^(?:(?<target>\d+):)?(?:(?<name>[^@]+)@)?(?<cell>[^>]+)(?:>(?<to>.+))?$/;
// An author's text that is longer describes its tool, and would not fit on a button.
const LONGEST_TITLE = 24;

/** A plain shot, in the form of a tool. */
export const SHOT = { name: "", title: "Shot", type: "shot", isFired: true, hasAim: true };

/**
 * The plain shot, and then the ruleset's weapons, ships' moves and abilities. A tool that `isFired` goes
 * at another player's sea. Any other that `hasAim` is used on one's own.
 */
export function toolsOf({ shots }) {
  const tool = (type) => (declared) => {
    const { name, text, scan, aim } = declared;
    const isTitle = text && text.length <= LONGEST_TITLE;
    return {
      name,
      type,
      title: isTitle ? text : sentence(name.replaceAll("_", " ")),
      text: isTitle ? "" : text,
      isScan: Boolean(scan),
      isFired: type === "weapon",
      hasAim: type !== "ability" || aim !== null,
    };
  };
  return [
    SHOT,
    ...shots.weapons.map(tool("weapon")),
    ...shots.moves.map(tool("move")),
    ...shots.abilities.map(tool("ability")),
  ];
}

/** Writes and reads the moves of one ruleset. */
export class Notation {
  #namesTargets;
  #tools;

  constructor({ shots }, tools) {
    this.#namesTargets = shots.players > 2 && shots.target === "chosen";
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
  }

  /** `to` is where a ship's `cell` goes. */
  write({ tool, sea, cell, to }) {
    if (!tool.hasAim) return tool.name;
    const target = this.#namesTargets && tool.isFired ? `${sea}:` : "";
    return `${target}${tool.name ? `${tool.name}@` : ""}${cell}${to ? `>${to}` : ""}`;
  }

  /** What `write` takes. `sea` is there only if the move names it. */
  read(move) {
    if (this.#tools.get(move)?.hasAim === false) return { tool: this.#tools.get(move) };
    const { target, name = "", cell, to } = MOVE.exec(move).groups;
    return { tool: this.#tools.get(name), sea: target && Number(target), cell, to };
  }
}
