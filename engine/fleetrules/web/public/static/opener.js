// The dialog behind "Open…": the drafts, and the rulesets to start one from.

import { byId, fill, h, isRepeat, note } from "./dom.js";
import { titleOf } from "./drafts.js";
import { Latest, explained } from "./live.js";
import { grouped, outlineOf } from "./offered.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const textOf = async (ask, name) => (await outlineOf(ask, name)).text;

const choice = (title, detail, click) =>
  h("button.choice", { click }, h("strong", {}, title), h("span.quiet", {}, detail));

/** `open(draft)` puts a draft, or a `{text}`, in the editor. */
export function opener(drafts, catalogue, example, open) {
  const [dialog, latest] = [byId("opener"), new Latest()];

  function list() {
    const entry = (draft, at) => {
      const isOpen = draft.id === drafts.current.id;
      const reopen = () => {
        dialog.close();
        if (!isOpen || drafts.hasDiverged) open(draft);
      };
      const bin = h(
        "button",
        { "aria-label": `Delete ${titleOf(draft)}`, click: () => remove(draft, isOpen, at) },
        "Delete",
      );
      return h(
        "li",
        {},
        choice(titleOf(draft), WHEN.format(draft.changed) + (isOpen ? " · open now" : ""), reopen),
        bin,
      );
    };
    const undoing = (draft) => {
      const undo = () => {
        drafts.bringBack(draft);
        list();
        focusRow(drafts.all.findIndex(({ id }) => id === draft.id));
      };
      return note("plain", `Deleted ${titleOf(draft)}. `, h("button.where", { click: undo }, "Bring it back"));
    };
    const all = drafts.all;
    fill(byId("drafts"), all.length ? all.map(entry) : h("li.quiet", {}, "Whatever you change is kept here."));
    fill(byId("deleted"), drafts.deleted.map(undoing));
  }

  /** The button that was pressed has gone from the list, so the focus needs a new place. */
  function focusRow(at) {
    const rows = [...byId("drafts").querySelectorAll(".choice")];
    (rows[at] ?? rows.at(-1) ?? byId("deleted").querySelector("button"))?.focus();
  }

  function remove(draft, isOpen, at) {
    drafts.delete(draft);
    if (isOpen) open(drafts.all[0] ?? { text: example });
    list();
    focusRow(at);
  }

  function begin(read) {
    dialog.close();
    const left = JSON.stringify(drafts.current);
    const work = async (ask) => {
      const text = await read(ask);
      // A ruleset that is slow to come must not take the editor from one who has gone on working.
      if (JSON.stringify(drafts.current) === left) open(drafts.withText(text));
    };
    latest.run(work, (refusal) => fill(byId("notice"), explained(refusal)));
  }

  const starter = choice("The playground’s example", "A harbour, two house rules and a claim", () =>
    begin(() => example),
  );
  const offer = ({ name, description }) =>
    h(
      "li",
      {},
      choice(name, description, () => begin((ask) => textOf(ask, name))),
    );
  const group = ([heading, entries]) => h("div", {}, h("h3", {}, heading), h("ul.choices", {}, entries.map(offer)));
  fill(byId("offered"), h("ul.choices", {}, h("li", {}, starter)), h("div.pair", {}, grouped(catalogue).map(group)));
  byId("open").onclick = () => {
    latest.stop();
    list();
    dialog.showModal();
  };
  // A press moves the lists, so the second click of a double click, or a held Enter, would land on something else.
  const once = (event) => {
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
