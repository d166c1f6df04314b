// Completion and hover in the editor. The engine has the words, as it has for the language server.

import { h, prose } from "./dom.js";
import { Latest } from "./live.js";
import { codePointsIn, unitsIn } from "./text.js";
import {
  EditorView,
  Prec,
  acceptCompletion,
  activateHover,
  autocompletion,
  closeCompletion,
  closeHoverTooltips,
  completionKeymap,
  completionStatus,
  hasHoverTooltips,
  hoverTooltip,
  insertCompletionText,
  keymap,
  selectedCompletion,
} from "./vendor/codemirror.js";

/**
 * @import { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete"
 * @import { EditorState } from "@codemirror/state"
 * @import { Tooltip } from "@codemirror/view"
 * @import { Completion as Item, Note } from "../fleetrules.js"
 */

// At one offset, the letters of a word before it and after it.
const WORD = /(?<=([\p{L}\p{N}_]*))([\p{L}\p{N}_]*)/uy;

/** @param {Note[]} notes */
const help = (notes) =>
  h(
    "div.help",
    {},
    notes.map(({ code, text, drawing }) => [
      code && h("pre.form", {}, code),
      text && h("p", {}, prose(text)),
      drawing.length > 0 && h("pre", {}, drawing.join("\n")),
    ]),
  );

/**
 * The word at the cursor: the part that is `typed` before it, and the `rest`.
 * @param {EditorState} state
 */
function wordAtCursor({ doc, selection }) {
  const line = doc.lineAt(selection.main.from);
  WORD.lastIndex = selection.main.from - line.from;
  const [, typed = "", rest = ""] = WORD.exec(line.text) ?? [];
  return { typed, rest };
}

/** @param {CompletionContext} context */
const followsDot = ({ state, pos }) => state.sliceDoc(pos - 1, pos) === ".";

/**
 * @param {Item} item
 * @returns {Completion}
 */
const option = ({ word, role, type, suffix, notes }) => ({
  label: word,
  detail: type || role.replaceAll("`", ""),
  info: () => (notes.length ? help(notes) : null),
  apply(view, _, from, cursor) {
    const to = Math.max(cursor + wordAtCursor(view.state).rest.length, view.state.selection.main.to);
    view.dispatch(insertCompletionText(view.state, word + suffix, from, to));
  },
});

/**
 * Enter takes the chosen completion. After that whole word, it is left to make a new line.
 * @param {EditorView} view
 */
function acceptUnlessTyped(view) {
  const { typed, rest } = wordAtCursor(view.state);
  if (rest || selectedCompletion(view.state)?.label !== typed) return acceptCompletion(view);
  closeCompletion(view);
  return false;
}

export function completion() {
  const latest = new Latest();

  /** @param {CompletionContext} context */
  async function suggest(context) {
    const { typed } = wordAtCursor(context.state);
    if (!typed && !context.explicit && !followsDot(context)) return null;
    const source = context.state.doc.toString();
    /** @type {CompletionResult | null} */
    let result = null;
    context.addEventListener("abort", () => latest.stop());
    await latest.run(async (ask) => {
      const { items } = await ask("complete", { source, at: codePointsIn(source, context.pos) });
      result = {
        from: context.pos - typed.length,
        options: items.map(option),
        // The answer is for the text round the word, whatever the word is.
        validFor: /^[\p{L}\p{N}_]*$/u,
        // The end of the word closes the list, even one that was asked for. A dot asks anew.
        update: (_, from, __, later) => (followsDot(later) ? null : { from, options: [] }),
      };
    });
    return result;
  }

  return [
    autocompletion({
      override: [suggest],
      filterStrict: true,
      // The engine lists the likeliest words first.
      compareCompletions: () => 0,
      icons: false,
      interactionDelay: 0,
      defaultKeymap: false,
    }),
    Prec.highest(
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "Enter", run: acceptUnlessTyped },
        ...completionKeymap.filter(({ key }) => key !== "Enter"),
      ]),
    ),
  ];
}

/** Explains the word under a resting mouse, under a finger that taps, or at the cursor on F1. */
export function hover() {
  const latest = new Latest();

  /**
   * @param {EditorState} state
   * @param {number} offset
   * @returns {Promise<Tooltip | null>}
   */
  async function explanation(state, offset) {
    const source = state.doc.toString();
    /** @type {Tooltip | null} */
    let tooltip = null;
    await latest.run(async (ask) => {
      const found = await ask("hover", { source, at: codePointsIn(source, offset) });
      if (!found) return;
      const dom = help(found.notes);
      dom.role = "tooltip";
      tooltip = { pos: unitsIn(source, found.start), end: unitsIn(source, found.end), create: () => ({ dom }) };
    });
    return tooltip;
  }

  /** @type {Tooltip | null} */
  let ready = null;
  const tooltip = hoverTooltip(
    (view, offset, side) => {
      if (ready || completionStatus(view.state) === "active") return ready;
      const coming = explanation(view.state, side < 0 ? offset - 1 : offset);
      return coming.then((found) => (view.dom.matches(":hover") ? found : null));
    },
    { hideOnChange: true },
  );

  /**
   * CodeMirror drops a tooltip that it waits for at any update of the view, so it gets this one when it is ready.
   * @param {EditorView} view
   * @param {number} offset
   */
  async function explain(view, offset) {
    const { doc } = view.state;
    const found = await explanation(view.state, offset);
    if (!view.hasFocus || view.state.doc !== doc) return;
    ready = found;
    if (ready) activateHover(view, offset, 1, { tooltip });
    ready = null;
  }

  /** @param {EditorView} view */
  function close(view) {
    latest.stop();
    if (hasHoverTooltips(view.state)) view.dispatch({ effects: closeHoverTooltips });
  }

  /** @param {EditorView} view */
  function explainAtCursor(view) {
    closeCompletion(view);
    explain(view, view.state.selection.main.from);
    return true;
  }

  return [
    tooltip,
    keymap.of([{ key: "F1", run: explainAtCursor }]),
    EditorView.domEventObservers({
      keydown: (_, view) => close(view),
      blur: (_, view) => close(view),
      click(event, view) {
        const isOnText = event.target instanceof Element && view.contentDOM.contains(event.target);
        if (event.pointerType === "touch" && isOnText) explain(view, view.posAtCoords(event, false));
      },
    }),
  ];
}
