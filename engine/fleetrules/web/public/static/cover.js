// The cover between the turns of people who share a screen. It shows only what all of them may know.
//
// It is a stage of play.js, and is given its `game`.

import { h } from "./dom.js";
import { awaitedFleets, gathering } from "./people.js";
import { action, card, redraw, showScreen } from "./screen.js";

export function coverStage(game) {
  const [cover, people] = [h("section.card.message", { id: "cover", "aria-live": "polite" }), h("div")];
  showScreen("cover", h("div.stack", {}, cover, people));

  function show(side) {
    const [{ names, state }, due] = [side, game.dueSeat()];
    const isPlacing = state === "placing";
    const awaited = isPlacing ? awaitedFleets(side) : names[side.view.turn];
    const task = isPlacing ? "is to place a fleet" : "is to move";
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
