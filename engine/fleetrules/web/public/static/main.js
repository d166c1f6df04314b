// Wires the drafts, the editor and the views together.

import { fetched } from "./api.js";
import { checkTiles, checksView } from "./checks.js";
import { compareView } from "./compare.js";
import { countTile } from "./count.js";
import { rulebookView } from "./describing.js";
import { byId, fill, note } from "./dom.js";
import { Drafts, titleOf } from "./drafts.js";
import { drawView } from "./draw.js";
import { Editor } from "./editor.js";
import { fairnessView } from "./fairness.js";
import { layoutsView } from "./layouts.js";
import { linkToNewGame, passOnInvitation, takeLink, unpacked } from "./links.js";
import { Latest, explained } from "./live.js";
import { loader } from "./loading.js";
import { opener, textOf } from "./opener.js";
import { optionsView } from "./options.js";
import { Tabs } from "./tabs.js";
import { toolbar } from "./toolbar.js";

const [notice, nameField] = [byId("notice"), byId("draft-name")];

async function start(ask) {
  const [about, catalogue, example] = await Promise.all([
    ask("about"),
    ask("rulesets"),
    fetched("static/starter.rules").then((file) => file.text()),
  ]);
  const firstText = about.ruleset ? await textOf(ask, about.ruleset).catch(() => example) : example;
  const drafts = new Drafts(firstText, followed);
  const editor = new Editor();
  editor.colour(about.words);
  editor.onEdit(() => {
    change({ text: editor.text });
    changed();
  });
  const leaving = new Latest();
  const show = (id) => tabs.show(id);
  const drawing = drawView(editor, { read: () => drafts.current, change }, () => play(drawing.board));
  const choosing = optionsView(editor, catalogue, (text) => open(drafts.withText(text)));
  const tabs = new Tabs({
    layouts: layoutsView(),
    rulebook: rulebookView(editor),
    options: choosing,
    checks: checksView(),
    compare: compareView(editor, catalogue),
    draw: drawing,
    fairness: fairnessView(catalogue, about.bots),
  });
  const followers = [checkTiles(editor), countTile(show), (rules) => tabs.update(rules)];
  const loading = loader(editor, (rules) => followers.forEach((follow) => follow(rules)));

  function changed() {
    nameField.placeholder = titleOf({ text: editor.text });
    loading.changed();
    choosing.reread();
  }

  /** Returns whether the browser keeps the change. */
  function change(fields) {
    const isKept = drafts.change(fields);
    showDetails();
    return isKept;
  }

  /** The draft's name, and any warning about how it is kept. */
  function showDetails() {
    const { name = "" } = drafts.current;
    // A space that has just been typed at the end is no part of the name, but must stay.
    if (nameField.value.trim() !== name) nameField.value = name;
    byId("diverged").hidden = !drafts.hasDiverged;
    byId("unkept").hidden = !drafts.isAtRisk;
  }

  function showDraft() {
    editor.text = drafts.current.text;
    showDetails();
    fill(notice);
    changed();
    drawing.reread();
  }

  function open(draft) {
    drafts.open(draft);
    showDraft();
  }

  function followed(before) {
    const fleets = ({ placed, drawing }) => JSON.stringify([placed, drawing]);
    if (before.text !== drafts.current.text) return showDraft();
    if (fleets(before) !== fleets(drafts.current)) drawing.reread();
    return showDetails();
  }

  /** Opens the players' page with the editor's rules, and with the fleet that `board(ask)` gives, if any. */
  function play(board) {
    const leave = async (ask) => {
      if (!(await loading.isCurrent())) return fill(notice, note("open", "A game needs rules that load."));
      return location.assign(await linkToNewGame(editor.text, await board?.(ask)));
    };
    return leaving.run(leave, (refusal) => fill(notice, explained(refusal)));
  }

  async function followLink() {
    const { rules } = takeLink();
    const text = rules && (await unpacked(rules));
    if (text) open(drafts.all.find((draft) => draft.text === text) ?? { text });
    else if (rules) fill(notice, note("bad", "This link’s rules cannot be read. Was it cut short?"));
  }

  toolbar(editor, about.local);
  opener(drafts, catalogue, example, open);
  byId("play").onclick = () => play();
  byId("opener").onclose = showDetails;
  nameField.oninput = () => change({ name: nameField.value.trim() });
  addEventListener("beforeunload", (event) => drafts.isAtRisk && event.preventDefault());
  addEventListener("hashchange", () => passOnInvitation() || followLink());
  showDraft();
  for (const control of document.querySelectorAll(".toolbar :disabled")) control.disabled = false;
  await followLink();
}

if (!passOnInvitation()) new Latest().run(start, (refusal) => fill(byId("problems"), explained(refusal)));
