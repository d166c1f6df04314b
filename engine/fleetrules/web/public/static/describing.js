// The Rulebook view: the editor's rules as a player reads them, to look at, print or download.

import { byId, fill, note } from "./dom.js";
import { Latest, Live, explained } from "./live.js";
import { rulebook } from "./rulebook.js";
import { download, printIn } from "./saving.js";
import { entriesOf } from "./statements.js";
import { browser } from "./store.js";

/**
 * @import { Refusal, Rulebook } from "../fleetrules.js"
 * @import { Ask } from "./api.js"
 * @import { Editor } from "./editor.js"
 * @import { Rules } from "./loading.js"
 * @import { View } from "./tabs.js"
 */

const ENDINGS = { html: ".html", sheet: "-sheets.html", markdown: ".md", text: ".txt" };

/** @param {string} source */
const hasParent = (source) => entriesOf(source).length > 0;

/** @type {(editor: Editor) => View} */
export function rulebookView(editor) {
  const [live, exporting] = [new Live(byId("book")), new Latest()];
  const onlyChanges = byId("only-changes", HTMLInputElement);
  const status = byId("export-status");
  /** @type {Rules | undefined} */
  let rules;

  // A text that extends nothing has no game to be compared with.
  const question = (/** @type {string} */ source) => ({ source, changes: onlyChanges.checked && hasParent(source) });
  const refused = (/** @type {Refusal} */ refusal) => fill(status, explained(refusal));

  /**
   * This asks about the text as it is now, so that old rules never reach paper in its place.
   * @type {(ask: Ask, format: Rulebook["format"]) => Promise<Rulebook>}
   */
  const written = (ask, format) => ask("describe", { ...question(editor.text), format });

  function show() {
    if (!rules) return;
    const { source } = rules;
    onlyChanges.closest("label")?.toggleAttribute("hidden", !hasParent(source));
    fill(status);
    live.run(async (ask) => fill(byId("book"), rulebook(await ask("describe", question(source)))));
  }

  /** @param {"html" | "sheet"} format */
  async function print(format) {
    // A browser opens a tab only in answer to a click, so this cannot wait for the engine.
    const tab = window.open();
    if (!tab)
      return fill(status, note("open", "The browser would not open a tab to print from. Download the page instead."));
    fill(status);
    let page = "";
    await exporting.run(async (ask) => (page = (await written(ask, format)).text), refused);
    if (!page) tab.close();
    else if (!tab.closed) printIn(tab, page);
  }

  function save() {
    const format = /** @type {Rulebook["format"]} */ (byId("file-format", HTMLSelectElement).value);
    fill(status);
    exporting.run(async (ask) => {
      const { name, base, text } = await written(ask, format);
      download(`${name}${base ? "-changes" : ""}${ENDINGS[format]}`, text);
    }, refused);
  }

  onlyChanges.checked = browser.recall("onlyChanges") === true;
  onlyChanges.onchange = () => {
    browser.keep("onlyChanges", onlyChanges.checked);
    show();
  };
  editor.onEdit(() => fill(status));
  byId("print-book").onclick = () => print("html");
  byId("print-sheets").onclick = () => print("sheet");
  byId("save-book").onclick = save;

  return {
    update(changed) {
      rules = changed;
      show();
    },
    stop: () => live.stop(),
  };
}
