"""The piece of a file that is being typed, made to parse.

A stand-in takes the place of the word at the cursor. The grammar then tells what could stand
there, and what the piece lacks at its end: the brackets, colons and values that are yet to come.
The mended file is analysed as any other, and where the stand-in lands tells what is meant.
"""

import re
from functools import cached_property

from fleetrules import limits
from fleetrules.editing.document import Document
from fleetrules.language.parser import accepted_after
from fleetrules.language.pieces import FORMULA, Lexeme, Piece, lexemes
from fleetrules.language.recovery import piece_with

_STAND_IN = "stand_in"
# What brings a piece nearer to its end, the quickest first, and how it is written.
_CLOSERS = {mark: mark for mark in (")", "]", ":", "=", "else", "win")} | {
    "NUMBER": "1",
    "NAME": _STAND_IN,
    "STRING": '""',
    "line": "line",
}
# Each closer parses the piece again, so one that is longer or deeper gets no names.
_LONGEST_MENDED, _MOST_CLOSERS = 10_000, limits.NESTING
_OPEN_BRACE = re.compile(r'"(?:[^{]|\{\{|\{[^{}]*\})*+\{(?P<formula>[^{}]*)')


class Cursor:
    """`start` and `end` are those of the word being typed, which may be empty."""

    def __init__(self, document: Document, start: int, end: int) -> None:
        self._document, self._start, self._end = document, start, start + len(_STAND_IN)
        self._text = text = document.text[:start] + _STAND_IN + document.text[end:]
        every = lexemes(text)
        # There is none in a comment.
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
        """What the grammar takes here. What begins a new piece needs a new line or a comma."""
        here = self._lexeme
        if self._formula is not None:
            return accepted_after(self._formula, FORMULA)
        if here is None or here.text != _STAND_IN:
            return set()
        found = accepted_after(self._opening + self._text[self._run[0].start : self._start], "file")
        if self.before and found & {"}", "$END"} and not _is_apart(here, self.before[-1]):
            return found - accepted_after(self._opening, "file")
        return found

    def mended(self) -> Document | None:
        """With the rest of the piece if that can be kept, since a loop's `for` comes after."""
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
    """What would end the piece; None if it has a mistake."""
    added = ""
    for _ in range(_MOST_CLOSERS if len(text) <= _LONGEST_MENDED else 0):
        accepted = accepted_after(text + added, start)
        if accepted & {"}", "$END"}:
            return added
        closer = next((_CLOSERS[name] for name in _CLOSERS if name in accepted), None)
        if closer is None:
            break
        added += " " + closer
    return None
