"""Text to a Lark tree, with syntax errors put in an author's words."""

import re
import threading
from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from fleetrules import limits
from fleetrules.errors import Diagnostic, RuleError, Source, Span, listing, shorten, suggest
from fleetrules.files import data_folder

_STATEMENTS = "ruleset extends drop param region rule claim test board fleet adjacency shots"
_STATEMENT_START = re.compile(rf"^(?:{_STATEMENTS.replace(' ', '|')})\b(?!\s*:)", re.MULTILINE)
_WORDS = {
    "NAME": "a name",
    "KEY": "a name with a colon",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "$END": "the end",
}
_OPERATORS = {"+", "-", "*", "//", "%", "|", "&", "==", "!=", "<=", ">=", "<", ">", "."}
_OPERATORS |= {"and", "or", "not", "in", "if", "("}
_HABITS = {
    "/": "division is written `//`, and a comment starts with `#`",
    "&&": "write `and`",
    "||": "write `or`",
    "!": "write `not`",
    ";": "nothing ends a line; leave the `;` out",
    '"': "this text has no closing quote on its line",
    **dict.fromkeys("'“”„«»‘’", 'write text in straight double quotes: "…"'),
}
# Likely slips, as patterns over the line with ⌖ at the error.
_SLIPS = (
    (
        r"(line \w+|\]) ⌖(count|with|uses|diagonal|fixed|unmirrored|scan)\b",
        "a comma goes before it",
    ),
    (r", *(count|uses): *⌖", "an option has no colon, as in `count 2`"),
    (r"\d⌖[x×*]\d", "give `width` and `height` apart"),
    (r"expect: *⌖", "write `valid`, or `breaks RULE`"),
    (r"extends \w+⌖[./\\-]", 'a file goes in quotes: `extends "house.rules"`'),
    (
        r"(ruleset|rule|claim|param|region) \w+⌖-|⌖\w+[ -]\w+ *: *(line|shape)",
        "join a name's words with `_`",
    ),
    (r'''", *⌖"|"⌖, *"''', "join places with `|`"),
    (r"^ *⌖(touch|gap) *:", "it belongs in `adjacency { … }`"),
    (r"^⌖(width|height|land) *:", "it belongs in `board { … }`"),
)
_FOUND = re.compile(r'\w+|"[^"\n]*"|&&|\|\||[=!<>]=|\S')

# The lexer's callback belongs to the parser, which all threads share.
_lock = threading.Lock()
_comments: list[Token] = []


def grammar() -> str:
    return (data_folder("grammar") / "fleetrules.lark").read_text(encoding="utf-8")


@cache
def _parser() -> Lark:
    # Not Lark's `cache=True`: it unpickles a file with a predictable name in the temp folder.
    return Lark(
        grammar(),
        parser="lalr",
        start=["file", "formula"],
        propagate_positions=True,
        lexer_callbacks={"COMMENT": _keep_comment},
    )


def _keep_comment(token: Token) -> Token:
    _comments.append(token)
    return token


def parse_tree(text: str, start: str) -> tuple[Tree[Token], list[Token]]:
    with _lock:
        _comments.clear()
        return _parser().parse(text, start=start), list(_comments)


def syntax_errors(source: Source, error: UnexpectedInput) -> RuleError:
    """The error, and the first one in each later statement."""
    found: list[Diagnostic] = []
    offset = 0
    while True:
        at = position(error, len(source.text[offset:].rstrip())) + offset
        found.append(describe(error, source, at))
        resume = _STATEMENT_START.search(source.text, max(at, offset + 1))
        if not resume or len(found) >= limits.ERRORS_SHOWN:
            return RuleError(*found)
        offset = resume.start()
        try:
            parse_tree(source.text[offset:], "file")
        except UnexpectedInput as later:
            error = later
        else:
            return RuleError(*found)


def position(error: UnexpectedInput, end: int) -> int:
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    return end if at_end else error.pos_in_stream or 0


def describe(error: UnexpectedInput, source: Source, at: int) -> Diagnostic:
    patterns = {terminal.name: terminal.pattern.value for terminal in _parser().terminals}
    accepted = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    words = {patterns[name].removesuffix(r"\b") for name in accepted if name not in _WORDS}
    match = _FOUND.match(source.text, at)
    found = match[0] if match else ""
    span = Span(source, at, at + len(found))

    described = [text for name, text in _WORDS.items() if name in accepted]
    shown = set(words)
    if "NUMBER" in accepted:
        described, shown = ["a value"], shown - {"(", "-", "not"}
    elif "+" in shown:
        described, shown = ["an operator", *described], shown - _OPERATORS
    if "rule" in shown and len(shown) + len(described) > len(_STATEMENTS.split()) + 1:
        described, shown = [*described, "a new statement"], shown - set(_STATEMENTS.split())
    expected = "expected " + listing([f"`{word}`" for word in sorted(shown)] + described, "or")

    hint = _HABITS.get(found, "")
    if found == "=":
        hint = "compare with `==`" if "==" in words else ""
    elif found.isidentifier():
        hint = suggest(found, [word for word in words if word.isalpha() and word != found])
        if found in _STATEMENTS.split() and "}" in words:
            hint = "is a `}` missing before it?"
        elif not hint and "KEY" in accepted:
            hint = f"a setting is written `{shorten(found)}: …`"
    start = source.text.rfind("\n", 0, at) + 1
    context = (
        source.text[max(start, at - 80) : at] + "⌖" + source.text[at : at + 80].partition("\n")[0]
    )
    hint = next((advice for pattern, advice in _SLIPS if re.search(pattern, context)), hint)
    what = f"`{shorten(found)}`" if found else "end"
    if found and not found.isprintable():
        what = f"character U+{ord(found[0]):04X}"
    return Diagnostic.at(span, f"unexpected {what}; {expected}", hint)
