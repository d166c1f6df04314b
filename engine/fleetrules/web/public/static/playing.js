// The screens after the placing of fleets: the table, or word that the game was cancelled.
//
// Each is a stage of play.js, and is given its `game`.

import { h } from "./dom.js";
import { goToGame } from "./links.js";
import { isRematchOffered } from "./overview.js";
import { action, redraw, showMessage, showScreen } from "./screen.js";
import { playAgain } from "./seating.js";
import { Table } from "./table.js";

export const newGameButton = () => h("a.button.primary", { href: "#new" }, "New game");

function rematch({ seats }) {
  const offer = isRematchOffered(seats) && h("p", { role: "status" }, "A new game is waiting for you.");
  return [offer, action("button.primary", { id: "again" }, "Play again", async () => goToGame(await playAgain(seats)))];
}

export function cancelledStage(game) {
  const next = h("div");
  showMessage("cancelled", "This game was cancelled", "Nobody has won or lost.", next);
  // Only those who had all joined can play again without new links.
  return { show: ({ invited }) => redraw(next, invited.length ? newGameButton() : rematch(game)) };
}

export function tableStage(game) {
  const element = h("div", { id: "table" });
  showScreen("table", element);
  const table = new Table(element, game.match.outline, game.match);

  /** The way on once the viewer's turn is over, or no person is left in the game. */
  function nextStep({ state, names, bots, player, view }) {
    if (state === "over" || bots.every((bot, each) => bot || view.out.includes(each))) return rematch(game);
    if (!game.match.isShared || view.turn === player) return null;
    const due = game.dueSeat();
    return action("button.primary", { id: "hide" }, due ? `Pass to ${names[due.player]}` : "Hide my fleet", game.cover);
  }

  return {
    show(side) {
      table.show(side);
      redraw(table.actions, nextStep(side));
    },
    clear: () => table.clear(),
  };
}
