"""Tells what could stand at the cursor, in a statement that is still being typed.

A stand-in name takes the place of the word at the cursor. The grammar then tells what could stand
there, and what the statement lacks at its end: the brackets, colons and values that are yet to
come. The file with those added is analysed as any other, and completion.py looks at where the
stand-in is in its syntax tree.
"""

import re
from functools import cached_property

from fleetrules import limits
from fleetrules.editing.document import Document
from fleetrules.language.parser import accepted_after
from fleetrules.language.pieces import FORMULA, Lexeme, Piece, lexemes
from fleetrules.language.recovery import piece_with

_STAND_IN = "stand_in"
# The tokens that bring a piece nearer to its end, the quickest first, each with its text.
_CLOSERS = {mark: mark for mark in (")", "]", ":", "=", "else", "win")} | {
    "NUMBER": "1",
    "NAME": _STAND_IN,
    "STRING": '""',
    "line": "line",
    "in": "in",
    "uses": "uses",
}
# Each closer parses the piece again, so one that is longer or deeper gets no names.
_LONGEST_REPAIRED, _MOST_CLOSERS = 10_000, limits.NESTING
_OPEN_BRACE = re.compile(r'"(?:[^{]|\{\{|\{[^{}]*\})*+\{(?P<formula>[^{}]*)')


class Cursor:
    """The position of the cursor in a document, and the piece of the file that it is in.

    `start` and `end` are those of the word being typed, which may be empty. `block` is the piece's
    sort, such as `fleet`, and `following` is the next character on the line that is no space.
    """

    def __init__(self, document: Document, start: int, end: int) -> None:
        self._document, self._start, self._end = document, start, start + len(_STAND_IN)
        self._text = text = document.text[:start] + _STAND_IN + document.text[end:]
        every = lexemes(text)
        # The cursor is in no lexeme if it is in a comment.
        self._lexeme = here = next((x for x in every if x.start <= start < x.end), None)
        self._run, self.block = piece_with(every, here) if here else ([], "")
        # The lexemes of the piece up to the cursor.
        self.before = [x for x in self._run if x.end <= start]
        self._opening = Piece(document.source, "", self.block).opening if here else ""
        self.is_first = bool(every) and every[0] is here
        self.following = text[self._end :].lstrip(" \t")[:1]

    @cached_property
    def _formula(self) -> str | None:
        """If the cursor is between the braces of a reply: what stands there before it."""
        if not (self._lexeme and self.before and self.before[-1].text in ("say", "tell")):
            return None
        found = _OPEN_BRACE.fullmatch(self._text, self._lexeme.start, self._start)
        return found["formula"].replace('\\"', '"') if found else None

    @cached_property
    def accepted(self) -> set[str]:
        """The tokens that the grammar takes here. A new piece needs a new line or a comma first."""
        here = self._lexeme
        if self._formula is not None:
            return accepted_after(self._formula, FORMULA)
        if here is None or here.text != _STAND_IN:
            return set()
        found = accepted_after(self._opening + self._text[self._run[0].start : self._start], "file")
        if self.before and found & {"}", "$END"} and not _is_apart(here, self.before[-1]):
            return found - accepted_after(self._opening, "file")
        return found

    def repaired(self) -> Document | None:
        """The document with the stand-in, and with the piece completed so that it parses.

        The text after the cursor is kept if it can be, since a loop's `for` comes after its body.
        The result is None if no ending makes the piece parse.
        """
        first, last, text = self._run[0].start, self._run[-1].end, self._text
        heads = [text[first:last], text[first : self._end]]
        if self._formula is not None:
            closers = _closers(self._formula + _STAND_IN, FORMULA)
            heads[1] += f'{closers}}}"'
            if not re.match(r'[^{"]*\}', text[self._end : last]):
                del heads[0]
        for head in heads:
            if (closers := _closers(self._opening + head, "file")) is not None:
                return self._document.with_text(text[:first] + head + closers + text[last:])
        return None


def _is_apart(lexeme: Lexeme, before: Lexeme) -> bool:
    return lexeme.opens_line or before.text == ","


def _closers(text: str, start: str) -> str | None:
    """The text to add so that the piece parses, or None if it has a mistake."""
    added = ""
    for _ in range(_MOST_CLOSERS if len(text) <= _LONGEST_REPAIRED else 0):
        accepted = accepted_after(text + added, start)
        if accepted & {"}", "$END"}:
            return added
        closer = next((_CLOSERS[name] for name in _CLOSERS if name in accepted), None)
        if closer is None:
            break
        added += " " + closer
    return None
