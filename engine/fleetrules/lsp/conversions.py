"""Converts the answers of editing/ into the types of the Language Server Protocol."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind
from lsprotocol.types import DiagnosticSeverity as Severity

from fleetrules.editing import tokens as roles
from fleetrules.editing.completion import Completions
from fleetrules.editing.glossary import Note
from fleetrules.editing.project import path_named
from fleetrules.editing.remarks import Remark
from fleetrules.editing.tokens import Token
from fleetrules.language.symbols import TOOLS, Sort
from fleetrules.lsp.files import Files
from fleetrules.lsp.positions import Positions

# For each role, its type of semantic token and its icon among completions.
_LOOKS: dict[str, tuple[str, Kind]] = {
    "keyword": ("keyword", Kind.Keyword),
    "setting": ("property", Kind.Property),
    roles.COMMENT: ("comment", Kind.Text),
    roles.TEXT: ("string", Kind.Text),
    roles.DIGITS: ("number", Kind.Text),
    roles.RULESET: ("namespace", Kind.Module),
    roles.CHOICE: ("enumMember", Kind.EnumMember),
    Sort.KIND: ("type", Kind.Class),
    Sort.PARAM: ("variable", Kind.Constant),
    Sort.REGION: ("variable", Kind.Constant),
    Sort.LET: ("variable", Kind.Constant),
    Sort.VAR: ("variable", Kind.Variable),
    **dict.fromkeys(TOOLS, ("event", Kind.Event)),
    Sort.RULE: ("function", Kind.Reference),
    Sort.CLAIM: ("function", Kind.Reference),
    Sort.VARIABLE: ("parameter", Kind.Variable),
    Sort.NUMBER: ("property", Kind.Field),
    Sort.VALUE: ("variable", Kind.Value),
    Sort.FUNCTION: ("function", Kind.Function),
    Sort.ATTRIBUTE: ("property", Kind.Field),
    Sort.EVENT: ("event", Kind.Event),
}
LEGEND = types.SemanticTokensLegend(
    sorted({name for name, _ in _LOOKS.values()}), ["declaration", "defaultLibrary"]
)
_DECLARATION, _BUILT_IN = 1, 2
_SEVERITIES = {None: Severity.Error, "impossible": Severity.Error, "unknown": Severity.Information}
_NEEDLESS = ("unused", "unreachable")
_SNIPPETS = {"(": "($0)", " [": " [$0]"}


def markup(notes: Iterable[Note], formats: Sequence[str] | None) -> types.MarkupContent:
    """Notes as Markdown if that is among the `formats` that the editor shows, else as text."""
    is_rich = types.MarkupKind.Markdown in (formats or ())

    def verbatim(text: str, language: str) -> str:
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
        return f"{fence}{language}\n{text}\n{fence}" if text and is_rich else text

    parts = (
        part
        for note in notes
        for part in (
            verbatim(note.code, "fleetrules"),
            note.text,
            verbatim("\n".join(note.drawing), "text"),
        )
    )
    kind = types.MarkupKind.Markdown if is_rich else types.MarkupKind.PlainText
    return types.MarkupContent(kind, "\n\n".join(filter(None, parts)))


def completion_items(
    found: Completions, positions: Positions, formats: Sequence[str] | None, has_snippets: bool
) -> Iterator[types.CompletionItem]:
    stretch = positions.range(found.start, found.end)
    for rank, item in enumerate(found.items):
        snippet = _SNIPPETS.get(item.suffix) if has_snippets else None
        yield types.CompletionItem(
            item.word,
            kind=_LOOKS[item.role][1],
            detail=item.type or item.role,
            documentation=markup(item.notes, formats) if item.notes else None,
            sort_text=f"{rank:06}",
            text_edit=types.TextEdit(stretch, item.word + (snippet or item.suffix)),
            insert_text_format=types.InsertTextFormat.Snippet if snippet else None,
        )


def semantic_tokens(tokens: Iterable[Token], positions: Positions) -> types.SemanticTokens:
    data: list[int] = []
    last = types.Position(0, 0)
    for span, role, symbol in tokens:
        if role in _LOOKS:
            start, end = positions.position(span.start), positions.position(span.end)
            down = start.line - last.line
            across = start.character - (0 if down else last.character)
            marks = _DECLARATION if symbol and symbol.span == span else 0
            marks |= _BUILT_IN if not symbol and role in list(Sort) else 0
            sort = LEGEND.token_types.index(_LOOKS[role][0])
            data += [down, across, end.character - start.character, sort, marks]
            last = start
    return types.SemanticTokens(data)


def diagnostic(remark: Remark, positions: Positions, files: Files) -> types.Diagnostic:
    related = None
    if remark.origin:
        start = types.Position(remark.origin.line - 1, 0)
        where = types.Location(files.uri(path_named(remark.origin.file)), types.Range(start, start))
        related = [types.DiagnosticRelatedInformation(where, "it is written here")]
    is_needless = remark.code in _NEEDLESS and not remark.origin
    return types.Diagnostic(
        positions.range(remark.start, remark.end),
        remark.message,
        severity=_SEVERITIES.get(remark.code, Severity.Warning),
        code=remark.code,
        source="fleetrules",
        tags=[types.DiagnosticTag.Unnecessary] if is_needless else None,
        related_information=related,
    )
