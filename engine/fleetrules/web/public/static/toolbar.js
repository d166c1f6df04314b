// Formatting, sharing and downloading the editor's text.

import { byId, fill } from "./dom.js";
import { linkBox, linkToRules } from "./links.js";
import { Latest, explained } from "./live.js";
import { mistakeNote } from "./mistakes.js";
import { HAS_SERVER } from "./place.js";
import { download } from "./saving.js";
import { wordAfter } from "./text.js";

/**
 * @import { About } from "../fleetrules.js"
 * @import { Editor } from "./editor.js"
 */

/** @param {Editor} editor */
export function formatButton(editor) {
  const latest = new Latest();
  editor.onEdit(() => latest.stop());
  byId("format").onclick = () =>
    latest.run(
      async (ask) => {
        const before = editor.text;
        const { source } = await ask("format", { source: before });
        if (editor.text === before) editor.rewrite(source);
      },
      (refusal) => {
        const [first] = refusal.diagnostics;
        fill(byId("notice"), first ? mistakeNote(first, editor) : explained(refusal));
      },
    );
}

/**
 * Share and Download. With no server, they work before the engine has started.
 * @param {Editor} editor
 * @param {Promise<About>} about
 */
export function sharingButtons(editor, about) {
  const notice = byId("notice");
  editor.onEdit(() => fill(notice));

  byId("share").onclick = async () => {
    if (notice.querySelector(".link")) return fill(notice);
    const isLocal = HAS_SERVER && (await about).local;
    fill(notice, linkBox("This link carries the rules as they are now.", await linkToRules(editor.text), isLocal));
    notice.querySelector("input")?.focus();
  };

  byId("download").onclick = () => download(`${wordAfter("ruleset", editor.text) ?? "draft"}.rules`, editor.text);
}
