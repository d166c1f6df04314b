// The dialog behind "Open…": the drafts, and the rulesets to start one from.

import { byId, fill, h, isRepeat, note } from "./dom.js";
import { titleOf } from "./drafts.js";
import { Latest, explained } from "./live.js";
import { grouped } from "./offered.js";

/**
 * @import { Entry } from "../fleetrules.js"
 * @import { Ask } from "./api.js"
 * @import { DeletedDraft, Draft, Drafts, SavedDraft } from "./drafts.js"
 */

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/**
 * The text of a draft that starts from an offered ruleset.
 * @type {(ask: Ask, name: string) => Promise<string>}
 */
export const textOf = async (ask, name) => (await ask("ruleset", { name })).text;

/** @type {(title: string, detail: string, click: () => void) => HTMLElement} */
const choice = (title, detail, click) =>
  h("button.choice", { click }, h("strong", {}, title), h("span.quiet", {}, detail));

/**
 * @param {Drafts} drafts
 * @param {Entry[]} catalogue
 * @param {string} example
 * @param {(draft: Draft) => void} open Puts a draft in the editor.
 */
export function opener(drafts, catalogue, example, open) {
  const dialog = byId("opener", HTMLDialogElement);
  const latest = new Latest();

  /** @type {(draft: SavedDraft, at: number) => HTMLElement} */
  function draftRow(draft, at) {
    const isOpen = draft.id === drafts.current.id;
    const reopen = () => {
      dialog.close();
      if (!isOpen || drafts.hasDiverged) open(draft);
    };
    const remove = () => {
      drafts.delete(draft);
      if (isOpen) open(drafts.all[0] ?? { text: example });
      list();
      focusRow(at);
    };
    return h(
      "li",
      {},
      choice(titleOf(draft), WHEN.format(draft.changed) + (isOpen ? " · open now" : ""), reopen),
      h("button", { "aria-label": `Delete ${titleOf(draft)}`, click: remove }, "Delete"),
    );
  }

  /** @param {DeletedDraft} draft */
  function deletedRow(draft) {
    const undo = () => {
      drafts.bringBack(draft);
      list();
      focusRow(drafts.all.findIndex(({ id }) => id === draft.id));
    };
    return note("plain", `Deleted ${titleOf(draft)}. `, h("button.where", { click: undo }, "Bring it back"));
  }

  function list() {
    const rows = drafts.all.map(draftRow);
    fill(byId("drafts"), rows.length ? rows : h("li.quiet", {}, "Whatever you change is kept here."));
    fill(byId("deleted"), drafts.deleted.map(deletedRow));
  }

  /**
   * The button that was pressed has gone from the list, so the focus needs a new place.
   * @param {number} at
   */
  function focusRow(at) {
    const rows = [...byId("drafts").children];
    const row = rows[at] ?? rows.at(-1);
    (row.querySelector("button") ?? byId("deleted").querySelector("button"))?.focus();
  }

  /** @param {(ask: Ask) => string | Promise<string>} read */
  function begin(read) {
    dialog.close();
    const left = JSON.stringify(drafts.current);
    const work = async (/** @type {Ask} */ ask) => {
      const text = await read(ask);
      // A ruleset that is slow to come must not take the editor from one who has gone on working.
      if (JSON.stringify(drafts.current) === left) open(drafts.withText(text));
    };
    latest.run(work, (refusal) => fill(byId("notice"), explained(refusal)));
  }

  /** @type {(name: string, description: string, read: Parameters<typeof begin>[0]) => HTMLElement} */
  function offer(name, description, read) {
    const button = choice(name, description, () => begin(read));
    return h("li", {}, button);
  }

  const starter = offer("The playground’s example", "A harbour, two house rules and a claim", () => example);
  const groups = grouped(catalogue).map(({ heading, entries }) => {
    const offers = entries.map(({ name, description }) => offer(name, description, (ask) => textOf(ask, name)));
    return h("div", {}, h("h3", {}, heading), h("ul.choices", {}, offers));
  });
  fill(byId("offered"), h("ul.choices", {}, starter), h("div.pair", {}, groups));
  byId("open").onclick = () => {
    latest.stop();
    list();
    dialog.showModal();
  };
  // A press moves the lists, so the second click of a double click, or a held Enter, would land on something else.
  const once = (/** @type {Event} */ event) => {
    if (!isRepeat(event)) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  };
  dialog.addEventListener("click", once, { capture: true });
  dialog.addEventListener("keydown", (event) => event.key === "Enter" && once(event));
  dialog.onclick = ({ target, x, y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && !(left <= x && x <= right && top <= y && y <= bottom)) dialog.close();
  };
}
