// Which sea is in front. A phone has room for only one at its full size.

import { onSeas } from "./latest.js";

export class Front {
  /** The player whose sea it is. */
  sea;
  #side;
  // The rival's sea that was last in front, and whether the player has picked a sea since they last moved.
  #rival;
  #isPicked = false;

  pick(sea) {
    this.#isPicked = true;
    this.#put(sea);
  }

  /** Goes to a sea at which the player can fire, unless this is one. */
  toTarget() {
    const { targets } = this.#side.view;
    const others = this.#side.names.map((_, player) => player).filter((player) => player !== this.#side.player);
    this.#put([this.sea, this.#rival].find((sea) => targets.includes(sea)) ?? targets[0] ?? this.#rival ?? others[0]);
  }

  /** Follows the game, whose log has gained the entries `fresh`. */
  follow(side, fresh) {
    const { turn, player, targets } = (this.#side = side).view;
    const isWaiting = turn !== null && turn !== player;
    this.#rival ??= onSeas(side.view.log).findLast((entry) => entry.player === player && entry.sea !== player)?.sea;
    if (fresh.some((entry) => entry.player === player)) this.#isPicked = false;
    if (!isWaiting || this.sea === undefined) this.toTarget();
    // Of two players, each knows where the other fires, and would rather think about their own next shot.
    if (isWaiting && !this.#isPicked && (side.names.length > 2 || !targets.length))
      this.#put(onSeas(fresh).at(-1)?.sea ?? this.sea);
  }

  #put(sea) {
    this.sea = sea;
    if (this.#side.view.targets.includes(sea)) this.#rival = sea;
  }
}
