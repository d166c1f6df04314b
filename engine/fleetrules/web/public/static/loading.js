// From the editor's text to the rules that the views get.

import { pause } from "./api.js";
import { byId, fill, h, note } from "./dom.js";
import { Live, explained } from "./live.js";
import { mistakeNote, ownPlace } from "./mistakes.js";
import { thisTab } from "./store.js";
import { meaningOf } from "./text.js";

/**
 * @import { Outline, Refusal } from "../fleetrules.js"
 * @import { Ask } from "./api.js"
 * @import { Editor } from "./editor.js"
 */

/**
 * Rules that load. Where the players' fleets differ, `player` is the one whose fleet the answers are about.
 * @typedef {{ source: string, player?: number, outline: Outline }} Rules
 */

// A text is checked once no key has been pressed for so long.
const TYPING_MILLISECONDS = 250;

/**
 * The rules of a text, for the player who was last chosen if the fleets differ and there is such a player.
 * @type {(ask: Ask, source: string) => Promise<Rules>}
 */
async function load(ask, source) {
  const outline = await ask("load", { source });
  if (!outline.fleets_differ) return { source, outline };
  const chosen = Number(thisTab.recall("player"));
  const player = chosen < outline.shots.players ? chosen : 0;
  return { source, player, outline: await ask("load", { source, player }) };
}

/** @type {(menu: HTMLSelectElement, rules: Rules) => void} */
function showPlayers(menu, { player, outline }) {
  const options = Array.from({ length: outline.shots.players }, (_, each) =>
    h("option", { value: each }, `player ${each}`, each === 0 && ", who goes first"),
  );
  fill(menu, options);
  menu.selectedIndex = player ?? 0;
  byId("whose").hidden = player === undefined;
}

/**
 * @param {Editor} editor
 * @param {(rules: Rules) => void} loaded Gets rules with a new meaning, or for another player.
 */
export function loader(editor, loaded) {
  const [problems, stale, results] = [byId("problems"), byId("stale"), byId("results")];
  const playerMenu = byId("player", HTMLSelectElement);
  const live = new Live(problems);
  /**
   * The rules that the answers are about, and the meaning of their text.
   * @type {Rules | undefined}
   */
  let rules;
  /** @type {string | undefined} */
  let meaning;
  let checking = Promise.resolve();

  /** @param {Refusal} refusal */
  function refused(refusal) {
    editor.mark(refusal.diagnostics.map((found) => ownPlace(found, editor.text)));
    const located = refusal.diagnostics.map((found) => mistakeNote(found, editor));
    fill(problems, located.length ? located : explained(refusal));
    const cause = located.length ? "The rules do not load." : "The rules could not be checked.";
    fill(stale, `${cause} ${rules ? "The answers are old." : "Answers come once they load."}`);
    stale.hidden = false;
  }

  /** @param {Rules} rules */
  function accepted({ source, outline: { name, board } }) {
    fill(problems, note("good", h("strong", {}, name), ` loads: ${board.width} × ${board.height}.`));
    editor.follow(source);
    results.classList.remove("old");
    fill(stale);
    stale.hidden = true;
  }

  function check() {
    const source = editor.text;
    const newMeaning = meaningOf(source);
    const unchanged = newMeaning === meaning && rules;
    if (unchanged) return live.run(() => accepted(unchanged));
    if (rules) results.classList.add("old");
    return live.run(async (ask) => {
      await pause(TYPING_MILLISECONDS);
      rules = await load(ask, source);
      meaning = newMeaning;
      showPlayers(playerMenu, rules);
      accepted(rules);
      loaded(rules);
    }, refused);
  }

  playerMenu.onchange = () => {
    thisTab.keep("player", Number(playerMenu.value));
    meaning = undefined;
    checking = check();
  };

  return {
    changed() {
      checking = check();
    },
    /** Whether the latest rules are those of the text, once that has been checked. */
    async isCurrent() {
      await checking;
      return meaningOf(editor.text) === meaning;
    },
  };
}
