// The rule editor: a transparent textarea over a painted copy of its text.

import { OWN_FILE } from "./api.js";
import { byId, h } from "./dom.js";
import { tokens } from "./highlight.js";
import { indentAfter, lineAt, lineStart, pieces, unitsIn } from "./text.js";

const LONGEST_PAINTED = 2000;

export class Editor {
  area = byId("source");
  #scroller = this.area.closest(".editor");
  #painted = byId("painted");
  #shown = [];
  #diagnostics = [];
  // The text that the answers are about, and the latest one that means the same.
  #asked = "";
  #alike = "";

  /** `edited()` is called when the person changes the text. */
  constructor(words, edited) {
    this.words = words;
    this.area.addEventListener("input", () => {
      this.mark([]);
      edited();
    });
    this.area.addEventListener("beforeinput", (event) => this.#indent(event));
    // The list of mistakes takes its room from the editor.
    new ResizeObserver(() => this.#showCaret()).observe(this.#scroller);
  }

  get text() {
    return this.area.value;
  }

  set text(text) {
    // A textarea that is put in anew has nothing to undo, so Ctrl-Z cannot reach into another draft.
    this.#painted.after(this.area);
    this.area.value = text;
    this.area.setSelectionRange(0, 0);
    this.#scroller.scrollTop = 0;
    this.mark([]);
  }

  /** Replaces a part of the text in a way that Ctrl-Z takes back. */
  replace(start, end, text) {
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(start, end);
    if (document.execCommand("insertText", false, text)) return;
    this.area.setRangeText(text, start, end, "end");
    this.area.dispatchEvent(new Event("input"));
  }

  /** The same, for a control outside the editor. That keeps the focus, and the change is brought into view. */
  change({ start, end, text }) {
    const focused = document.activeElement;
    this.replace(start, end, text);
    this.#reveal(start + text.length);
    this.area.blur();
    focused.focus({ preventScroll: true });
  }

  rewrite(text) {
    if (text === this.text) return;
    const [caret, top] = [this.area.selectionStart, this.#scroller.scrollTop];
    this.replace(0, this.text.length, text);
    this.area.setSelectionRange(caret, caret);
    this.#scroller.scrollTop = top;
  }

  mark(diagnostics) {
    this.#diagnostics = diagnostics.filter(({ file }) => file === OWN_FILE);
    this.area.setAttribute("aria-invalid", diagnostics.length > 0);
    this.#paint();
  }

  /** The answers are about `asked`, and the text now means the same. Their links follow its lines. */
  follow(asked) {
    [this.#asked, this.#alike] = [asked, this.text];
    for (const link of document.querySelectorAll("[data-line]"))
      link.textContent = `line ${this.#lineNow(link.dataset.line)}`;
  }

  #lineNow(line) {
    if (this.#asked === this.#alike) return Number(line);
    const start = lineStart(this.#asked, line);
    const piece = pieces(this.#asked).findIndex(({ index }) => index >= start);
    return lineAt(this.#alike, pieces(this.#alike)[piece]?.index);
  }

  /** Where an answer says that something is written: a link into the editor, or another file's name. */
  link({ file, line }) {
    if (file !== OWN_FILE) return h("span.where", {}, `${file}:${line}`);
    return h(
      "button.where",
      { "data-line": line, click: () => this.#goTo(this.#lineNow(line), 1) },
      `line ${this.#lineNow(line)}`,
    );
  }

  /** The same, for a mistake in the text as it is. */
  linkToMistake({ file, line, column }) {
    return file === OWN_FILE
      ? h("button.where", { click: () => this.#goTo(line, column) }, `line ${line}`)
      : this.link({ file, line });
  }

  /** Where a character is on the screen. */
  boxAt(offset) {
    const line = lineAt(this.text, offset);
    const row = this.#painted.children[line - 1];
    let rest = offset - lineStart(this.text, line);
    const [texts, range] = [document.createTreeWalker(row, NodeFilter.SHOW_TEXT), new Range()];
    for (let node; (node = texts.nextNode()); rest -= node.length) {
      range.setStart(node, Math.min(rest, node.length));
      range.setEnd(node, Math.min(rest + 1, node.length));
      if (rest < node.length) break;
    }
    const { top, bottom } = row.getBoundingClientRect();
    return (
      range.getClientRects()[0] ?? {
        top,
        bottom,
        left: row.getBoundingClientRect().left + parseFloat(getComputedStyle(row).paddingLeft),
      }
    );
  }

  /** The offset of the word or the text at a point of the screen, if one is there. */
  offsetAt(x, y) {
    const part = document.elementsFromPoint(x, y).find((element) => element.matches("#painted span"));
    if (!part) return undefined;
    const [row, before] = [part.closest(".line"), new Range()];
    before.setStart(row, 0);
    before.setEndBefore(part);
    const start = lineStart(this.text, [...this.#painted.children].indexOf(row) + 1) + before.toString().length;
    // A reply's text holds words of its own.
    const isHere = ({ left, right, top, bottom }) => left <= x && x <= right && top <= y && y <= bottom;
    for (let at = 0; at < Math.min(part.textContent.length, LONGEST_PAINTED); at++)
      if (isHere(this.boxAt(start + at))) return start + at;
    return start;
  }

  #goTo(line, column) {
    const caret = lineStart(this.text, line) + unitsIn(this.text.split("\n")[line - 1] ?? "", column - 1);
    this.area.setSelectionRange(caret, caret);
    this.area.focus({ preventScroll: true });
    this.#painted.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  /** Scrolls only the editor, and not the page. */
  #reveal(offset) {
    const [{ top, bottom }, frame] = [this.boxAt(offset), this.#scroller.getBoundingClientRect()];
    if (top < frame.top || bottom > frame.bottom) this.#scroller.scrollTop += top - (frame.top + frame.bottom) / 2;
  }

  #showCaret() {
    if (document.activeElement !== this.area) return;
    const [{ top, bottom }, frame] = [this.boxAt(this.area.selectionEnd), this.#scroller.getBoundingClientRect()];
    const hidden = bottom + (bottom - top) / 2 - frame.bottom;
    if (hidden > 0 && hidden < frame.height) this.#scroller.scrollTop += hidden;
  }

  #indent(event) {
    const { selectionStart: start, selectionEnd: end } = this.area;
    const before = this.text.slice(0, start);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    if (event.inputType === "insertLineBreak" && line.trim() && !line.trim().startsWith("#")) {
      event.preventDefault();
      this.replace(start, end, `\n${indentAfter(before, /^[}\])]/.test(this.text.slice(end)))}`);
    } else if (event.inputType === "insertLineBreak" && /^[ \t]/.test(line)) {
      event.preventDefault();
      this.replace(start, end, `\n${line.match(/^[ \t]*/)[0]}`);
    } else if (event.inputType === "insertText" && /^[}\])]$/.test(event.data) && line && !line.trim()) {
      event.preventDefault();
      this.replace(start - line.length, end, indentAfter(before, true) + event.data);
    }
  }

  /** Only the lines between the first and the last that changed are built again. */
  #paint() {
    const lines = this.text.split("\n").map((text, index) => ({
      text,
      faults: this.#diagnostics.filter(({ line }) => line === index + 1),
    }));
    const old = this.#shown;
    const same = (a, b) => a.text === b.text && !a.faults.length && !b.faults.length;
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

  #row({ text, faults }) {
    const stretches = faults.map(({ column, length }) => [
      unitsIn(text, column - 1),
      unitsIn(text, column - 1 + length),
    ]);
    let at = 0;
    const parts = (text.length > LONGEST_PAINTED ? [[text, ""]] : tokens(text, this.words)).map(([token, sort]) => {
      const [start, end] = [at, (at += token.length)];
      const cuts = [...new Set([start, ...stretches.flat().filter((cut) => start < cut && cut < end), end])].sort(
        (a, b) => a - b,
      );
      return cuts.slice(1).map((to, index) => {
        const from = cuts[index];
        const part = h(sort ? `span.${sort}` : "span", {}, text.slice(from, to));
        return stretches.some(([first, last]) => first <= from && from < last) ? h("mark", {}, part) : part;
      });
    });
    return h(faults.length ? "div.line.faulty" : "div.line", {}, parts);
  }
}
