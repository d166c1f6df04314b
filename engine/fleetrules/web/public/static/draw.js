// The Draw view. It has two ways to make a fleet, each of which keeps its own.

import { byId, fill, note, plural, quiet } from "./dom.js";
import { validNote, verdict } from "./lists.js";
import { Live } from "./live.js";
import { Placing, belongTo } from "./placing.js";
import { Sketch } from "./sketch.js";
import { browser } from "./store.js";

/** Placing ships, in words for the author of the rules. */
function byShips(editor, draft, live, play) {
  const voice = {
    spots: (count, name) =>
      `${plural(count, "spot")} left for the ${name}.${count ? " Dots mark where it can go, this way round." : ""}`,
    verdict(report, { isWhole, isEmpty, remark }) {
      const soFar = note("plain", isEmpty ? "Place this fleet, ship by ship." : "So far, so good: the rest has room.");
      const said = verdict(report, isWhole ? validNote(play, remark) : soFar, editor);
      return [said, report.valid === false && remark && quiet(remark)];
    },
  };
  const parts = { tray: byId("wanted"), canvas: byId("canvas"), remove: byId("remove") };
  return Object.assign(new Placing(parts, draft, live, voice), {
    fillWords: "Finish for me",
    advice:
      "Pick a ship, and click or tap a cell to drop it. A ship on the board can be picked up again. Keys: the arrows and Space, R to turn, Esc to put it back, Delete to remove it.",
  });
}

/** The ships that an earlier release kept go to the first draft whose rules they fit. */
function claimOldFleet(draft, outline) {
  const unclaimed = browser.recall("unclaimed");
  if (!unclaimed || !belongTo(outline, unclaimed)) return;
  if (draft.read().placed?.length || draft.change({ placed: unclaimed })) browser.forget("unclaimed");
}

/** `draft` has `read()` and `change(fields)`, for the draft that is open. `play()` takes the fleet to a game. */
export function drawView(editor, draft, play) {
  const live = new Live(byId("verdict"));
  const ways = {
    "by-ships": byShips(editor, draft, live, play),
    "by-cells": new Sketch(editor, draft, live, play),
  };
  let rules, way;

  function show() {
    if (!rules) return;
    if (way === ways["by-ships"]) claimOldFleet(draft, rules.outline);
    way.show(rules);
  }

  function choose(id) {
    way = ways[id];
    for (const each of Object.keys(ways)) byId(each).ariaPressed = each === id;
    byId("remove").hidden = id !== "by-ships";
    fill(byId("fill"), way.fillWords);
    fill(byId("how"), way.advice);
    live.stop();
    show();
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
    update(loaded) {
      rules = loaded;
      show();
    },
    /** Another draft is open, or another tab has changed this one's fleet. */
    reread: show,
    stop: () => live.stop(),
  };
}
