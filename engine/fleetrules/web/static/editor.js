// The rule editor: a transparent textarea over a painted copy of its text.

import { OWN_FILE } from "./api.js";
import { byId, h } from "./dom.js";
import { tokens } from "./highlight.js";

const LONGEST_PAINTED = 2000;

/** The server counts columns in code points, and JavaScript in UTF-16 units. */
const offset = (line, column) => Array.from(line).slice(0, column - 1).join("").length;

export class Editor {
  #area = byId("source");
  #painted = byId("painted");
  #shown = [];
  #diagnostics = [];

  constructor(words, changed) {
    this.words = words;
    this.changed = changed;
    this.#area.addEventListener("input", () => this.#edited());
    this.#area.addEventListener("keydown", (event) => this.#keepIndent(event));
  }

  get text() {
    return this.#area.value;
  }

  set text(text) {
    this.#area.value = text;
    this.#area.setSelectionRange(0, 0);
    this.#area.closest(".editor").scrollTop = 0;
    this.#edited();
  }

  /** Replace the text in a way that Ctrl-Z takes back. */
  rewrite(text) {
    if (text === this.text) return;
    const [caret, scroller] = [this.#area.selectionStart, this.#area.closest(".editor")];
    const top = scroller.scrollTop;
    this.#area.focus({ preventScroll: true });
    this.#area.select();
    if (!document.execCommand("insertText", false, text)) this.text = text;
    this.#area.setSelectionRange(caret, caret);
    scroller.scrollTop = top;
  }

  mark(diagnostics) {
    this.#diagnostics = diagnostics.filter(({ file }) => file === OWN_FILE);
    this.#area.setAttribute("aria-invalid", diagnostics.length > 0);
    this.#paint();
  }

  /** Where something is written: a link into the editor, or the name of another file. */
  link({ file, line, column = 1 }) {
    if (file !== OWN_FILE) return h("span.where", {}, `${file}:${line}`);
    return h("button.where", { click: () => this.#goTo(line, column) }, `line ${line}`);
  }

  #goTo(line, column) {
    const lines = this.text.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    const caret = start + offset(lines[line - 1] ?? "", column);
    this.#area.setSelectionRange(caret, caret);
    this.#area.focus({ preventScroll: true });
    this.#painted.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  #edited() {
    this.#diagnostics = [];
    this.#paint();
    this.changed();
  }

  #keepIndent(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    const line = this.text.slice(0, this.#area.selectionStart).split("\n").at(-1);
    const indent = line.match(/^ */)[0] + (/^[^#]*[{[:]$/.test(line) ? "    " : "");
    if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  }

  /** Only the lines between the first and the last that changed are built again. */
  #paint() {
    const lines = this.text.split("\n").map((text, index) => ({
      text,
      fault: this.#diagnostics.find(({ line }) => line === index + 1),
    }));
    const old = this.#shown;
    const same = (a, b) => a.text === b.text && a.fault === b.fault;
    const most = Math.min(old.length, lines.length);
    let [head, tail] = [0, 0];
    while (head < most && same(old[head], lines[head])) head++;
    while (head + tail < most && same(old.at(-1 - tail), lines.at(-1 - tail))) tail++;
    const rows = [...this.#painted.children];
    for (const row of rows.slice(head, old.length - tail)) row.remove();
    const next = rows[old.length - tail] ?? null;
    for (const line of lines.slice(head, lines.length - tail)) this.#painted.insertBefore(this.#row(line), next);
    this.#shown = lines;
  }

  #row({ text, fault }) {
    const from = fault ? offset(text, fault.column) : 0;
    const to = fault ? offset(text, fault.column + fault.length) : 0;
    const span = (part, sort) => (part && sort ? h(`span.${sort}`, {}, part) : part);
    let at = 0;
    const parts = (text.length > LONGEST_PAINTED ? [[text, ""]] : tokens(text, this.words)).map(([token, sort]) => {
      const [start, end] = [Math.max(from - at, 0), Math.max(to - at, 0)];
      at += token.length;
      const faulty = token.slice(start, end);
      return [span(token.slice(0, start), sort), faulty && h("mark", {}, span(faulty, sort)), span(token.slice(end), sort)];
    });
    return h(fault ? "div.line.faulty" : "div.line", {}, parts);
  }
}
