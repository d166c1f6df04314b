// The rule editor: CodeMirror, behind the few calls that the rest of the page needs.

import { OWN_FILE } from "./api.js";
import { completion, hover } from "./assist.js";
import { byId, h, prose } from "./dom.js";
import { syntax } from "./syntax.js";
import { lineAt, lineStart, offsetOf, pieces } from "./text.js";
import { underlines } from "./underlines.js";
import {
  Compartment,
  EditorState,
  EditorView,
  StyleModule,
  defaultKeymap,
  diff,
  highlightSpecialChars,
  history,
  historyKeymap,
  isolateHistory,
  keymap,
  lineNumbers,
  setDiagnostics,
  tooltips,
} from "./vendor/codemirror.js";

/**
 * @import { ChangeSpec, Extension } from "@codemirror/state"
 * @import { Diagnostic } from "../fleetrules.js"
 * @import { Words } from "./syntax.js"
 */

// After so long, the comparison of two texts settles for a rough answer, so that the page does not freeze.
const DIFF_MILLISECONDS = 100;
// Pixels between a tooltip and the edge of the window.
const MARGIN = 8;

// CodeMirror would put its styles in a `<style>` element, which the server's content security policy
// refuses. A style sheet that a script constructs is allowed. As a layer, it gives way to editor.css.
const styles = new CSSStyleSheet();
document.adoptedStyleSheets = [...document.adoptedStyleSheets, styles];
StyleModule.mount = (_, modules) => {
  const rules = [modules].flat().map((module) => module.getRules());
  styles.replaceSync(`@layer codemirror { ${rules.join("\n")} }`);
};

/**
 * Puts in text that replaces a selection or has several lines, which CodeMirror would leave to the browser.
 * Chromium does that with inline styles, which the content security policy refuses as well.
 * @param {InputEvent} event
 * @param {EditorView} view
 */
function insertPlainly({ inputType, data }, view) {
  // The browser's selection is read, since CodeMirror may not yet have heard of its latest change.
  const selection = getSelection();
  if (inputType !== "insertText" || !data || view.composing || !selection?.rangeCount) return false;
  const range = selection.getRangeAt(0);
  if (range.collapsed && !data.includes("\n")) return false;
  const from = view.posAtDOM(range.startContainer, range.startOffset);
  const insert = view.state.toText(data);
  view.dispatch({
    changes: { from, to: view.posAtDOM(range.endContainer, range.endOffset), insert },
    selection: { anchor: from + insert.length },
    scrollIntoView: true,
    userEvent: [...data].length === 1 ? "input.type" : "input.paste",
  });
  return true;
}

/** The part of the window that tooltips may take. A phone's keyboard covers the foot of it. */
function tooltipSpace() {
  const { clientWidth, clientHeight } = document.documentElement;
  const { offsetTop = 0, height = clientHeight } = visualViewport ?? {};
  return { left: MARGIN, right: clientWidth - MARGIN, top: offsetTop + MARGIN, bottom: offsetTop + height - MARGIN };
}

/** The editor of the open draft. Its offsets count UTF-16 units, and its lines end in "\n". */
export class Editor {
  #view;
  /** @type {Extension} */
  #extensions;
  #syntax = syntax();
  #language = new Compartment();
  #text = "";
  // The text that the answers are about, and the latest one that means the same.
  #asked = "";
  #alike = "";
  #edits = new EventTarget();

  /** It is read-only until its text is first set. */
  constructor() {
    this.#extensions = [
      EditorView.contentAttributes.of({ id: "source", "aria-label": "Rule file", "aria-describedby": "problems" }),
      EditorView.domEventHandlers({ beforeinput: insertPlainly }),
      EditorView.lineWrapping,
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      underlines,
      completion(),
      hover(),
      // Outside the editor's card, which would cut them off.
      tooltips({ parent: document.body, tooltipSpace }),
      // Tab is not among these keys, so it moves the focus on.
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        this.#text = state.doc.toString();
        this.#edits.dispatchEvent(new Event("input"));
      }),
    ];
    this.#view = new EditorView({
      extensions: [this.#extensions, EditorState.readOnly.of(true)],
      parent: byId("editor"),
    });
    // The list of mistakes takes its room from the editor.
    new ResizeObserver(() => this.#showCursor()).observe(this.#view.scrollDOM);
  }

  /**
   * Calls `listener` after each change to the text, unless the text was set.
   * @param {() => void} listener
   */
  onEdit(listener) {
    this.#edits.addEventListener("input", listener);
  }

  /**
   * Colours the language's words from now on. The engine lists them, once it has started.
   * @param {Words} words
   */
  colour(words) {
    this.#syntax = syntax(words);
    this.#view.dispatch({ effects: this.#language.reconfigure(this.#syntax) });
  }

  get text() {
    return this.#text;
  }

  /** Opens another text. It has a history of its own, so Undo cannot reach into another draft. */
  set text(text) {
    const extensions = [this.#extensions, this.#language.of(this.#syntax)];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
    this.#text = this.#view.state.doc.toString();
    this.#view.scrollDOM.scrollTop = 0;
  }

  /**
   * Replaces a part of the text for a control outside the editor, and brings the change into view.
   * @param {{ start: number, end: number, text: string }} change
   */
  change({ start, end, text }) {
    this.#edit({ from: start, to: end, insert: text }, start + text.length);
    const { top, bottom } = this.#view.lineBlockAt(start + text.length);
    const scroller = this.#view.scrollDOM;
    // CodeMirror's own `scrollIntoView` would also scroll the page, away from that control.
    if (top < scroller.scrollTop || bottom > scroller.scrollTop + scroller.clientHeight)
      scroller.scrollTop = top - scroller.clientHeight / 2;
  }

  /**
   * Replaces the whole text. Only what differs is changed, so the cursor and the view stay with their words.
   * @param {string} text
   */
  rewrite(text) {
    if (text === this.text) return;
    const differences = diff(this.text, text, { timeout: DIFF_MILLISECONDS });
    this.#edit(
      differences.map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: text.slice(fromB, toB) })),
    );
    this.#view.focus();
  }

  /**
   * Underlines mistakes, until the next edit.
   * @param {Diagnostic[]} mistakes
   */
  mark(mistakes) {
    const own = mistakes.filter(({ file }) => file === OWN_FILE);
    const diagnostics = own.map(({ line, column, length, message, hint }) => ({
      from: offsetOf(this.text, line, column),
      to: offsetOf(this.text, line, column + length),
      severity: /** @type {const} */ ("error"),
      message,
      renderMessage: () => h("span", {}, prose(message), hint && h("span.quiet", {}, " – ", prose(hint))),
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  /**
   * The answers are about `asked`, and the text now means the same. Their links follow its lines.
   * @param {string} asked
   */
  follow(asked) {
    [this.#asked, this.#alike] = [asked, this.text];
    for (const link of document.querySelectorAll("[data-line]"))
      link.textContent = `line ${this.#lineNow(Number(link.getAttribute("data-line")))}`;
  }

  /**
   * Where an answer says that something is written: a link into the editor, or another file's name.
   * @param {{ file: string, line: number }} place
   */
  link({ file, line }) {
    if (file !== OWN_FILE) return h("span.where", {}, `${file}:${line}`);
    return h(
      "button.where",
      { "data-line": line, click: () => this.#goTo(this.#lineNow(line), 1) },
      `line ${this.#lineNow(line)}`,
    );
  }

  /**
   * The same, for a mistake in the text as it is.
   * @param {Diagnostic} mistake
   */
  linkToMistake({ file, line, column }) {
    return file === OWN_FILE
      ? h("button.where", { click: () => this.#goTo(line, column) }, `line ${line}`)
      : this.link({ file, line });
  }

  /** @param {number} line A line of the text that the answers are about. */
  #lineNow(line) {
    if (this.#asked === this.#alike) return line;
    const start = lineStart(this.#asked, line);
    const piece = pieces(this.#asked).findIndex(({ index }) => index >= start);
    return lineAt(this.#alike, pieces(this.#alike)[piece]?.index ?? this.#alike.length);
  }

  /**
   * Makes changes that Undo takes back in one step of their own.
   * @param {ChangeSpec} changes
   * @param {number} [cursor]
   */
  #edit(changes, cursor) {
    const selection = cursor === undefined ? undefined : { anchor: cursor };
    this.#view.dispatch({ changes, selection, annotations: isolateHistory.of("full") });
  }

  /**
   * @param {number} line
   * @param {number} column
   */
  #goTo(line, column) {
    const anchor = offsetOf(this.text, line, column);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.#view.focus();
  }

  /** Scrolls to a cursor that has just gone out of sight at the foot. One that is far away is left there. */
  #showCursor() {
    const { head } = this.#view.state.selection.main;
    const cursor = this.#view.hasFocus && this.#view.coordsAtPos(head);
    if (!cursor || cursor.top < 0) return;
    const [frame, yMargin] = [this.#view.scrollDOM.getBoundingClientRect(), this.#view.defaultLineHeight / 2];
    const hidden = cursor.bottom + yMargin - frame.bottom;
    if (hidden > 0 && hidden < frame.height)
      this.#view.dispatch({ effects: EditorView.scrollIntoView(head, { yMargin }) });
  }
}
