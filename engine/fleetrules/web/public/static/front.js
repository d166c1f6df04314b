// Which sea is in front. A phone has room for only one at its full size.

import { onSeas } from "./latest.js";

/** @import { LogEntry } from "../fleetrules.js" */
/** @import { PlayedSide } from "./match.js" */

export class Front {
  /** @type {number} The player whose sea it is. */
  sea;
  #side;
  /** @type {number | undefined} The rival's sea that was last in front. */
  #rival;
  // Whether the player has picked a sea since they last moved.
  #isPicked = false;

  /** @param {PlayedSide} side */
  constructor(side) {
    const { player, view } = side;
    this.#side = side;
    this.#rival =
      onSeas(view.log).findLast((entry) => entry.player === player && entry.sea !== player)?.sea ?? undefined;
    this.sea = this.#rival ?? view.targets[0] ?? side.names.findIndex((_, other) => other !== player);
    this.toTarget();
  }

  /** @param {number} sea */
  pick(sea) {
    this.#isPicked = true;
    this.#put(sea);
  }

  /** Goes to a sea at which the player can fire, unless this is one. */
  toTarget() {
    const { targets } = this.#side.view;
    const other = this.#side.names.findIndex((_, player) => player !== this.#side.player);
    const kept = [this.sea, this.#rival].find((sea) => sea !== undefined && targets.includes(sea));
    this.#put(kept ?? targets[0] ?? this.#rival ?? other);
  }

  /**
   * Follows the game, whose log has gained the entries `fresh`.
   * @type {(side: PlayedSide, fresh: LogEntry[]) => void}
   */
  follow(side, fresh) {
    this.#side = side;
    const { turn, player, targets } = side.view;
    const isWaiting = turn !== null && turn !== player;
    if (fresh.some((entry) => entry.player === player)) this.#isPicked = false;
    if (!isWaiting) this.toTarget();
    // Of two players, each knows where the other fires, and would rather think about their own next shot.
    if (isWaiting && !this.#isPicked && (side.names.length > 2 || !targets.length))
      this.#put(onSeas(fresh).at(-1)?.sea ?? this.sea);
  }

  /** @param {number} sea */
  #put(sea) {
    this.sea = sea;
    if (this.#side.view.targets.includes(sea)) this.#rival = sea;
  }
}
