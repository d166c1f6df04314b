"""Parses a whole rule file, and recovers from syntax errors so that it can report them all.

A file that does not parse is cut into pieces, by pieces.py. Each piece that does not parse gives
one message and a `Broken` node, from which later passes learn which errors not to report.
"""

import contextlib
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any

from lark import Token, UnexpectedInput

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.language import brackets
from fleetrules.language.builder import build, build_parsed, refuse_deep
from fleetrules.language.keywords import CONDITIONS, DEFINITIONS, any_of
from fleetrules.language.pieces import FORMULA, STATEMENT, Lexeme, Piece, cut, lexemes
from fleetrules.language.syntax_errors import NO_HEADER
from fleetrules.model import syntax as s
from fleetrules.model.words import BLOCKS, RESERVED, STATEMENTS
from fleetrules.spans import Diagnostic, Source, Span
from fleetrules.wording import nearest

# Consecutive lexemes, such as those of one piece.
Run = Sequence[Lexeme]
_BEFORE_A_STATEMENT = re.compile(rf"\n(?={any_of(*STATEMENTS)} )")


def parse(source: Source) -> s.File:
    """The file, or a RuleError with all of its syntax errors."""
    file, diagnostics = read(source)
    if diagnostics:
        raise RuleError(*diagnostics)
    return file


def read(source: Source, with_tests: bool = True) -> tuple[s.File, list[Diagnostic]]:
    """What can be read of the file, and its syntax errors. It never raises.

    Tests are often most of a file, and are not inherited, so they may be left out.
    """
    whole, span = Piece(source, source.text), Span(source, 0, len(source.text))
    reader = _Reader(source)
    try:
        refuse_deep(source)
        with contextlib.suppress(UnexpectedInput, RuleError):
            statements, comments = _statement_by_statement(source, with_tests)
            return s.File(span=span, statements=tuple(statements), comments=tuple(comments)), []
        reader.read()
        if not reader.diagnostics:
            # The pieces parse apart but not together, so the parser's own account must do.
            build(whole)
    except RuleError as error:
        reader.diagnostics += error.diagnostics
        reader.statements.append(_unread(span))
    return s.File(span=span, statements=tuple(reader.statements), comments=()), reader.diagnostics


def _statement_by_statement(source: Source, with_tests: bool) -> tuple[list[s.Node], list[Span]]:
    """Parse the file in parts, so that the parser's cache knows those that have not changed.

    Runs of statements that parse apart mean the same together, since each opens with a keyword.
    Where a part does not parse, the cut may have been wrong, so all the rest is taken as one.
    """

    def part(start: int, end: int) -> tuple[Piece, list[Any], list[Token]]:
        piece = Piece(source, source.text[start:end], STATEMENT, range(start, end + 1))
        trees, comments = piece.parse()
        return piece, [tree for tree in trees if with_tests or tree.data != "test"], comments

    parsed, size = [], len(source.text)
    cuts = [0, *(found.end() for found in _BEFORE_A_STATEMENT.finditer(source.text)), size]
    for start, end in pairwise(cuts):
        try:
            parsed.append(part(start, end))
        except UnexpectedInput:
            parsed.append(part(start, size))
            break
    parts = list(starmap(build_parsed, parsed))
    return [n for nodes, _ in parts for n in nodes], [c for _, comments in parts for c in comments]


def piece_with(every: Run, lexeme: Lexeme) -> tuple[Run, str]:
    """The statement or the entry that holds a lexeme other than a block's braces, and its sort."""
    for run, opener in _statements(every):
        if opener and lexeme in (inside := run[opener + 1 : -1 if run[-1].text == "}" else None]):
            return next(entry for entry in cut(inside, run[0].text) if lexeme in entry), run[0].text
        if lexeme in run:
            return run, STATEMENT
    raise AssertionError(lexeme)


def _statements(every: Run) -> Iterator[tuple[Run, int]]:
    """Each statement, with the index of its `{` if it is a block or a test, and otherwise 0."""
    for run in cut(every, STATEMENT):
        while run and (opener := _opener(run)):
            end = _block_end(run)
            yield run[:end], opener
            run = run[end:]
        if run:
            yield run, 0


class _Reader:
    """Reads a file that has a syntax error piece by piece, into `statements` and `diagnostics`."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._last_was_broken = False
        self._mistakes = 0
        self.statements: list[s.Node] = []
        self.diagnostics: list[Diagnostic] = []

    @cached_property
    def _lexemes(self) -> list[Lexeme]:
        return lexemes(self._source.text)

    @cached_property
    def _after(self) -> dict[Lexeme, Lexeme]:
        return dict(pairwise(self._lexemes))

    def read(self) -> None:
        for run, opener in _statements(self._lexemes):
            if opener:
                self.statements += self._block(run, opener)
            else:
                self.statements += self._piece(run, STATEMENT, len(self.statements) == 1)

    def _span(self, run: Run) -> Span:
        return Span(self._source, run[0].start, run[-1].end)

    def _following(self, run: Run) -> Span | None:
        after = self._after.get(run[-1])
        return self._span([after]) if after else None

    def _report(self, diagnostic: Diagnostic | None) -> None:
        """Count a mistake, and keep its message if it has one. Too many mistakes end the reading.

        Those without a message count too, so that a file in another language is soon given up.
        """
        if diagnostic:
            self.diagnostics.append(diagnostic)
        self._mistakes += 1
        if self._mistakes >= limits.ERRORS_SHOWN:
            raise RuleError

    def _piece(self, run: Run, sort: str, may_extend: bool = False) -> list[s.Node]:
        span = self._span(run)
        offsets = range(span.start, span.end + 1)
        follows_broken, self._last_was_broken = self._last_was_broken, False
        try:
            return build(Piece(self._source, span.text, sort, offsets, self._following(run)))[0]
        except RuleError as error:
            (found,) = error.diagnostics
        self._last_was_broken = True
        is_unknown = (found.line, found.column) == (span.line, span.column) and not found.hint
        if is_unknown and run[0] is self._lexemes[0]:
            self._report(Diagnostic.at(self._span(run[:1]), NO_HEADER))
        else:
            # What begins no statement, right after a mistake, is more of that mistake.
            self._report(None if is_unknown and follows_broken else found)
        return [_broken(span, run, sort, may_extend)]

    def _block(self, run: Run, opener: int) -> Iterator[s.Node]:
        word, inside = run[0].text, run[opener + 1 :]
        texts = [lexeme.text for lexeme in run]
        is_closed = texts[-1] == "}" and texts.count("}") >= texts.count("{")
        if not is_closed and run[-1].opens_line and _is_spare(texts):
            self._report(brackets.mismatched(self._span(run[-1:]), "{"))
            is_closed = True
        entries: list[s.Node] = []
        self._last_was_broken = False
        for entry in cut(inside[:-1] if is_closed else inside, word):
            entries += self._piece(entry, word)
        if not is_closed and not self._hides_brace(run[-1]):
            self._report(brackets.never_closed(self._span([run[opener]]), self._following(run)))
        if word != "test":
            yield s.Block(span=self._span(run), word=word, entries=tuple(entries))
        elif not any(isinstance(entry, s.Broken) for entry in entries):
            (title,) = self._piece(run[1:2], FORMULA)
            if isinstance(title, s.Text):
                yield s.Test.model_validate(
                    {"span": self._span(run), "text": title, "steps": entries}
                )

    def _hides_brace(self, last: Lexeme) -> bool:
        """Whether a mistake, such as a missing quote, took the rest of a line that has a `}`."""
        line = self._source.text[last.start :].partition("\n")[0]
        return self._last_was_broken and "}" in line


def _opener(run: Run) -> int:
    """The index of the `{` of a block or a test whose head is in order; otherwise 0."""
    head = [lexeme.text for lexeme in run[:3]]
    if head[0] in BLOCKS and head[1:2] == ["{"]:
        return 1
    return 2 if head[0] == "test" and head[2:] == ["{"] and head[1].startswith('"') else 0


def _is_spare(texts: list[str]) -> bool:
    """Whether the last is a `)` or a `]` that nothing opens."""
    opener = {")": "(", "]": "["}.get(texts[-1])
    return opener is not None and texts.count(opener) < texts.count(texts[-1])


def _block_end(run: Run) -> int:
    """Where a block ends: after its `}`, or after a later one if entries come between the two."""
    depth, end = 0, 0
    for at, lexeme in enumerate(run):
        if lexeme.text == "{":
            if end:
                break
            depth += 1
        elif lexeme.text == "}":
            depth -= 1
            if depth <= 0 and at != end:
                end = at + 1
    return end or len(run)


def _broken(span: Span, run: Run, sort: str, may_extend: bool) -> s.Broken:
    """The node for a piece that does not parse, with guesses at what it was meant to say.

    `may_extend` tells whether it stands where `extends` usually does.
    """
    texts = [lexeme.text for lexeme in run]
    meant = nearest(texts[0], STATEMENTS) if sort == STATEMENT else sort
    statements = {meant} if meant else set()
    if not meant and any(text.isidentifier() for text in texts):
        statements = {*BLOCKS, "extends"} if may_extend else set(BLOCKS)
    if sort == STATEMENT and meant not in (*CONDITIONS, *DEFINITIONS, "test"):
        statements |= {"extends", *BLOCKS} & set(texts)
    if texts[:2] == ["drop", "on"]:
        statements.add("shots")

    if meant in ("test", "claim") or texts[0] == "on":
        names = []
    elif meant == "rule":
        names = texts[1:3]
    else:
        head = next((at for at, text in enumerate(texts) if text in (":", "=")), len(texts))
        names = texts[:head]
        names += [a for a, b in pairwise(texts) if b in (":", "=")]
    names = [name for name in names if name.isidentifier() and name not in RESERVED]
    kind = None
    if sort == "fleet" and texts[1:2] == [":"] and texts[0] in names:
        kind = s.Name(span=Span(span.source, run[0].start, run[0].end), word=texts[0])
        names = [name for name in names if name != kind.word]
    return s.Broken(span=span, names=frozenset(names), statements=frozenset(statements), kind=kind)


def _unread(span: Span) -> s.Broken:
    """The node for text that is not read. Like a parent that is not found, it may say anything."""
    return s.Broken(span=span, names=frozenset(), statements=frozenset(["extends"]))
