// The cover between the turns of people who share a screen. It shows only what all of them may know.

import { h } from "./dom.js";
import { awaitedFleets, gathering } from "./people.js";
import { action, card, redraw, showScreen } from "./screen.js";

/** @import { Side } from "../fleetrules.js" */
/** @import { Game, Stage } from "./play.js" */
/** @import { KeptSeat } from "./seats.js" */

/** @type {(game: Game) => Stage} */
export function coverStage(game) {
  const cover = h("section.card.message", { id: "cover", "aria-live": "polite" });
  const people = h("div");
  showScreen("cover", h("div.stack", {}, cover, people));

  /** @param {Side} side */
  function show(side) {
    const { names, state, view } = side;
    const due = game.dueSeat();
    const isPlacing = state === "placing";
    const awaited = isPlacing ? awaitedFleets(side) : names.find((_, player) => player === view?.turn);
    const task = isPlacing ? "is to place a fleet" : "is to move";
    /** @param {KeptSeat} seat */
    const button = (seat) =>
      action(
        seat === due ? "button.primary" : "button",
        { id: `uncover-${seat.player}` },
        `I am ${names[seat.player]}`,
        () => game.uncover(seat),
      );
    const others = game.seats.filter((seat) => seat !== due);
    redraw(
      cover,
      h("img", { src: "static/icon.svg", alt: "", width: 56, height: 56 }),
      h("h2", {}, due ? `Pass the screen to ${names[due.player]}` : `Waiting for ${awaited}`),
      h("p", {}, due ? `${names[due.player]} ${task}. Everyone else, look away.` : "All fleets are hidden meanwhile."),
      due && h("div.buttons", {}, button(due)),
      h(
        "details",
        {},
        h("summary", { id: "out-of-turn" }, "Look at your own side out of turn"),
        h("div.buttons", {}, others.map(button)),
      ),
    );
    redraw(people, isPlacing && card("people", "Players", gathering(game, side)));
  }
  return { show };
}
