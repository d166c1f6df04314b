// Formatting, sharing and downloading the editor's text.

import { byId, fill } from "./dom.js";
import { linkBox, linkToRules } from "./links.js";
import { Latest, explained } from "./live.js";
import { mistakeNote } from "./mistakes.js";
import { download } from "./saving.js";
import { wordAfter } from "./text.js";

export function toolbar(editor, isLocal) {
  const [notice, latest] = [byId("notice"), new Latest()];
  editor.area.addEventListener("input", () => {
    latest.stop();
    fill(notice);
  });

  const format = async (ask) => {
    const before = editor.text;
    const { source } = await ask("format", { source: before });
    if (editor.text === before) editor.rewrite(source);
  };
  const refused = (refusal) => {
    const [first] = refusal.diagnostics;
    fill(notice, first ? mistakeNote(first, editor) : explained(refusal));
  };
  byId("format").onclick = () => latest.run(format, refused);

  byId("share").onclick = async () => {
    if (notice.querySelector(".link")) return fill(notice);
    fill(notice, linkBox("This link carries the rules as they are now.", await linkToRules(editor.text), isLocal));
    notice.querySelector("input").focus();
  };

  byId("download").onclick = () => download(`${wordAfter("ruleset", editor.text) ?? "draft"}.rules`, editor.text);
}
