// Starts the playground: first the editor with a draft or a link's rules, and then, once the engine runs, the answers.

import { ask, fetched } from "./api.js";
import { checkTiles, checksView } from "./checks.js";
import { compareView } from "./compare.js";
import { countTile } from "./count.js";
import { rulebookView } from "./describing.js";
import { byId, fill, h, note } from "./dom.js";
import { hasDraft } from "./drafts.js";
import { drawView } from "./draw.js";
import { Editor } from "./editor.js";
import { fairnessView } from "./fairness.js";
import { layoutsView } from "./layouts.js";
import { linkToNewGame, passOnInvitation, takeLink } from "./links.js";
import { Latest, explained } from "./live.js";
import { loader } from "./loading.js";
import { opener, textOf } from "./opener.js";
import { optionsView } from "./options.js";
import { HAS_SERVER, MAY_HAVE_RULESET } from "./place.js";
import { Tabs } from "./tabs.js";
import { formatButton, sharingButtons } from "./toolbar.js";
import { Workbench, linkedText } from "./workbench.js";

/**
 * @import { About, Entry } from "../fleetrules.js"
 * @import { Ask } from "./api.js"
 */

/** @param {string[]} ids */
function enable(...ids) {
  for (const id of ids) byId(id, HTMLButtonElement).disabled = false;
}

/** The example is no more than a first text, so the page goes on without one that cannot be fetched. */
const fetchExample = () =>
  fetched("static/starter.rules")
    .then((file) => (file.ok ? file.text() : ""))
    .catch(() => "");

/**
 * What a first visit opens: the ruleset that the config chooses, or else the example.
 * @type {(about: Promise<About>, example: Promise<string>) => Promise<string>}
 */
async function firstText(about, example) {
  const name = MAY_HAVE_RULESET && (await about).ruleset;
  return name ? textOf(ask, name).catch(() => example) : example;
}

/**
 * Makes the views, and has them follow the draft.
 * @type {(editor: Editor, bench: Workbench, about: About, catalogue: Entry[]) => void}
 */
function showAnswers(editor, bench, about, catalogue) {
  const drawing = drawView(editor, bench, () => play(drawing.board));
  const choosing = optionsView(editor, catalogue, (text) => bench.open(bench.drafts.withText(text)));
  const tabs = new Tabs({
    layouts: layoutsView(),
    rulebook: rulebookView(editor),
    options: choosing,
    checks: checksView(),
    compare: compareView(editor, catalogue),
    draw: drawing,
    fairness: fairnessView(catalogue, about.bots),
  });
  const showChecks = checkTiles(editor);
  const showCount = countTile((id) => tabs.show(id));
  const loading = loader(editor, (rules) => {
    showChecks(rules);
    showCount(rules);
    tabs.update(rules);
  });
  const leaving = new Latest();

  /**
   * Opens the players' page with the editor's rules.
   * @param {(ask: Ask) => Promise<Parameters<typeof linkToNewGame>[1]>} [board] Gives a fleet to take along.
   */
  function play(board) {
    leaving.run(
      async (ask) => {
        if (await loading.isCurrent()) location.assign(await linkToNewGame(editor.text, await board?.(ask)));
        else fill(byId("notice"), note("open", "A game needs rules that load."));
      },
      (refusal) => fill(byId("notice"), explained(refusal)),
    );
  }

  bench.onText = () => {
    loading.changed();
    choosing.reread();
  };
  bench.onFleets = drawing.reread;
  bench.onText();
  byId("play").onclick = () => play();
  byId("results").inert = false;
}

async function start() {
  const [about, example] = [ask("about"), fetchExample()];
  const editor = new Editor();
  const bench = new Workbench(editor, hasDraft() ? "" : (await linkedText()) || (await firstText(about, example)));

  // A link stays in the address until the engine runs, so that it can be reloaded or taken to another browser.
  async function followLink() {
    if (passOnInvitation()) return;
    await bench.openLink();
    about.then(takeLink, () => {});
  }
  addEventListener("hashchange", followLink);
  await followLink();
  sharingButtons(editor, about);
  enable("share", "download");

  editor.colour((await about).words);
  const catalogue = await ask("rulesets");
  opener(bench.drafts, catalogue, await example, (draft) => bench.open(draft));
  formatButton(editor);
  showAnswers(editor, bench, await about, catalogue);
  enable("open", "format", "play");
}

// A site has no HTTP API to describe.
if (HAS_SERVER) byId("manual").after(h("a", { href: "openapi.json", target: "_blank" }, "API"));
if (!passOnInvitation()) new Latest().run(start, (refusal) => fill(byId("problems"), explained(refusal)));
