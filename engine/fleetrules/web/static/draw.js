// The Draw view. It has two ways to make a fleet, each of which keeps its own.

import { byId, fill } from "./dom.js";
import { Live } from "./live.js";
import { Placing } from "./placing.js";
import { Sketch } from "./sketch.js";
import { browser } from "./store.js";

/** `draft` has `read()` and `change(fields)`, for the draft that is open. `play()` takes the fleet to a game. */
export function drawView(editor, draft, play) {
  const live = new Live(byId("verdict"));
  const ways = {
    "by-ships": new Placing(editor, draft, live, play),
    "by-cells": new Sketch(editor, draft, live, play),
  };
  let rules, way;

  function choose(id) {
    way = ways[id];
    for (const each of Object.keys(ways)) byId(each).ariaPressed = each === id;
    byId("remove").hidden = id !== "by-ships";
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
  choose([browser.recall("way"), "by-ships"].find((id) => id in ways));

  return {
    /** The fleet as a board to send. */
    board: (ask) => way.asBoard(ask, rules),
    update: (loaded) => way.show((rules = loaded)),
    /** Another draft is open, or another tab has changed this one's fleet. */
    reread: () => rules && way.show(rules),
    stop: () => live.stop(),
  };
}
