// The Compare view: boards that tell the editor's rules from their parent, or from another offered ruleset.

import { picture } from "./board.js";
import { byId, fill, h, note, prose, quiet, sentence, whose } from "./dom.js";
import { cellsOf, violationList } from "./lists.js";
import { Live } from "./live.js";
import { fillMenu, labelOf, parentOf } from "./offered.js";
import { browser } from "./store.js";
import { sameSize, sameTopology } from "./topology.js";

/**
 * @import { Difference, Entry, Layout, Outline, Violation } from "../fleetrules.js"
 * @import { Editor } from "./editor.js"
 * @import { Rules } from "./loading.js"
 * @import { View } from "./tabs.js"
 */

// What the menu shows at first, for a text that extends nothing.
const FIRST_CHOICE = "russian";
const TONES = /** @type {const} */ ({
  equivalent: "good",
  stricter: "plain",
  looser: "plain",
  different: "plain",
  unknown: "open",
});

/**
 * @param {Difference} difference
 * @param {string} name That of the other ruleset.
 */
function headline({ relation, reason }, name) {
  const words = {
    equivalent: `Your rules and ${name} accept the same boards.`,
    stricter: `Your rules accept less than ${name}.`,
    looser: `Your rules accept more than ${name}.`,
    different: "Each accepts boards that the other rejects.",
    unknown: prose(`${sentence(reason)}.`),
  };
  return note(TONES[relation], h("strong", {}, sentence(relation)), " ", words[relation]);
}

/**
 * A layout that one ruleset accepts and the other rejects.
 * @param {string} title
 * @param {Layout | null} layout
 * @param {Violation[]} violations
 * @param {Outline} accepting
 * @param {Outline} rejecting
 * @param {Editor} editor
 */
function witness(title, layout, violations, accepting, rejecting, editor) {
  if (!layout) return null;
  // Violations name cells in the labels of the ruleset that rejects the board.
  const rejected = (/** @type {string} */ name) =>
    picture(accepting, layout, name, { on: rejecting.board, faults: cellsOf(violations) });
  const elsewhere = `The same cells on the board of ${rejecting.name}`;
  const boards = sameTopology(accepting.board, rejecting.board)
    ? rejected(title)
    : [
        picture(accepting, layout, title),
        sameSize(accepting.board, rejecting.board) && [quiet(`${elsewhere}:`), rejected(elsewhere)],
      ];
  return h("div", {}, h("div.heading", {}, h("h2", {}, title)), boards, violationList(violations, editor));
}

/** @type {(tag: string, texts: string[]) => HTMLElement} */
const row = (tag, texts) => h("tr", {}, ...texts.map((text) => h(tag, {}, text)));

/**
 * @param {Difference} difference
 * @param {string} name That of the other ruleset.
 * @param {Outline} outline That of the editor's.
 */
function shots({ shots: settings = [], replies }, name, outline) {
  if (!settings.length && !replies) return null;
  const rows = settings.map(({ setting, a, b }) => row("td", [setting, a, b]));
  if (replies) {
    const rolls = replies.rolls.length ? `, with the rolls ${replies.rolls.join(" ")}` : "";
    const subject = `last reply to ${replies.shots.join(" ")} on the board below${whose(replies.player)}${rolls}`;
    rows.push(row("td", [subject, replies.a, replies.b]));
  }
  return [
    h("div.heading", {}, h("h2", {}, "Shots")),
    h("table", {}, row("th", ["Setting", "Your rules", name]), rows),
    replies && h("div.pair", {}, h("div", {}, picture(outline, replies.board, "A board on which replies differ"))),
  ];
}

/** @type {(editor: Editor, catalogue: Entry[]) => View} */
export function compareView(editor, catalogue) {
  const live = new Live(byId("difference"));
  const menu = byId("other", HTMLSelectElement);
  const names = catalogue.map(({ name }) => name);
  /** @type {Rules | undefined} */
  let rules;
  /**
   * The person's own choice holds, also after a reload, until the text has a parent other than this one.
   * @type {string | null}
   */
  let parent = browser.recall("otherParent");
  fillMenu(menu, catalogue);
  menu.value = names.find((name) => name === browser.recall("other")) ?? FIRST_CHOICE;

  function compare() {
    if (!rules) return;
    const { source, outline: ours } = rules;
    const other = menu.value;
    live.run(async (ask) => {
      const [found, theirs] = await Promise.all([
        ask("diff", { a: { source }, b: other }),
        ask("ruleset", { name: other }),
      ]);
      const name = labelOf(other, theirs);
      const onlyOurs = `Only your rules accept${whose(found.only_a_player)}`;
      const onlyTheirs = `Only ${name} accepts${whose(found.only_b_player)}`;
      fill(
        byId("difference"),
        headline(found, name),
        found.reason && found.relation !== "unknown"
          ? quiet(prose(`${sentence(found.reason)}.`))
          : quiet("Cells are compared by position. The relation leaves out labels, marks, kinds’ names and shots."),
        h(
          "div.pair",
          {},
          witness(onlyOurs, found.only_a, found.only_a_breaks ?? [], ours, theirs, editor),
          witness(onlyTheirs, found.only_b, found.only_b_breaks ?? [], theirs, ours, editor),
        ),
        shots(found, name, ours),
      );
    });
  }

  menu.onchange = () => {
    browser.keep("other", menu.value);
    browser.keep("otherParent", parent);
    compare();
  };

  return {
    update(changed) {
      rules = changed;
      const named = parentOf(rules.source, catalogue);
      if (named && named !== parent) menu.value = parent = named;
      compare();
    },
    stop: () => live.stop(),
  };
}
