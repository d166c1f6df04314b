// The Options view: a checklist of house rules, and a field for each param. Both only edit the text.

import { SECONDS } from "./api.js";
import { byId, fill, h, note, prose } from "./dom.js";
import { Latest, explained } from "./live.js";
import { paramFields } from "./params.js";
import { addEntry, entriesOf, extending, removeEntry } from "./statements.js";
import { meaningOf, wordAfter } from "./text.js";

/**
 * @import { Entry, HouseRule, Options } from "../fleetrules.js"
 * @import { Ask } from "./api.js"
 * @import { Editor } from "./editor.js"
 * @import { Rules } from "./loading.js"
 */

// The fields come with the answer, so a quick one is asked for first.
const FIRST_SECONDS = 1;

/** @param {HouseRule} rule */
function fitOf({ fits }) {
  if (fits === null) return "unknown";
  return fits ? "yes" : "no";
}

/**
 * One line of the checklist.
 * @param {Entry} entry
 * @param {(isTicked: boolean) => void} toggled
 */
function checkItem({ name, description }, toggled) {
  const [about, remark] = [h("span.quiet", {}, description), h("span.remark")];
  const box = h("input", { type: "checkbox", value: name });
  box.onchange = () => toggled(box.checked);
  const element = h("li", {}, h("label", {}, box, h("span", {}, h("strong", {}, name), " ", about, " ", remark)));

  /**
   * @param {string[]} entries The names after `extends`.
   * @param {HouseRule | undefined} judged The engine's latest word on the rule.
   * @param {boolean} isCurrent Whether that is about this text.
   */
  function show(entries, judged, isCurrent) {
    const [isGame, isListed] = [entries[0] === name, entries.slice(1).includes(name)];
    const isImplied = !isListed && (isGame || Boolean(isCurrent && judged?.chosen));
    const fit = isImplied || !judged ? "" : fitOf(judged);
    box.checked = isListed || isImplied;
    box.disabled = !entries.length || isImplied || (!isListed && isCurrent && fit === "no");
    element.dataset.fit = fit;
    if (judged) fill(about, judged.description);
    if (isImplied) fill(remark, isGame ? "It is the game that the text extends." : "Another entry extends it.");
    // If the rule does not fit this text, the editor says why. An older reason may be another.
    else fill(remark, (isCurrent || !isListed) && judged?.reason);
  }
  return { name, element, show };
}

/**
 * @param {Editor} editor
 * @param {Entry[]} catalogue
 * @param {(text: string) => void} open Starts a draft.
 */
export function optionsView(editor, catalogue, open) {
  const [latest, panel, status] = [new Latest(), byId("options"), byId("options-status")];
  const showFields = paramFields(editor, byId("params"));
  const items = catalogue
    .filter((entry) => entry.house_rule)
    .map((entry) => checkItem(entry, (isTicked) => toggle(entry.name, isTicked)));
  /**
   * The engine's latest answer, with the `meaning` of the text that it is about.
   * @type {Options & { meaning: string } | undefined}
   */
  let answer;
  /**
   * The text's own name if it extends nothing.
   * @type {string | null}
   */
  let gameName = null;
  fill(
    byId("house-rules"),
    items.map(({ element }) => element),
  );

  const listed = () => entriesOf(editor.text).map(({ name }) => name);

  /** @type {(name: string, isTicked: boolean) => void} */
  function toggle(name, isTicked) {
    if (isTicked) editor.change(addEntry(editor.text, name));
    else while (listed().lastIndexOf(name) > 0) editor.change(removeEntry(editor.text, name));
  }

  /**
   * The note for a text that extends nothing.
   * @param {string} name
   */
  function wholeGame(name) {
    const words = prose("House rules go in a list after `extends`, and this text has none.");
    const begin = () => {
      open(extending(name));
      // The button has gone with the old text.
      [...panel.querySelectorAll("input")].find(({ disabled }) => !disabled)?.focus({ preventScroll: true });
    };
    const button = h("button", { click: begin }, `Start a draft that extends ${name}`);
    return note("plain", words, catalogue.some((entry) => entry.name === name) && h("div.action", {}, button));
  }

  function show() {
    if (panel.hidden) return;
    const [entries, isCurrent] = [listed(), answer?.meaning === meaningOf(editor.text)];
    const judged = new Map(answer?.house_rules.map((rule) => [rule.name, rule]));
    const name = entries.length ? null : (wordAfter("ruleset", editor.text) ?? "");
    if (name !== gameName) fill(byId("whole-game"), name !== null && wholeGame(name));
    gameName = name;
    const ownName = wordAfter("ruleset", editor.text);
    for (const item of items) {
      item.show(entries, judged.get(item.name), isCurrent);
      // An offered house rule that is open in the editor is not one to add to itself.
      item.element.hidden = item.name === ownName && !entries.includes(ownName);
    }
    if (answer) showFields(answer.params.properties);
    panel.classList.toggle("outdated", !isCurrent);
  }

  /** @param {Rules} rules */
  async function update({ source }) {
    const judge = async (/** @type {Ask} */ ask) => {
      for (const timeout of [FIRST_SECONDS, SECONDS]) {
        answer = { ...(await ask("options", { source, timeout })), meaning: meaningOf(source) };
        show();
        if (answer.house_rules.every(({ fits }) => fits !== null)) break;
      }
    };
    fill(status);
    panel.ariaBusy = "true";
    if (await latest.run(judge, (refusal) => fill(status, explained(refusal)))) panel.ariaBusy = "false";
  }

  return { update, reveal: show, stop: () => latest.stop(), reread: show };
}
