// Wires the editor to the views: text that loads is handed to them as `{source, outline}`.

import { Live, ask, explained, pause } from "./api.js";
import { checkTiles, checksView } from "./checks.js";
import { compareView } from "./compare.js";
import { countTile } from "./count.js";
import { byId, fill, h, note, prose } from "./dom.js";
import { drawView } from "./draw.js";
import { Editor } from "./editor.js";
import { layoutsView } from "./layouts.js";
import { playView } from "./play.js";
import { keep, recall } from "./store.js";
import { Tabs } from "./tabs.js";
import { starter, textOf, toolbar } from "./toolbar.js";

const TYPING_MILLISECONDS = 250;
const problems = byId("problems");
const loading = new Live(problems);

async function start() {
  const [about, catalogue] = await Promise.all([ask("about"), ask("rulesets")]);
  const editor = new Editor(about.words, edited);
  const drawing = drawView(editor);
  const followers = [checkTiles(editor), countTile()];
  const tabs = new Tabs({
    layouts: layoutsView(),
    checks: checksView(),
    compare: compareView(editor, catalogue.map(({ name }) => name)),
    draw: drawing,
    play: playView(about.bots, drawing),
  });
  let rules;

  function setStale(stale) {
    const answers = rules ? "Answers are for the last version that did." : "Answers appear once they do.";
    fill(byId("stale"), `The rules do not load. ${answers}`);
    byId("stale").hidden = !stale;
    byId("results").classList.toggle("stale", stale);
  }

  function refused(refusal) {
    editor.mark(refusal.diagnostics);
    const located = refusal.diagnostics.map((found) =>
      note("bad", editor.link(found), " ", prose(found.message), found.hint && h("span.quiet", {}, " – ", prose(found.hint))),
    );
    fill(problems, located.length ? located : explained(refusal));
    setStale(true);
  }

  function edited() {
    const source = editor.text;
    const kept = keep("draft", source);
    loading.run(async (ask) => {
      await pause(TYPING_MILLISECONDS);
      const outline = await ask("load", { source });
      const { name, board } = outline;
      const saved = kept ? "The draft is kept in this browser." : "This browser does not keep the draft.";
      editor.mark([]);
      fill(problems, note("good", h("strong", {}, name), ` loads: ${board.width} × ${board.height}. `, h("span.quiet", {}, saved)));
      setStale(false);
      rules = { source, outline };
      tabs.update(rules);
      for (const follow of followers) follow(rules);
    }, refused);
  }

  toolbar(editor, catalogue, () => rules?.outline.name ?? "draft");
  editor.text = recall("draft") ?? (await (about.ruleset ? textOf(ask, about.ruleset) : starter()));
}

new Live(byId("notice")).run(start);
