// The Rulebook view: the editor's rules as a player reads them, to look at, print or download.

import { byId, fill, note } from "./dom.js";
import { Latest, Live, explained } from "./live.js";
import { rulebook } from "./rulebook.js";
import { download, printIn } from "./saving.js";
import { entriesOf } from "./statements.js";
import { browser } from "./store.js";

const ENDINGS = { html: ".html", sheet: "-sheets.html", markdown: ".md", text: ".txt" };

export function rulebookView(editor) {
  const [live, exporting] = [new Live(byId("book")), new Latest()];
  const [onlyChanges, status] = [byId("only-changes"), byId("export-status")];
  let rules;

  // A text that extends nothing has no game to be compared with.
  const question = (source) => ({ source, changes: onlyChanges.checked && entriesOf(source).length > 0 });
  // This asks about the text as it is now, so that old rules never reach paper in its place.
  const written = (ask, format) => ask("describe", { ...question(editor.text), format });
  const refused = (refusal) => fill(status, explained(refusal));

  function show() {
    const [game] = entriesOf(rules.source);
    onlyChanges.closest("label").hidden = !game;
    fill(status);
    live.run(async (ask) => fill(byId("book"), rulebook(await ask("describe", question(rules.source)))));
  }

  async function print(format) {
    // A browser opens a tab only in answer to a click, so this cannot wait for the engine.
    const tab = window.open();
    if (!tab) return fill(status, note("open", "The browser would not open a tab to print from. Download the page instead."));
    fill(status);
    let page;
    await exporting.run(async (ask) => (page = await written(ask, format)), refused);
    if (!page) return tab.close();
    return tab.closed || printIn(tab, page.text);
  }

  function save() {
    fill(status);
    exporting.run(async (ask) => {
      const { name, base, format, text } = await written(ask, byId("file-format").value);
      download(`${name}${base ? "-changes" : ""}${ENDINGS[format]}`, text);
    }, refused);
  }

  onlyChanges.checked = browser.recall("onlyChanges") === true;
  onlyChanges.onchange = () => {
    browser.keep("onlyChanges", onlyChanges.checked);
    show();
  };
  editor.area.addEventListener("input", () => fill(status));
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
