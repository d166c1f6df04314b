"""Cuts a rule file into *pieces*, its statements and the entries of its blocks, without parsing.

recovery.py cuts a file that has a syntax error, so that each piece can be parsed alone and a
mistake stays in its piece. Editors use it to find the piece at the cursor.

No mark ends a statement, so a cut goes where the next one plainly begins. That is at its *head*,
such as `rule NAME` or `width:`, or at a line that cannot continue the one above and is not indented
under it. A wrong cut can cost a message, but never changes a file that loads.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from lark import Token, Tree

from fleetrules.language import keywords
from fleetrules.language.keywords import any_of
from fleetrules.language.parser import parse_tree
from fleetrules.model import words
from fleetrules.spans import Source, Span

# The sorts of piece. The sort of an entry is the word of its block, such as `fleet` or `test`.
STATEMENT, FORMULA = "statement", "formula"
CLOSERS = {"(": ")", "[": "]", "{": "}"}
OPERATORS = {*words.COMPARISONS, *words.ARITHMETIC, *words.SET_OPERATORS, *words.KEYWORDS, "."}
# These words continue an entry, and never begin one unless a colon follows.
_OPTIONS = {*keywords.FLAGS, *keywords.VALUED_OPTIONS, *keywords.PHRASES}
# A piece cannot end with one of these.
_NEEDS_MORE = OPERATORS | {*CLOSERS, ":", ",", "=", "breaks", *keywords.SHOT_ENTRIES}
_NEEDS_MORE |= _OPTIONS - {*keywords.FLAGS}

# `//` also divides and `--` also subtracts, so they count as another language's comment only before
# prose or at the start of a line.
_PROSE = rf"[ ]*[^\W\d]\w*[ ]+(?!{any_of(*words.KEYWORDS, *keywords.SHOT_ENTRIES)}\b|\w+[ ]*:)\w"
# Other languages' quotes and comments are one lexeme each, so that what they hold misleads nobody.
LEXEME = re.compile(
    rf"""\#.*
    | "(?:[^"\\\n]|\\.)*+"? | '[^'\n]*+' | [“„«‘][^“”„«»‘’"\n]*+[“”»’"]
    | /\*(?s:.*?)(?:\*/|\Z) | (?m:^)(?://|--).* | (?://|--)(?={_PROSE}).*
    | \w+ | && | \|\| | [=!<>]= | // | \.\. | \S""",
    re.VERBOSE,
)
# Patterns for heads. They match lexemes with a space after each, and `"` for any quoted text. A
# head that opens a line need not be whole.
_NAME = rf"(?!{any_of(*words.KEYWORDS)} )\w+ "
_TEXT = '" '
_WHOLE_STATEMENT = (
    rf"{any_of(*keywords.CONDITIONS)} {_NAME}({_TEXT})?:"
    rf"|{any_of(*keywords.DEFINITIONS)} {_NAME}({_TEXT})?="
    rf"|(extends|drop) ({_NAME}|{_TEXT})|(test {_TEXT}|{any_of(*words.BLOCKS)} )\{{"
)
_BEGUN_STATEMENT = (
    rf"{any_of('ruleset', 'test', *keywords.CONDITIONS, *keywords.DEFINITIONS)} "
    rf"(?!{_WHOLE_STATEMENT})({_NAME}|{_TEXT})"
)
_ENTRIES = {
    "fleet": r'(\w+|") : (line|shape|inherited) ',
    "shots": rf"\w+ :|{any_of(*keywords.SHOT_ENTRIES)} {_NAME}",
    "test": rf"\w+ :|shoot {_TEXT}",
}
_KEY = r"\w+ :"
# The lexemes that a pattern may need to see: a word, and then `rule NAME "text":`.
_LONGEST_HEAD = 5


class Lexeme(NamedTuple):
    """A word, a mark or a quoted text. Unlike the parser's tokens, any text splits into these."""

    text: str
    start: int
    column: int
    opens_line: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def lacks_quote(self) -> bool:
        return self.text[0] == '"' and not re.fullmatch(r'"(?:[^"\\]|\\.)*+"', self.text)

    @property
    def is_comment(self) -> bool:
        """Whether it is a comment as another language would write it."""
        return len(self.text) > 2 and self.text.startswith(("//", "/*", "--"))


def lexemes(text: str) -> list[Lexeme]:
    """The lexemes of the text, without its `#` comments."""
    found: list[Lexeme] = []
    line_start = done = 0
    for match in LEXEME.finditer(text):
        if not match[0].startswith("#"):
            newline = text.rfind("\n", done, match.start())
            line_start = max(line_start, newline + 1)
            column = match.start() - line_start
            found.append(Lexeme(match[0], match.start(), column, newline >= 0 or not found))
            done = match.end()
    return found


@dataclass(frozen=True)
class Piece:
    """Some text of a rule file that can be parsed alone: statements, entries or an expression.

    `offsets` gives the position in the source of each character of `text`, and of its end.
    """

    source: Source
    text: str
    sort: str = STATEMENT
    offsets: Sequence[int] = range(sys.maxsize)
    # What comes next in the source.
    following: Span | None = None

    @cached_property
    def lexemes(self) -> list[Lexeme]:
        return lexemes(self.text)

    @property
    def opening(self) -> str:
        """What the parser must read first, to take the text for entries of its block."""
        if self.sort in (STATEMENT, FORMULA):
            return ""
        return 'test "" {' if self.sort == "test" else self.sort + " {"

    def span(self, start: int, end: int) -> Span:
        return Span(self.source, self.offsets[start], self.offsets[end])

    def span_of(self, lexeme: Lexeme) -> Span:
        return self.span(lexeme.start, lexeme.end)

    def parse(self) -> tuple[list[Any], list[Token]]:
        """The trees of what it holds, and its comments."""
        if not self.opening:
            tree, comments = parse_tree(self.text, "formula" if self.sort == FORMULA else "file")
            return tree.children, comments
        tree, comments = parse_tree(f"{self.opening}{self.text}\n}}", "file")
        block = tree.children[0]
        assert isinstance(block, Tree)
        return block.children[1:] if self.sort == "test" else block.children, comments


def _matches(pattern: str, run: Sequence[Lexeme], at: int) -> bool:
    ahead = (lexeme.text for lexeme in run[at : at + _LONGEST_HEAD])
    return bool(re.match(pattern, "".join(_TEXT if t[0] == '"' else t + " " for t in ahead)))


def is_statement(run: Sequence[Lexeme], at: int = 0) -> bool:
    """Whether the whole head of a statement stands here."""
    return run[at].text in words.STATEMENTS and _matches(_WHOLE_STATEMENT, run, at)


def _partners(run: Sequence[Lexeme]) -> dict[int, int]:
    """For each `{` that is closed, the index of its `}`."""
    partners, opened = {}, []
    for at, lexeme in enumerate(run):
        if lexeme.text == "{":
            opened.append(at)
        elif lexeme.text == "}" and opened:
            partners[opened.pop()] = at
    return partners


def _stands_alone(run: Sequence[Lexeme], at: int, first: Lexeme) -> bool:
    """Whether a line begins here that is no part of the piece which `first` begins."""
    lexeme, before = run[at], run[at - 1]
    if not lexeme.opens_line or before.text in _NEEDS_MORE:
        return False
    if lexeme.is_comment or before.is_comment:
        return True
    is_word = lexeme.text.isidentifier() and lexeme.text not in OPERATORS | _OPTIONS
    awaits_name = before is first and first.text in words.STATEMENTS
    return is_word and lexeme.column <= first.column and not awaits_name


def _is_head(run: Sequence[Lexeme], at: int, first: Lexeme, sort: str, has_colon: bool) -> bool:
    """Whether a head stands at `at`, after the piece that `first` begins.

    `has_colon` tells whether that piece has had a colon so far.
    """
    lexeme, before = run[at], run[at - 1].text
    if not lexeme.opens_line and not lexeme.text.isidentifier():
        return False
    is_free = before not in _NEEDS_MORE or (before == "," and sort != STATEMENT)
    if sort == STATEMENT:
        begun = lexeme.opens_line and _matches(_BEGUN_STATEMENT, run, at)
        return begun or ((is_free or lexeme.opens_line) and is_statement(run, at))
    if before == "," and lexeme.text in keywords.VALUED_OPTIONS:
        return _matches(_ENTRIES["fleet"], run, at)
    is_entry = _matches(_ENTRIES.get(sort, _KEY), run, at) or is_statement(run, at)
    if lexeme.opens_line and (is_free or lexeme.column <= first.column):
        return is_entry or _matches(_KEY, run, at)
    return is_entry and is_free and has_colon


def cut(run: Sequence[Lexeme], sort: str) -> Iterator[Sequence[Lexeme]]:
    """Split the lexemes of a file into statements, or those within a block into entries."""
    partners = _partners(run)
    start, closes, depth, has_colon = 0, -1, 0, False
    for at, lexeme in enumerate(run):
        first = run[start]
        if at > start:
            is_head = _is_head(run, at, first, sort, has_colon)
            if at <= closes:
                # Between braces that pair up, only its indentation can show a head to be outside.
                begins = is_head and sort == STATEMENT and lexeme.column <= first.column
            else:
                begins = is_head or (depth <= 0 and _stands_alone(run, at, first))
            if begins:
                yield run[start:at]
                start, closes, depth, has_colon = at, -1, 0, False
        closes = max(closes, partners.get(at, -1))
        has_colon |= lexeme.text == ":"
        if lexeme.text == "}":
            depth = 0
        elif lexeme.text in CLOSERS:
            depth += 1
        elif at == start and sort == STATEMENT and lexeme.text in words.BLOCKS:
            depth = 1  # A block is open from its word on, so that it stays whole without its `{`.
        elif lexeme.text in CLOSERS.values():
            depth -= 1
    if run:
        yield run[start:]
