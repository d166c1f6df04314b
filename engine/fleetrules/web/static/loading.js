// From the editor's text to the rules that the views get, as `{source, outline}`.

import { pause } from "./api.js";
import { byId, fill, h, note } from "./dom.js";
import { Live, explained } from "./live.js";
import { mistakeNote, ownPlace } from "./mistakes.js";
import { meaningOf } from "./text.js";

const TYPING_MILLISECONDS = 250;

/** `loaded(rules)` gets rules with a new meaning. */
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

  function accepted(isKept) {
    const { name, board } = rules.outline;
    const unkept = !isKept && h("strong", {}, " This browser cannot keep the draft, so download it.");
    fill(
      problems,
      note(isKept ? "good" : "open", h("strong", {}, name), ` loads: ${board.width} × ${board.height}.`, unkept),
    );
    editor.follow(rules.source);
    setOld(false, "");
  }

  function check(isKept = true) {
    const source = editor.text;
    const newMeaning = meaningOf(source);
    if (newMeaning === meaning) return live.run(() => accepted(isKept));
    setOld(true);
    return live.run(async (ask) => {
      await pause(TYPING_MILLISECONDS);
      [rules, meaning] = [{ source, outline: await ask("load", { source }) }, newMeaning];
      accepted(isKept);
      loaded(rules);
    }, refused);
  }

  return {
    changed: (isKept) => (pending = check(isKept)),
    /** Whether the latest rules are those of the text, once that has been checked. */
    async isCurrent() {
      await pending;
      return meaningOf(editor.text) === meaning;
    },
  };
}
