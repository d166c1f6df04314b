// Opening, formatting and downloading the editor's text.

import { Live } from "./api.js";
import { byId, fill, h, note } from "./dom.js";

export const starter = async () => (await fetch("static/starter.rules")).text();

export const textOf = async (ask, name) => (await ask(`rulesets/${encodeURIComponent(name)}`)).text;

/** `fileName()` gives the name to save under, without its ending. */
export function toolbar(editor, catalogue, fileName) {
  const [notice, menu] = [byId("notice"), byId("open")];
  const live = new Live(notice);
  // No file's name has a slash.
  const STARTER = "/starter";
  let opened;

  menu.append(
    h("option", { value: STARTER }, "The playground’s example"),
    ...catalogue.map(({ name, description }) => h("option", { value: name }, description ? `${name} – ${description}` : name)),
  );
  menu.onchange = () => {
    const name = menu.value;
    menu.value = "";
    live.run(async (ask) => {
      const text = await (name === STARTER ? starter() : textOf(ask, name));
      const [draft, untouched] = [editor.text, editor.text === opened];
      editor.text = opened = text;
      if (untouched || draft === text) return;
      const restore = () => {
        editor.text = draft;
        fill(notice);
      };
      fill(notice, note("plain", "This replaced your draft. ", h("button.where", { click: restore }, "Bring it back")));
    });
  };
  byId("source").addEventListener("input", () => fill(notice));

  byId("format").onclick = () =>
    live.run(async (ask) => {
      const before = editor.text;
      const { source } = await ask("format", { source: before });
      if (editor.text === before) editor.rewrite(source);
    });

  byId("download").onclick = () => {
    const href = URL.createObjectURL(new Blob([editor.text], { type: "application/octet-stream" }));
    h("a", { href, download: `${fileName()}.rules` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
}
