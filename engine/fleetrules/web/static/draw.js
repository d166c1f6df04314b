// The Draw view. It has two ways to make a fleet, each of which keeps its own.

import { byId, fill } from "./dom.js";
import { Live } from "./live.js";
import { Placing } from "./placing.js";
import { Sketch } from "./sketch.js";
import { browser } from "./store.js";

/** `play()` takes the fleet to a game. */
export function drawView(editor, play) {
  const live = new Live(byId("verdict"));
  const ways = { "by-ships": new Placing(editor, live, play), "by-cells": new Sketch(editor, live, play) };
  let rules, way;

  function choose(id) {
    way = ways[id];
    for (const each of Object.keys(ways)) byId(each).ariaPressed = each === id;
    fill(byId("fill"), way.fillWords);
    fill(byId("how"), way.advice);
    live.stop();
    if (rules) way.show(rules);
  }

  for (const id of Object.keys(ways)) {
    byId(id).onclick = () => {
      browser.keep("way", id);
      choose(id);
    };
  }
  byId("clear").onclick = () => rules && way.clear();
  byId("fill").onclick = () => rules && way.fill();
  addEventListener("keydown", (event) => {
    const isTyping = event.target.closest("textarea, input, dialog");
    if (rules && !byId("draw").hidden && !isTyping) way.key?.(event);
  });
  // A drawing from the first release, which had no other way, stays on show.
  choose([browser.recall("way"), browser.recall("drawing") && "by-cells", "by-ships"].find((id) => id in ways));

  return {
    /** The fleet as a board to send, under these rules. */
    board: (ask, loaded) => way.asBoard(ask, loaded),
    update: (loaded) => way.show((rules = loaded)),
    stop: () => live.stop(),
  };
}
