// From the editor's text to the rules that the views get, as `{source, player, outline}`.
//
// Where the players' fleets differ, `player` is the one whose fleet the answers are about.

import { pause } from "./api.js";
import { byId, fill, h, note } from "./dom.js";
import { Live, explained } from "./live.js";
import { mistakeNote, ownPlace } from "./mistakes.js";
import { thisTab } from "./store.js";
import { meaningOf } from "./text.js";

const TYPING_MILLISECONDS = 250;

/** The rules of a text, for the player who was last chosen if the fleets differ and there is such a player. */
async function load(ask, source) {
  const outline = await ask("load", { source });
  if (!outline.fleets_differ) return { source, outline };
  const chosen = thisTab.recall("player") ?? 0;
  const player = chosen < outline.shots.players ? chosen : 0;
  return { source, player, outline: await ask("load", { source, player }) };
}

function showPlayers({ player, outline }) {
  const option = (_, each) => h("option", { value: each }, `player ${each}`, each === 0 && ", who goes first");
  fill(byId("player"), Array.from({ length: outline.shots.players }, option));
  byId("player").value = player;
  byId("whose").hidden = player === undefined;
}

/** `loaded(rules)` gets rules with a new meaning, or for another player. */
export function loader(editor, loaded) {
  const [problems, stale] = [byId("problems"), byId("stale")];
  const live = new Live(problems);
  let rules, meaning, pending;

  /** Until the text has loaded, the answers are old, and say so. */
  function setOld(isOld, why) {
    byId("results").classList.toggle("old", isOld && Boolean(rules));
    if (why !== undefined) fill(stale, why);
    stale.hidden = !stale.textContent;
  }

  function refused(refusal) {
    editor.mark(refusal.diagnostics.map((found) => ownPlace(found, editor.text)));
    const located = refusal.diagnostics.map((found) => mistakeNote(found, editor));
    fill(problems, located.length ? located : explained(refusal));
    const cause = located.length ? "The rules do not load." : "The rules could not be checked.";
    setOld(true, `${cause} ${rules ? "The answers are old." : "Answers come once they load."}`);
  }

  function accepted() {
    const { name, board } = rules.outline;
    fill(problems, note("good", h("strong", {}, name), ` loads: ${board.width} × ${board.height}.`));
    editor.follow(rules.source);
    setOld(false, "");
  }

  function check() {
    const source = editor.text;
    const newMeaning = meaningOf(source);
    if (newMeaning === meaning) return live.run(accepted);
    setOld(true);
    return live.run(async (ask) => {
      await pause(TYPING_MILLISECONDS);
      [rules, meaning] = [await load(ask, source), newMeaning];
      showPlayers(rules);
      accepted();
      loaded(rules);
    }, refused);
  }

  byId("player").onchange = () => {
    thisTab.keep("player", Number(byId("player").value));
    meaning = undefined;
    pending = check();
  };

  return {
    changed: () => (pending = check()),
    /** Whether the latest rules are those of the text, once that has been checked. */
    async isCurrent() {
      await pending;
      return meaningOf(editor.text) === meaning;
    },
  };
}
