// The Compare view: boards that tell the editor's rules from their parent, or from another offered ruleset.

import { picture } from "./board.js";
import { byId, fill, h, note, quiet, sentence, whose } from "./dom.js";
import { cellsOf, violationList } from "./lists.js";
import { Live } from "./live.js";
import { fillMenu, labelOf, outlineOf, parentOf } from "./offered.js";
import { browser } from "./store.js";
import { sameSize, sameTopology } from "./topology.js";

function headline({ relation, reason }, name) {
  const words = {
    equivalent: `Your rules and ${name} accept the same boards.`,
    stricter: `Your rules accept less than ${name}.`,
    looser: `Your rules accept more than ${name}.`,
    different: "Each accepts boards that the other rejects.",
    unknown: `${sentence(reason)}.`,
  };
  const tone = { equivalent: "good", unknown: "open" }[relation] ?? "plain";
  return note(tone, h("strong", {}, sentence(relation)), " ", words[relation]);
}

function witness(title, layout, violations, accepting, rejecting, editor) {
  if (!layout) return null;
  // Violations name cells in the labels of the ruleset that rejects the board.
  const rejected = (name) => picture(accepting, layout, name, { on: rejecting.board, faults: cellsOf(violations) });
  const elsewhere = `The same cells on the board of ${rejecting.name}`;
  const boards = sameTopology(accepting.board, rejecting.board)
    ? rejected(title)
    : [
        picture(accepting, layout, title),
        sameSize(accepting.board, rejecting.board) && [quiet(`${elsewhere}:`), rejected(elsewhere)],
      ];
  return h("div", {}, h("div.heading", {}, h("h2", {}, title)), boards, violationList(violations, editor));
}

function shots({ shots: settings = [], replies }, name, outline) {
  if (!settings.length && !replies) return null;
  const row = (tag, texts) =>
    h(
      "tr",
      {},
      texts.map((text) => h(tag, {}, text)),
    );
  const rows = settings.map(({ setting, a, b }) => row("td", [setting, a, b]));
  if (replies) {
    const rolls = replies.rolls?.length ? `, with the rolls ${replies.rolls.join(" ")}` : "";
    const subject = `last reply to ${replies.shots.join(" ")} on the board below${whose(replies.player)}${rolls}`;
    rows.push(row("td", [subject, replies.a, replies.b]));
  }
  return [
    h("div.heading", {}, h("h2", {}, "Shots")),
    h("table", {}, row("th", ["Setting", "Your rules", name]), rows),
    replies && h("div.pair", {}, h("div", {}, picture(outline, replies.board, "A board on which replies differ"))),
  ];
}

export function compareView(editor, catalogue) {
  const [live, menu] = [new Live(byId("difference")), byId("other")];
  const names = catalogue.map(({ name }) => name);
  // The person's own choice holds, also after a reload, until the text has another parent.
  let [rules, parent] = [undefined, browser.recall("otherParent")];
  fillMenu(menu, catalogue);
  menu.value = [browser.recall("other"), "russian", ...names].find((name) => names.includes(name));

  const compare = () =>
    rules &&
    live.run(async (ask) => {
      const [other, ours] = [menu.value, rules.outline];
      const [found, theirs] = await Promise.all([
        ask("diff", { a: { source: rules.source }, b: other }),
        outlineOf(ask, other),
      ]);
      const name = labelOf(other, theirs);
      const onlyOurs = `Only your rules accept${whose(found.only_a_player)}`;
      const onlyTheirs = `Only ${name} accepts${whose(found.only_b_player)}`;
      fill(
        byId("difference"),
        headline(found, name),
        found.reason && found.relation !== "unknown"
          ? quiet(`${sentence(found.reason)}.`)
          : quiet("Cells are compared by position. The relation leaves out labels, marks, kinds’ names and shots."),
        h(
          "div.pair",
          {},
          witness(onlyOurs, found.only_a, found.only_a_breaks, ours, theirs, editor),
          witness(onlyTheirs, found.only_b, found.only_b_breaks, theirs, ours, editor),
        ),
        shots(found, name, ours),
      );
    });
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
