"""Explains a syntax error in an author's words, with a hint on how to correct it.

The parser tells only where it stopped and which tokens it would have accepted. `explain` tries a
series of likely causes on that, from the most specific to a plain "expected …".
"""

import re
from dataclasses import replace
from itertools import takewhile

from lark import UnexpectedInput, UnexpectedToken

from fleetrules.language import brackets
from fleetrules.language.common_mistakes import hint_at, line_from
from fleetrules.language.keywords import CONDITIONS, SHOT_ENTRIES
from fleetrules.language.parser import accepted
from fleetrules.language.pieces import FORMULA, OPERATORS, STATEMENT, Lexeme, Piece, is_statement
from fleetrules.model.words import BLOCKS, FOLDS, FUNCTIONS, KEYWORDS, SETTINGS, STATEMENTS
from fleetrules.spans import Diagnostic, Span
from fleetrules.wording import listing, shorten, suggest

NO_HEADER = "a rule file starts with `ruleset NAME`"
COMMENT = "a comment starts with `#`"
# What messages call the grammar's terminals.
_SPOKEN = {
    "NAME": "a name",
    "STRING": "text in double quotes",
    ",": "a comma",
    ":": "a colon",
    ")": "a closing `)`",
    "]": "a closing `]`",
    "..": "a range with `..`",
}
# For each sort of piece: how messages describe a new one, and the tokens that can begin it.
_NEXT = {
    STATEMENT: (["a new statement"], set(STATEMENTS)),
    FORMULA: ([], set()),
    "board": (["a setting such as `width: 8`"], {"KEY"}),
    "adjacency": (["a setting such as `touch: never`"], {"KEY"}),
    "fleet": (["a ship kind such as `cruiser: line 3`"], {"KEY"}),
    "shots": (
        ["a setting", "a `var`", "a `weapon`", "a `move`", "an `ability`", "an `on` line"],
        {"KEY", *SHOT_ENTRIES},
    ),
    "test": (
        ["`board:`", "`player:`", "`own:`", "`rolls:`", "`expect:`", "`shoot`", "`check:`"],
        {"board", "expect", "shoot", "KEY"},
    ),
}
# The hint for each mark that other languages use.
_FOREIGN_MARKS = {
    "/": "division is written `//`, and a comment starts with `#`",
    "&&": "write `and`",
    "||": "write `or`",
    "!": "write `not`",
    ";": "nothing ends a line; leave the `;` out",
    "≤": "write `<=`",
    "≥": "write `>=`",
    "≠": "write `!=`",
}
_INSTEAD_OF_A_LIST = (
    "write `union(s for s in ships if …)` for the cells of some ships, "
    "or pick them where they are used, as in `all(… for s in ships if …)`"
)
_AFTER_A_COMMA = {"extends": "a house rule", "param": "a range such as `range 0..5`"}
_QUOTES = "'“”„«»‘’"
_A_PARAM = 'the whole form is `param NAME "text" = 2, range 0..5`'


def explain(piece: Piece, error: UnexpectedInput) -> Diagnostic:
    """The message for the error that the parser raised on this piece."""
    found, texts = _explained(piece, error), [lexeme.text for lexeme in piece.lexemes]
    has_extras = any(text in (",", "..", "range") or text[0] == '"' for text in texts)
    if piece.sort == STATEMENT and texts[:1] == ["param"] and has_extras and not found.hint:
        return replace(found, hint=_A_PARAM)
    return found


def _explained(piece: Piece, error: UnexpectedInput) -> Diagnostic:
    run, wanted = piece.lexemes, accepted(error)
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    at = len(piece.text) if at_end else (error.pos_in_stream or 0) - len(piece.opening)
    comment = next((lexeme for lexeme in run if lexeme.is_comment and lexeme.start <= at), None)
    if comment:
        mark = piece.span(comment.start, comment.start + 2)
        return Diagnostic.at(mark, f"`{mark.text}` does not start a comment", COMMENT)
    stop = next((i for i, lexeme in enumerate(run) if lexeme.end > at), len(run))
    if not run:
        return Diagnostic.at(piece.span(0, 0), "expected a value here")
    if piece.opening and is_statement(run):
        message = f"`{run[0].text}` cannot stand inside `{piece.sort} {{ … }}`"
        return Diagnostic.at(piece.span_of(run[0]), message, "move it out of the braces")
    if stop == len(run):
        return _cut_short(piece, wanted)
    found = run[stop]
    if found.lacks_quote:
        message = "this text has no closing quote on its line"
        return Diagnostic.at(piece.span_of(found), message, 'add a `"`')
    if found.start < at:
        found = found._replace(text=piece.text[at : found.end], start=at)
    return brackets.unpaired(piece, stop) or _unexpected(piece, stop, found, wanted)


def _cut_short(piece: Piece, wanted: set[str]) -> Diagnostic:
    """The error for a piece that ends too soon."""
    last = piece.span_of(piece.lexemes[-1])
    rest = line_from(last)[len(last.text) :]
    if re.match(r"\s*#[#.H]*[,\]]", rest):
        mark = last.end + rest.index("#")
        message = "outside quotes, `#` starts a comment"
        return Diagnostic.at(Span(last.source, mark, mark + 1), message, 'write a row as "##"')
    if last.text == "," and piece.sort == STATEMENT and piece.lexemes[0].text in _AFTER_A_COMMA:
        hint = f"leave it out, or add {_AFTER_A_COMMA[piece.lexemes[0].text]}"
        return Diagnostic.at(last, "nothing follows this comma", hint)
    return brackets.unpaired(piece, len(piece.lexemes)) or _missing(piece, last, wanted)


def _missing(piece: Piece, after: Span, wanted: set[str], hint: str = "") -> Diagnostic:
    if "else" in wanted:
        wanted, hint = {"else"}, "a choice is written `A if CONDITION else B`"
        if piece.sort == "shots" and piece.lexemes[0].text in ("weapon", "move", "ability"):
            hint = f"an option has a comma before its `if`, and {hint}"
    if after.text == ":" and wanted == {"uses", "aim", "if"}:
        hint = "an ability without options has no colon"
    if wanted == {"="} and after.text[0] == '"' and piece.lexemes[0].text != "param":
        hint = "if that is its value, put the `=` before it"
    message = f"expected {_expected(piece, wanted)} after `{shorten(after.text)}`"
    return Diagnostic.at(after, message, hint)


def _unexpected(piece: Piece, stop: int, found: Lexeme, wanted: set[str]) -> Diagnostic:
    """The error for the lexeme `found`, at the index `stop`, where the parser `wanted` others."""
    run, span = piece.lexemes, piece.span_of(found)
    before = piece.span_of(run[max(0, stop - 1)])
    if wanted == {"{"}:
        if found.text not in (":", "=", "(", "["):
            return _missing(piece, before, wanted)
        head = run[0].text if run[0].text in BLOCKS else 'test "…"'
        message = f"unexpected `{found.text}`; expected `{{`"
        return Diagnostic.at(span, message, f"a block is written `{head} {{ … }}`")
    if stray_loop := _stray_loop(piece, stop, wanted):
        return stray_loop
    if hint := _in_a_list(piece, stop) or hint_at(span) or _foreign_mark(found.text, wanted):
        return Diagnostic.at(span, f"unexpected {_shown(found.text)}", hint)
    # The parser takes a keyword for a name where a value is due, and stops only after it.
    if before.text in KEYWORDS and "+" in wanted:
        return Diagnostic.at(before, f"expected a value before `{before.text}`")
    # A quote left out turns the rest of its line inside out, so the parser stops at any word.
    rest_of_line = takewhile(lambda lexeme: not lexeme.opens_line, run[stop + 1 :])
    if any(lexeme.lacks_quote for lexeme in rest_of_line):
        return Diagnostic.at(span, "the quotes on this line do not pair up", 'add a `"`')
    message = f"unexpected {_shown(found.text)}; expected "
    if stop == 0:
        hint = _misplaced(piece, found) or _replacement(piece, found, wanted)
        if piece.sort == STATEMENT and not hint:
            return Diagnostic.at(span, message + listing([f"`{w}`" for w in STATEMENTS[1:]], "or"))
    elif before.text in (*FUNCTIONS, *FOLDS) and "(" in wanted and "NUMBER" not in wanted:
        hint = f"write `{before.text}(…)`"
    elif mark := _left_out(piece, found, wanted):
        if found.opens_line:
            return _missing(piece, before, {mark})
        hint = f"{_spoken(mark)} goes before it"
    else:
        hint = _replacement(piece, found, wanted)
        if not hint and (unopened := brackets.never_opened(piece)):
            return unopened
    return Diagnostic.at(span, message + _expected(piece, wanted), hint)


def _in_a_list(piece: Piece, stop: int) -> str:
    """Advice on a mistake after `extends`."""
    run = piece.lexemes
    if piece.sort != STATEMENT or run[0].text != "extends" or run[stop].opens_line:
        return ""
    found, before, rest = run[stop], run[stop - 1], run[stop + 1 :]
    if found.text in (".", "/", "\\", "-") and before.text[0] != '"':
        return 'a file goes in quotes: `extends "house.rules"`'
    if found.text in ("[", "(") and stop == 1:
        return "a list has no brackets, as in `extends classic, salvo`"
    are_entries = all(x.text.isidentifier() or x.text[0] in '",+' for x in (found, *rest))
    if rest and (are_entries or found.text in ("+", "|", "&", ";")) and found.text != ",":
        return "in a file, a list has commas, as in `extends classic, salvo`"
    return ""


def _stray_loop(piece: Piece, stop: int, wanted: set[str]) -> Diagnostic | None:
    """The error for a loop outside a word that takes one, as in `[s for s in ships]`, or None."""
    run = piece.lexemes
    texts = [lexeme.text for lexeme in run]
    if texts[stop] == "{" and "NUMBER" in wanted and "for" in texts[stop:]:
        stop = texts.index("for", stop)
    # Before `in` come one name, or two and a comma.
    if not stop or texts[stop] != "for" or "in" not in texts[stop + 2 : stop + 5]:
        return None
    hint = "write `all(… for s in ships)`"
    if opened := brackets.open_at(run, stop):
        start = opened[-1]
        caller = texts[start - 1] if start and texts[start] == "(" else ""
        if caller in FOLDS:
            return None
        if start > 1 and texts[start - 2] in FOLDS and texts[start - 1] == "(":
            hint = f"leave out the inner brackets, as in `{texts[start - 2]}(… for s in ships)`"
        elif caller not in FUNCTIONS:
            hint = _INSTEAD_OF_A_LIST
    elif texts[0] not in CONDITIONS:
        hint = _INSTEAD_OF_A_LIST
    message = "a loop goes only in the brackets of a word such as `all`, `count` or `union`"
    return Diagnostic.at(piece.span_of(run[stop]), message, hint)


def _left_out(piece: Piece, found: Lexeme, wanted: set[str]) -> str | None:
    """The word or mark that, put before the one found, makes the piece parse."""
    marks = (mark for mark in ("for", "(", "[", ",", ":", "=") if mark in wanted)
    return next(
        (m for m in marks if brackets.parses_with(piece, found.start, found.start, m)), None
    )


def _spoken(word: str) -> str:
    return _SPOKEN.get(word, f"`{word}`")


def _shown(text: str) -> str:
    return f"`{shorten(text)}`" if text[0].isprintable() else f"character U+{ord(text[0]):04X}"


def _foreign_mark(text: str, wanted: set[str]) -> str:
    """Advice on a mark that other languages, or word processors, would put here."""
    if text[0] in _QUOTES:
        return 'write text in straight double quotes: "…"'
    return "compare with `==`" if text == "=" and "==" in wanted else _FOREIGN_MARKS.get(text, "")


def _misplaced(piece: Piece, first: Lexeme) -> str:
    """A hint on where an entry belongs, if it stands outside its block."""
    text = " ".join(lexeme.text for lexeme in piece.lexemes[:3])
    homes = [block for block in SETTINGS if first.text in SETTINGS[block] and " :" in text]
    if first.text in SHOT_ENTRIES:
        homes.append("shots")
    if text.endswith((": line", ": shape", ": inherited")):
        homes.append("fleet")
    return f"it belongs in `{homes[0]} {{ … }}`" if homes and homes[0] != piece.sort else ""


def _replacement(piece: Piece, found: Lexeme, wanted: set[str]) -> str:
    """A hint with a word or mark to write in the place of the one found, or ""."""
    text, first = found.text, piece.lexemes[0]
    if text in (":", "=", ","):
        for mark in sorted(wanted & {":", "="}):
            if brackets.parses_with(piece, found.start, found.end, mark):
                return f"write `{mark}`"
    if text == "{" and first.text in ("ruleset", *CONDITIONS):
        return f"`{first.text}` takes no braces"
    if not text.isidentifier():
        return ""
    keywords = [word for word in sorted(wanted) if word.islower() and word != text]
    if found.start != first.start:
        _, openers = _NEXT[piece.sort]
        return suggest(text, [word for word in keywords if word not in openers])
    end = next((lexeme.end for lexeme in piece.lexemes[1:2] if lexeme.text == "="), found.end)
    if (
        "KEY" in wanted
        and not suggest(text, keywords)
        and brackets.parses_with(piece, found.end, end, ":")
    ):
        return f"write `{shorten(text)}: …`, with a colon"
    return suggest(text, keywords)


def _expected(piece: Piece, wanted: set[str]) -> str:
    if "NUMBER" in wanted:
        return "a value"
    described, openers = _NEXT[piece.sort]
    is_whole = bool(wanted & {"}", "$END"})
    rest = wanted - {"}", "$END"} - (openers if is_whole else set())
    phrases = []
    if "and" in rest:
        phrases, rest = ["an operator"], rest - (OPERATORS - {"for", "else"}) - {"("}
    phrases += map(_spoken, sorted(rest, reverse=True))
    return listing(phrases + (described if is_whole else []) or ["nothing more"], "or")
