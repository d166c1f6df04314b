// Marks of mistakes in the editor: CodeMirror underlines and explains each, and its line is tinted.

import {
  Decoration,
  EditorState,
  EditorView,
  GutterMarker,
  RangeSet,
  StateField,
  gutterLineClass,
  keymap,
  linter,
  nextDiagnostic,
  setDiagnosticsEffect,
} from "./vendor/codemirror.js";

const FAULTY_LINE = Decoration.line({ class: "faulty" });
const FAULTY_NUMBER = new (class extends GutterMarker {
  /** @override */
  elementClass = "faulty";
})();

/** Where each line with a mistake starts. */
const faultyLines = StateField.define({
  /** @returns {number[]} */
  create: () => [],
  update(starts, { effects, newDoc }) {
    const marking = effects.find((effect) => effect.is(setDiagnosticsEffect));
    if (!marking?.is(setDiagnosticsEffect)) return starts;
    return [...new Set(marking.value.map(({ from }) => newDoc.lineAt(from).from))].sort((a, b) => a - b);
  },
  provide: (field) => [
    EditorView.decorations.from(field, (starts) => RangeSet.of(starts.map((start) => FAULTY_LINE.range(start)))),
    gutterLineClass.from(field, (starts) => RangeSet.of(starts.map((start) => FAULTY_NUMBER.range(start)))),
    EditorView.contentAttributes.from(field, (starts) => ({ "aria-invalid": String(starts.length > 0) })),
  ],
});

export const underlines = [
  // It has no source of its own, since the page loads the text anyway and sets what it finds.
  linter(null),
  faultyLines,
  // The marks are about the text as it was, so an edit takes them away.
  EditorState.transactionExtender.of(({ docChanged }) =>
    docChanged ? { effects: setDiagnosticsEffect.of([]) } : null,
  ),
  keymap.of([{ key: "F8", run: nextDiagnostic }]),
];
