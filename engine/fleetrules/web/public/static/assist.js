// Completion and hover in the editor. The server has the words, as it has for the language server.

import { byId, fill, h, prose } from "./dom.js";
import { Latest } from "./live.js";
import { codePointsIn } from "./text.js";

const REST_MILLISECONDS = 350;
const MARGIN = 8;
// At one offset, the letters of a word before it and after it.
const WORD = /(?<=([\p{L}\p{N}_]*))([\p{L}\p{N}_]*)/uy;

const help = (notes) =>
  notes.map(({ code, text, drawing }) => [
    code && h("pre.form", {}, code),
    text && h("p", {}, prose(text)),
    drawing.length > 0 && h("pre", {}, drawing.join("\n")),
  ]);

/** Below the box, or above it if there is more room. */
function showAt(popup, { left, top, bottom }) {
  const below = visualViewport.height + visualViewport.offsetTop - bottom;
  popup.hidden = false;
  popup.style.maxHeight = "";
  const isBelow = below >= Math.min(popup.offsetHeight + MARGIN, top);
  popup.style.maxHeight = `${(isBelow ? below : top) - MARGIN}px`;
  popup.style.left = `${Math.max(MARGIN, Math.min(left, document.documentElement.clientWidth - popup.offsetWidth - MARGIN))}px`;
  popup.style.top = `${isBelow ? bottom + 2 : top - popup.offsetHeight - 2}px`;
}

export function completion(editor) {
  const [area, popup, list, latest] = [editor.area, byId("completion"), byId("suggestions"), new Latest()];
  // The server's answer is for the text round the word, whatever the word is.
  let offer = {};
  let [shown, chosen] = [[], 0];

  function word() {
    const [text, cursor] = [editor.text, area.selectionStart];
    WORD.lastIndex = cursor;
    const [, typed, rest] = WORD.exec(text);
    const [start, end] = [cursor - typed.length, cursor + rest.length];
    return { start, end, typed, rest, round: `${start} ${text.slice(0, start)}${text.slice(end)}` };
  }

  function close() {
    latest.stop();
    popup.hidden = true;
    area.removeAttribute("aria-activedescendant");
  }

  function choose(index) {
    chosen = (index + shown.length) % shown.length;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === chosen));
    area.setAttribute("aria-activedescendant", list.children[chosen].id);
    fill(byId("suggested"), help(shown[chosen].notes));
    showAt(popup, editor.boxAt(word().start));
    list.children[chosen].scrollIntoView({ block: "nearest" });
  }

  function accept({ word: text, suffix }) {
    const { start, end } = word();
    editor.replace(start, Math.max(end, area.selectionEnd), text + suffix);
    close();
  }

  function isAfterChosenWord() {
    const { typed, rest } = word();
    return typed === shown[chosen].word && !rest;
  }

  function show() {
    const typed = word().typed;
    shown = offer.items.filter((item) => item.word.toLowerCase().startsWith(typed.toLowerCase()));
    if (!shown.length) return close();
    const entry = (item, at) =>
      h(
        "li",
        { id: `suggestion-${at}`, role: "option", click: () => accept(item) },
        h("code", {}, item.word),
        h("span.quiet", {}, item.type || item.role.replaceAll("`", "")),
      );
    fill(list, shown.map(entry));
    choose(
      Math.max(
        0,
        shown.findIndex((item) => item.word === typed),
      ),
    );
  }

  function suggest() {
    const { round } = word();
    if (offer.round === round) return show();
    close();
    latest.run(async (ask) => {
      const { items } = await ask("complete", {
        source: editor.text,
        at: codePointsIn(editor.text, area.selectionStart),
      });
      offer = { round, items };
      if (word().round === round) show();
    });
  }

  area.addEventListener("input", ({ inputType, data }) => {
    const isTyped =
      ["insertText", "insertCompositionText"].includes(inputType) && /^([\p{L}\p{N}_]+|\.)$/u.test(data ?? "");
    if (isTyped || (inputType === "deleteContentBackward" && !popup.hidden && word().typed)) suggest();
    else close();
  });
  area.addEventListener("keydown", (event) => {
    const { key } = event;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (key === " " && event.ctrlKey) suggest();
    else if (popup.hidden || event.isComposing) return /^(Arrow|Escape)/.test(key) && close();
    else if (step) choose(chosen + step);
    // Enter after a whole word is a new line.
    else if ((key === "Tab" && !event.shiftKey) || (key === "Enter" && !isAfterChosenWord())) accept(shown[chosen]);
    else return /^(Arrow|Escape|Home|End|Page)/.test(key) && close();
    event.preventDefault();
  });
  area.addEventListener("blur", close);
  area.addEventListener("pointerdown", close);
  // The editor keeps the focus through a click on the list.
  popup.onmousedown = (event) => event.preventDefault();
  area.closest(".editor").addEventListener("scroll", () => popup.hidden || choose(chosen));
}

export function hover(editor) {
  const [area, tooltip, latest] = [editor.area, byId("tooltip"), new Latest()];
  let timer;

  function close() {
    clearTimeout(timer);
    latest.stop();
    tooltip.hidden = true;
  }

  function explain(offset) {
    close();
    if (offset === undefined || !byId("completion").hidden) return;
    latest.run(async (ask) => {
      const found = await ask("hover", { source: editor.text, at: codePointsIn(editor.text, offset) });
      if (!found) return;
      fill(tooltip, help(found.notes));
      showAt(tooltip, editor.boxAt(offset));
    });
  }

  function atRest(work) {
    clearTimeout(timer);
    timer = setTimeout(work, REST_MILLISECONDS);
  }

  area.addEventListener("pointermove", ({ x, y, buttons }) => buttons || atRest(() => explain(editor.offsetAt(x, y))));
  area.addEventListener("click", ({ x, y, pointerType }) => pointerType === "touch" && explain(editor.offsetAt(x, y)));
  area.addEventListener("keydown", (event) => {
    if (event.key !== "F1") return close();
    event.preventDefault();
    explain(area.selectionStart);
  });
  // The pointer may go on to the tooltip, to scroll it.
  for (const element of [area, tooltip])
    element.addEventListener("pointerleave", ({ pointerType }) => pointerType !== "touch" && atRest(close));
  tooltip.addEventListener("pointerenter", () => clearTimeout(timer));
  for (const name of ["input", "pointerdown", "blur"]) area.addEventListener(name, close);
  area.closest(".editor").addEventListener("scroll", close);
}
