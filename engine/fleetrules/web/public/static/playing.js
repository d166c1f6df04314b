// The screens after the placing of fleets: the table, or word that the game was cancelled.

import { h } from "./dom.js";
import { goToGame } from "./links.js";
import { hasBegun } from "./match.js";
import { isRematchOffered } from "./overview.js";
import { action, redraw, showMessage, showScreen } from "./screen.js";
import { playAgain } from "./seating.js";
import { Table } from "./table.js";

/** @import { PlayedSide } from "./match.js" */
/** @import { Game, Stage } from "./play.js" */

export const newGameButton = () => h("a.button.primary", { href: "#new" }, "New game");

/** @param {Game} game */
function rematch({ seats }) {
  const offer = isRematchOffered(seats) && h("p", { role: "status" }, "A new game is waiting for you.");
  return [offer, action("button.primary", { id: "again" }, "Play again", async () => goToGame(await playAgain(seats)))];
}

/** @type {(game: Game) => Stage} */
export function cancelledStage(game) {
  const next = h("div");
  showMessage("cancelled", "This game was cancelled", "Nobody has won or lost.", next);
  // Only those who had all joined can play again without new links.
  return { show: ({ invited }) => redraw(next, invited.length ? newGameButton() : rematch(game)) };
}

/** @type {(game: Game) => Stage} */
export function tableStage(game) {
  const { match } = game;
  if (!hasBegun(match.side)) throw new TypeError("a game that has not begun has no table");
  const table = new Table(match, match.side);
  showScreen("table", h("div", { id: "table" }, table.element));

  /**
   * The way on once the viewer's turn is over, or no person is left in the game.
   * @param {PlayedSide} side
   */
  function nextStep({ state, names, bots, player, view }) {
    if (state === "over" || bots.every((bot, each) => bot || view.out.includes(each))) return rematch(game);
    if (!match.isShared || view.turn === player) return null;
    const due = game.dueSeat();
    return action("button.primary", { id: "hide" }, due ? `Pass to ${names[due.player]}` : "Hide my fleet", game.cover);
  }

  return {
    show(side) {
      if (!hasBegun(side)) return;
      table.show(side);
      redraw(table.actions, nextStep(side));
    },
    clear: () => table.clear(),
  };
}
