// Wires the drafts, the editor and the views together.

import { completion, hover } from "./assist.js";
import { checkTiles, checksView } from "./checks.js";
import { compareView } from "./compare.js";
import { countTile } from "./count.js";
import { byId, fill, note } from "./dom.js";
import { Drafts, titleOf } from "./drafts.js";
import { drawView } from "./draw.js";
import { Editor } from "./editor.js";
import { fairnessView } from "./fairness.js";
import { layoutsView } from "./layouts.js";
import { takeLink, unpacked } from "./links.js";
import { Latest, explained } from "./live.js";
import { loader } from "./loading.js";
import { opener, textOf } from "./opener.js";
import { playView } from "./play.js";
import { Tabs } from "./tabs.js";
import { toolbar } from "./toolbar.js";

const [notice, nameField] = [byId("notice"), byId("draft-name")];

async function start(ask) {
  const [about, catalogue, example] = await Promise.all([
    ask("about"),
    ask("rulesets"),
    fetch("static/starter.rules").then((file) => file.text()),
  ]);
  const [drafts, names] = [new Drafts(), catalogue.map(({ name }) => name)];
  const editor = new Editor(about.words, () => changed(drafts.change({ text: editor.text })));
  const show = (id) => tabs.show(id);
  const drawing = drawView(editor, () => play.withDrawing());
  const play = playView(about, drawing, show, () => loading.isCurrent());
  const tabs = new Tabs({
    layouts: layoutsView(),
    checks: checksView(),
    compare: compareView(editor, names),
    draw: drawing,
    play,
    fairness: fairnessView(names, about.bots),
  });
  const followers = [checkTiles(editor), countTile(show), (rules) => tabs.update(rules)];
  const loading = loader(editor, (rules) => followers.forEach((follow) => follow(rules)));

  function changed(isKept) {
    nameField.placeholder = titleOf({ text: editor.text });
    loading.changed(isKept);
  }

  function open(draft) {
    drafts.open(draft);
    [editor.text, nameField.value] = [draft.text, draft.name ?? ""];
    fill(notice);
    changed();
  }

  async function followLink() {
    const { rules, invite } = takeLink();
    const text = invite ? await play.join(invite) : rules && (await unpacked(rules));
    if (text) open(drafts.all.find((draft) => draft.text === text) ?? { text });
    else if (rules) fill(notice, note("bad", "This link’s rules cannot be read. Was it cut short?"));
  }

  completion(editor);
  hover(editor);
  toolbar(editor, about.local);
  opener(drafts, catalogue, example, open);
  nameField.oninput = () => drafts.change({ name: nameField.value.trim() });
  addEventListener("beforeunload", (event) => drafts.isAtRisk && event.preventDefault());
  addEventListener("hashchange", followLink);
  open(drafts.current ?? { text: about.ruleset ? await textOf(ask, about.ruleset).catch(() => example) : example });
  editor.area.readOnly = false;
  for (const button of document.querySelectorAll(".toolbar button")) button.disabled = false;
  await followLink();
}

new Latest().run(start, (refusal) => fill(notice, explained(refusal)));
