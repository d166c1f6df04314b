"""Finds the bracket to blame when a statement's brackets do not pair up, for syntax_errors.py.

Counting shows that a bracket is missing or spare, but not which. So the likely repairs are tried
with the parser, and the message points at a bracket whose repair makes the piece parse.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from lark import UnexpectedInput

from fleetrules.language.pieces import CLOSERS, Lexeme, Piece
from fleetrules.model import words
from fleetrules.spans import Diagnostic, Span
from fleetrules.wording import shorten

_OPENERS = {closer: opener for opener, closer in CLOSERS.items()}
# Each repair that is tried parses the piece again, so both its length and the tries are limited.
# Nobody types a longer statement, or nests more calls.
_LONGEST_REPAIRED = 20_000
_MOST_TRIES = 8
# Functions take places and numbers, so one of these shows that a call should have ended.
_AFTER_A_CALL = {*words.COMPARISONS, "and", "or", "for", "if"}


def parses_with(piece: Piece, start: int, end: int, text: str) -> bool:
    """Whether the piece parses once a stretch of it is replaced with the text."""
    if len(piece.text) > _LONGEST_REPAIRED:
        return False
    try:
        replace(piece, text=f"{piece.text[:start]} {text} {piece.text[end:]}").parse()
    except UnexpectedInput:
        return False
    return True


def never_closed(opener: Span, before: Span | None) -> Diagnostic:
    """The error for an opening bracket without a partner, which belongs `before` some text."""
    closer = CLOSERS[opener.text]
    hint = f"add `{closer}` at the end"
    if before:
        line = f" on line {before.line}" if before.line != opener.line else ""
        hint = f"add `{closer}` before `{shorten(' '.join(before.text.split()))}`{line}"
    return Diagnostic.at(opener, f"this `{opener.text}` is never closed", hint)


def unpaired(piece: Piece, stop: int) -> Diagnostic | None:
    """The error for the bracket, if any, that made the parser stop at the lexeme at `stop`."""
    run = piece.lexemes
    texts = [lexeme.text for lexeme in run]
    spare = {closer: texts.count(closer) - texts.count(_OPENERS[closer]) for closer in _OPENERS}
    if wrong_opener := _wrong_opener(piece, stop, spare):
        return wrong_opener
    opened = open_at(run, stop)
    found = texts[stop] if stop < len(run) else ""
    if opened and found in _OPENERS:
        opener, wrong = texts[opened[-1]], run[stop]
        if found != CLOSERS[opener] and spare[found] > 0 > spare[CLOSERS[opener]]:
            return mismatched(piece.span_of(wrong), opener)
    if opened and (missing := -spare[CLOSERS[texts[opened[-1]]]]) > 0:
        return _unclosed(piece, stop, missing)
    closers = [lexeme for lexeme in run[: stop + 1] if spare.get(lexeme.text, 0) > 0]
    for closer in reversed(closers[-_MOST_TRIES:]):
        if parses_with(piece, closer.start, closer.end, ""):
            return _one_too_many(piece.span_of(closer))
    if found in _OPENERS and spare[found] > 0:
        return _one_too_many(piece.span_of(run[stop]))
    return None


def _wrong_opener(piece: Piece, stop: int, spare: Mapping[str, int]) -> Diagnostic | None:
    """The error for an opening bracket of the wrong sort, at or before where the parser stopped.

    `spare` tells how many more there are of each closing bracket than of its opening one.
    """
    run = piece.lexemes
    if not (pair := _first_mismatch(run)):
        return None
    start, end = pair
    opener, closer = run[start], run[end]
    if start > stop or not spare[closer.text] > 0 > spare[CLOSERS[opener.text]]:
        return None
    # If the parser got as far as the closing bracket, that is the likelier mistake. `map (` is
    # an exception, since it parses as a call.
    if end <= stop and run[start - 1].text != "map":
        return None
    meant = _OPENERS[closer.text]
    if start < stop and not parses_with(piece, opener.start, opener.end, meant):
        return None
    message = f"this `{opener.text}` does not match its `{closer.text}`"
    return Diagnostic.at(piece.span_of(opener), message, f"write `{meant}`")


def _first_mismatch(run: Sequence[Lexeme]) -> tuple[int, int] | None:
    """The indexes of the first two brackets that pair up by position, but are of two sorts."""
    opened = []
    for at, lexeme in enumerate(run):
        if lexeme.text in CLOSERS:
            opened.append(at)
        elif lexeme.text in _OPENERS and opened:
            start = opened.pop()
            if run[start].text != _OPENERS[lexeme.text]:
                return start, at
    return None


def mismatched(closer: Span, opener: str) -> Diagnostic:
    message = f"this `{closer.text}` cannot close a `{opener}`"
    return Diagnostic.at(closer, message, f"write `{CLOSERS[opener]}`")


def _one_too_many(closer: Span) -> Diagnostic:
    return Diagnostic.at(closer, f"this `{closer.text}` is one too many", "leave it out")


def never_opened(piece: Piece) -> Diagnostic | None:
    """The error for the first closing bracket that comes with none of its sort open, if any."""
    depths = dict.fromkeys(CLOSERS, 0)
    for lexeme in piece.lexemes:
        if lexeme.text in CLOSERS:
            depths[lexeme.text] += 1
        elif opener := _OPENERS.get(lexeme.text):
            depths[opener] -= 1
            if depths[opener] < 0:
                message = f"this `{lexeme.text}` has no `{opener}` before it"
                return Diagnostic.at(piece.span_of(lexeme), message)
    return None


def open_at(run: Sequence[Lexeme], stop: int) -> list[int]:
    """The indexes of the brackets that are open before the lexeme at `stop`, outermost first."""
    opened = []
    for at, lexeme in enumerate(run[:stop]):
        if lexeme.text in CLOSERS:
            opened.append(at)
        elif lexeme.text in _OPENERS and opened:
            opened.pop()
    return opened


def _call_overrun(run: Sequence[Lexeme]) -> int:
    """The index of the first lexeme before which a function's `)` was due, or else the end."""
    texts = {lexeme.text for lexeme in run}
    functions = {*words.FUNCTIONS, "pairs", "count"} - set(words.FOLDS if "for" in texts else ())
    in_call: list[bool] = []
    for at, lexeme in enumerate(run):
        if lexeme.text == "(":
            in_call.append(at > 0 and run[at - 1].text in functions)
        elif in_call and lexeme.text == ")":
            in_call.pop()
        elif in_call and in_call[-1] and lexeme.text in _AFTER_A_CALL:
            if lexeme.text != "if" or "else" not in texts:
                return at
            in_call[-1] = False
    return len(run)


def _outdented(run: Sequence[Lexeme]) -> int:
    """The index of the first line that is not indented under its inner bracket, or else the end."""
    indents: list[int] = []
    indent = 0
    for at, lexeme in enumerate(run):
        indent = lexeme.column if lexeme.opens_line else indent
        if lexeme.text in _OPENERS:
            del indents[-1:]
        elif lexeme.opens_line and len(indents) > 1 and indents[-2] < indent <= indents[-1]:
            return at
        elif lexeme.text in CLOSERS:
            indents.append(indent)
    return len(run)


def _unclosed(piece: Piece, stop: int, missing: int) -> Diagnostic | None:
    """The error for `missing` closing brackets, with the first likely spot where they parse."""
    run = piece.lexemes
    due = min(_call_overrun(run[:stop]), _outdented(run[:stop]))
    before_comma = stop - 1 if run[stop - 1].text == "," else stop
    for at in dict.fromkeys((due, stop, before_comma)):
        opened, after = open_at(run, at)[-missing:], run[at - 1].end
        closers = "".join(CLOSERS[run[index].text] for index in reversed(opened))
        if opened and parses_with(piece, after, after, closers):
            # A comma alone would not tell which of a list's commas is meant.
            ahead = run[at : at + 2 if at < stop and run[at].text == "," else at + 1]
            before = piece.span(ahead[0].start, ahead[-1].end) if ahead else piece.following
            return never_closed(piece.span_of(run[opened[-1]]), before)
    if stop < len(run):
        return None
    return never_closed(piece.span_of(run[open_at(run, stop)[-1]]), piece.following)
