// The Draw view. It has two ways to make a fleet, each of which keeps its own.

import { byId, fill, note, plural, quiet } from "./dom.js";
import { validNote, verdict } from "./lists.js";
import { Live } from "./live.js";
import { Placing, belongTo } from "./placing.js";
import { Sketch } from "./sketch.js";
import { browser } from "./store.js";

/**
 * @import { Outline } from "../fleetrules.js"
 * @import { Ask } from "./api.js"
 * @import { Draft } from "./drafts.js"
 * @import { Editor } from "./editor.js"
 * @import { Rules } from "./loading.js"
 * @import { StoredShip, Voice } from "./placing.js"
 */

/**
 * The draft that is open. `change` returns whether the browser keeps the change.
 * @typedef {{ read(): Draft, change(fields: Partial<Draft>): boolean }} OpenDraft
 */

/**
 * What both ways work with. `live` shows the verdict, and `play` takes the fleet to a game.
 * @typedef {{ editor: Editor, draft: OpenDraft, live: Live, play: () => unknown }} Bench
 */

/**
 * The ships that an earlier release kept go to the first draft whose rules they fit.
 * @type {(draft: OpenDraft, outline: Outline) => void}
 */
function claimOldFleet(draft, outline) {
  /** @type {StoredShip[] | null} */
  const unclaimed = browser.recall("unclaimed");
  if (!unclaimed || !belongTo(outline, unclaimed)) return;
  if (draft.read().placed?.length || draft.change({ placed: unclaimed })) browser.forget("unclaimed");
}

/**
 * Placing ships, in words for the author of the rules.
 * @type {(rules: Rules, bench: Bench) => Placing}
 */
function byShips(rules, { editor, draft, live, play }) {
  /** @type {Voice} */
  const voice = {
    spots: (count, name) =>
      `${plural(count, "spot")} left for the ${name}.${count ? " Dots mark where it can go, this way round." : ""}`,
    verdict(report, { isWhole, isEmpty, remark }) {
      const soFar = note("plain", isEmpty ? "Place this fleet, ship by ship." : "So far, so good: the rest has room.");
      const said = verdict(report, isWhole ? validNote(play, remark) : soFar, editor);
      return [said, report.valid === false && remark && quiet(remark)];
    },
  };
  const parts = { tray: byId("wanted"), canvas: byId("canvas"), remove: byId("remove", HTMLButtonElement) };
  claimOldFleet(draft, rules.outline);
  return new Placing(rules, parts, draft, live, voice);
}

/**
 * Each has the `id` of its button.
 * @type {{ id: string, fillWords: string, advice: string, begin(rules: Rules, bench: Bench): Placing | Sketch }[]}
 */
const WAYS = [
  {
    id: "by-ships",
    fillWords: "Finish for me",
    advice:
      "Pick a ship, and click or tap a cell to drop it. A ship on the board can be picked up again. Keys: the arrows and Space, R to turn, Esc to put it back, Delete to remove it.",
    begin: byShips,
  },
  {
    id: "by-cells",
    fillWords: "Random fleet",
    advice: "Drag to draw a ship, or click its cells. The arrow keys and Space do too. Click a cell again to erase it.",
    begin: (rules, bench) => new Sketch(rules, bench),
  },
];

/** @param {KeyboardEvent} event */
const isTyping = ({ target }) =>
  target instanceof Element && target.closest("[contenteditable], input, dialog") !== null;

/**
 * @param {Editor} editor
 * @param {OpenDraft} draft
 * @param {() => unknown} play
 */
export function drawView(editor, draft, play) {
  const live = new Live(byId("verdict"));
  let way = WAYS.find(({ id }) => id === browser.recall("way")) ?? WAYS[0];
  /** @type {Rules | undefined} */
  let rules;
  /** @type {Placing | Sketch | undefined} */
  let fleet;

  function showFleet() {
    if (rules) fleet = way.begin(rules, { editor, draft, live, play });
  }

  function showWay() {
    for (const { id } of WAYS) byId(id).ariaPressed = String(id === way.id);
    byId("remove").hidden = way.id !== "by-ships";
    fill(byId("fill"), way.fillWords);
    fill(byId("how"), way.advice);
    live.stop();
    showFleet();
  }

  for (const each of WAYS) {
    byId(each.id).onclick = () => {
      browser.keep("way", each.id);
      way = each;
      showWay();
    };
  }
  byId("clear").onclick = () => fleet?.clear();
  byId("fill").onclick = () => fleet?.fill();
  addEventListener("keydown", (event) => {
    if (fleet instanceof Placing && !byId("draw").hidden && !isTyping(event)) fleet.key(event);
  });
  showWay();

  return {
    /**
     * The fleet as a board to send.
     * @param {Ask} ask
     */
    board: async (ask) => fleet?.asBoard(ask),
    /** @param {Rules} loaded */
    update(loaded) {
      rules = loaded;
      showFleet();
    },
    /** Another draft is open, or another tab has changed this one's fleet. */
    reread: showFleet,
    stop: () => live.stop(),
  };
}
