"""Go to definition, find references and rename, across all the rule files of a project.

Each file is analysed with its ancestors, and gives a set of occurrences for each symbol. Sets that
share an occurrence are one name. So a parent's kind, a child's replacement and another child's use
go together, as do the entries of a list.

A rename is tried before it is offered, and refused if any name would then mean something else.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from fleetrules.editing import inheriting
from fleetrules.editing.document import Document
from fleetrules.editing.project import Project, has_list, is_shipped, path_named
from fleetrules.editing.tokens import TEXT, UNKNOWN, Token, token_at, tokens
from fleetrules.errors import InputError
from fleetrules.language.symbols import TOOLS, Sort, Symbol
from fleetrules.model import syntax as s
from fleetrules.spans import Span
from fleetrules.wording import shorten

# The name in a test's move, such as "bomb@B2", "1:bomb@B2" or "mend", and the mark after it.
_TOOL_IN_A_MOVE = re.compile(r'"\s*(?:\d+\s*:\s*)?(\w+)\s*([@"])')


class Occurrence(NamedTuple):
    """One spot where a name is written: its file, and its range of characters."""

    path: Path
    start: int
    end: int

    @classmethod
    def of(cls, span: Span) -> "Occurrence":
        return cls(path_named(span.source.name), span.start, span.end)


def definition(document: Document, at: int) -> Span | None:
    """Where a name is declared, the file of an entry of `extends`, or what `inherited` stands for.

    For a declaration, it is the inherited one that it replaces, if any.
    """
    if not (token := token_at(document, at)):
        return None
    if lines := [n for n in document.nodes_at(token.span.start) if isinstance(n, s.Extends)]:
        entry = lines[0].parents[0].span if token.role == "keyword" else token.span
        parent = document.parents.get(entry)
        return Span(parent.span.source, 0, 0) if parent else None
    if inheriting.is_the_word(token):
        return inheriting.origin(document, token.span)
    if not token.symbol:
        return None
    mentions = document.analysis.merged.mentions if document.analysis.merged else []
    replaced = (name.span for name, node in mentions if node.name.span == token.span)
    return next(
        (span for span in replaced if span.source is not document.source), token.symbol.span
    )


def _written(document: Document) -> Iterator[tuple[Span, Symbol]]:
    """Each span in the document or its ancestors that stands for a name, with its symbol."""
    analysis, declared = document.analysis, document.scope.names.declared
    yield from ((symbol.span, symbol) for symbol in analysis.symbols if symbol.span)
    yield from analysis.references.items()
    yield from _said_twice(document)
    yield from ((token.span, token.symbol) for token in tokens(document) if token.symbol)
    for span, name in document.scope.quoted_kinds.items():
        yield from _within(span, rf'"({name})\\?"', declared[name])
    shots = (n for n in s.walk(document.files[0]) if isinstance(n, s.Option) and n.word == "shoot")
    for move in (shot.values[0].span for shot in shots):
        named = _TOOL_IN_A_MOVE.match(move.text)
        tool = declared.get(named[1]) if named else None
        if named and tool and tool.sort in TOOLS and (named[2] == "@" or tool.sort is Sort.ABILITY):
            yield Span(move.source, move.start + named.start(1), move.start + named.end(1)), tool


def _said_twice(document: Document) -> Iterator[tuple[Span, Symbol]]:
    """The repeats of a name that several entries give or drop alike, which the analysis omits."""
    analysis = document.analysis
    if not analysis.merged or not analysis.merged.lists:
        return
    symbols = {x.name: x for x in analysis.symbols if x.sort not in (Sort.VARIABLE, Sort.NUMBER)}
    bound = {*analysis.references, *(symbol.span for symbol in analysis.symbols)}
    left_out = {kind.span for kind in analysis.merged.passed_over}
    for node in (node for layer in analysis.merged.layers for node in layer.statements):
        if isinstance(node, s.Claim) or node.span in left_out:
            continue
        match node:
            case s.Named(name=name) | s.Drop(name=name, is_event=False):
                if name.span not in bound and name.word in symbols:
                    yield name.span, symbols[name.word]


def _within(span: Span, pattern: str, symbol: Symbol) -> Iterator[tuple[Span, Symbol]]:
    if found := re.compile(pattern).search(span.source.text, span.start, span.end):
        yield Span(span.source, *found.span(1)), symbol


def occurrences(project: Project, document: Document, at: int) -> list[Occurrence]:
    """Every occurrence in the project of the name at this position."""
    token = token_at(document, at)
    if not token or not token.symbol:
        return []
    word, is_local = token.symbol.name, token.symbol.sort is Sort.VARIABLE
    groups: defaultdict[Symbol, set[Occurrence]] = defaultdict(set)
    for other in [document] if is_local else project.mentioning(document, word):
        for span, symbol in _written(other):
            if symbol.name == word and symbol.span:
                groups[symbol].add(Occurrence.of(span))
    found, apart = {Occurrence.of(token.span)}, list(groups.values())
    while joined := [group for group in apart if group & found]:
        found = found.union(*joined)
        apart = [group for group in apart if group not in joined]
    return sorted(found)


def declares(project: Project, place: Occurrence) -> bool:
    token = token_at(project.document(place.path), place.start)
    return bool(token and token.symbol and token.symbol.span == token.span)


def renamable(document: Document, at: int) -> Token:
    token = token_at(document, at)
    if not token or not token.symbol:
        raise InputError("only a name that a rule file declares can be renamed")
    return token


def renamed(project: Project, document: Document, at: int, name: str) -> list[Occurrence]:
    """The occurrences to give the new name. It raises InputError if a meaning would change."""
    token = renamable(document, at)
    old, places = token.span.text, occurrences(project, document, at)
    if not name.isidentifier():
        raise InputError(f"`{shorten(name)}` is no name; use letters, digits and `_`")
    texts: dict[Path, str] = {}
    for path, start, end in reversed(places):
        source = project.document(path).source
        if is_shipped(path) and not is_shipped(path_named(document.source.name)):
            raise InputError(f"`{old}` belongs to the built-in {path.name}, and keeps its name")
        text = texts.get(path, source.text)
        texts[path] = text[:start] + name + text[end:]

    def moved(place: Occurrence) -> Occurrence:
        earlier = sum(other.path == place.path and other.start < place.start for other in places)
        start = place.start + earlier * (len(name) - len(old))
        return Occurrence(place.path, start, start + len(name))

    after = project.with_texts(texts)
    path, start, _ = moved(Occurrence.of(token.span))
    changed = {x.source.name: x for x in after.mentioning(after.document(path), old, name)}
    for other in project.mentioning(document, old, name):
        _refuse_unread_uses(other, old, places)
        _refuse_unread_list(other, texts)
        _refuse_new_mistakes(other, changed.get(other.source.name, other), name)
    if occurrences(after, after.document(path), start) != list(map(moved, places)):
        raise InputError(f"`{name}` means something else where `{old}` is used")
    return places


def _refuse_unread_uses(document: Document, old: str, places: list[Occurrence]) -> None:
    """Refuse the rename if a mistake may hide a use, or the parent that declares the name."""
    paths = {path_named(source.name) for source in document.sources}
    is_related = document.scope.doubts.may_give(old) or any(place.path in paths for place in places)
    if not document.analysis.diagnostics or not is_related:
        return
    uses = re.compile(rf'^({old})$|^"({old})\s*["@]|\{{[^}}]*\b({old})\b')
    for span, role, _ in tokens(document):
        if role in (TEXT, UNKNOWN) and (use := uses.search(span.text)):
            start = span.start + use.start(use.lastindex or 0)
            if Occurrence.of(Span(span.source, start, start + len(old))) not in places:
                where = f"{Path(span.source.name).name}:{span.line}"
                raise InputError(f"{where} may use `{old}`, but has mistakes; mend them first")


def _refuse_unread_list(document: Document, changed: Iterable[Path]) -> None:
    """Refuse the rename if a list with a syntax error may join a changed file with others."""
    for node in document.files[0].statements:
        text = node.span.text
        if isinstance(node, s.Broken) and has_list(text) and any(p.stem in text for p in changed):
            where = f"{Path(document.source.name).name}:{node.span.line}"
            raise InputError(f"the list at {where} has a mistake; mend it first")


def _refuse_new_mistakes(before: Document, after: Document, name: str) -> None:
    if len(after.analysis.diagnostics) > len(before.analysis.diagnostics):
        known = {(d.file, d.line) for d in before.analysis.diagnostics}
        new = min(after.analysis.diagnostics, key=lambda d: (d.file, d.line) in known)
        where = f"{Path(new.file).name}:{new.line}"
        raise InputError(f"with the name `{name}`, {where} would not load: {new.message}")
