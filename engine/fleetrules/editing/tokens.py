"""Gives each word of a rule file its role, such as keyword or region, for colouring and hover.

Where the text parses, the syntax tree and the resolved names tell the role. In a piece with a
syntax error it is guessed from the neighbouring words, so that colours and help stay while a line
is being typed.
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fleetrules.editing.document import Document
from fleetrules.editing.glossary import described
from fleetrules.language import inherited
from fleetrules.language.pieces import LEXEME
from fleetrules.language.symbols import Symbol
from fleetrules.model import syntax as s
from fleetrules.model.words import CHOICES
from fleetrules.spans import Span

# Roles, besides those of the glossary and the sorts of symbols.
COMMENT, TEXT, DIGITS = "comment", "text", "digits"
RULESET, CHOICE, UNKNOWN = "ruleset", "choice", "unknown"


class Token(NamedTuple):
    """A word, number, comment or quoted text of a file, with its role."""

    span: Span
    role: str
    # What it stands for, if that is an author's declaration.
    symbol: Symbol | None = None


@lru_cache(maxsize=4)
def tokens(document: Document) -> list[Token]:
    """The document's tokens in order. Punctuation and spaces have none."""
    source, names, parses = document.source, _names(document), _parses(document)
    in_replies = {
        part.span.start: node.values[1::2]
        for node in s.walk(document.files[0])
        if isinstance(node, s.Say)
        for part in node.values[:1]
    }
    matches = list(LEXEME.finditer(source.text))
    texts = ["", *(match[0] for match in matches), ""]
    found = []
    for match, before, text, after in zip(matches, texts, texts[1:], texts[2:], strict=False):
        span = Span(source, *match.span())
        if text[0] == "#":
            found.append(Token(span, COMMENT))
        elif text[0] == '"':
            found += _quoted(span, in_replies.get(span.start, ()), names)
        elif text.isdecimal():
            found.append(Token(span, DIGITS))
        elif span in names:
            found.append(names[span])
        elif text.isidentifier() and parses[span.start]:
            is_setting = after == ":" and described("setting", text)
            found.append(Token(span, "setting" if is_setting else "keyword"))
        elif text.isidentifier():
            found.append(_guessed(document, span, before, after))
    return found


def token_at(document: Document, at: int) -> Token | None:
    """The token with this character, or else the word that ends just before it."""
    every = tokens(document)
    if not (begun := bisect_right(every, at, key=lambda token: token.span.start)):
        return None
    span = every[begun - 1].span
    is_just_after_word = at == span.end and span.text.isidentifier()
    return every[begun - 1] if at < span.end or is_just_after_word else None


def _of_symbol(span: Span, symbol: Symbol) -> Token:
    return Token(span, symbol.sort, symbol if symbol.span else None)


def _names(document: Document) -> dict[Span, Token]:
    analysis, nodes = document.analysis, s.walk(document.files[0])
    found = {n.span: Token(n.span, UNKNOWN) for n in nodes if isinstance(n, s.Name)}
    for node in nodes:
        match node:
            case s.Header(name=s.Name(span=span)):
                found[span] = Token(span, RULESET)
            case s.Extends(parents=parents):
                found |= {p.span: Token(p.span, RULESET) for p in parents if isinstance(p, s.Name)}
            case s.Setting(name=name, value=value):
                found[name.span] = Token(name.span, "setting")
                for choice in s.choices(value):
                    if choice.span.text in CHOICES.get(name.word, ()):
                        found[choice.span] = Token(choice.span, CHOICE)
                found |= _inherited_in(value)
            case s.Option(word="count", values=(amount,)):
                found |= _inherited_in(amount)
            case s.Drop(name=name, is_event=True):
                found[name.span] = _guessed(document, name.span, "on", "")
    bound = {symbol.span: symbol for symbol in analysis.symbols} | analysis.references
    return found | {span: _of_symbol(span, bound[span]) for span in found if span in bound}


def _inherited_in(value: s.Expr) -> dict[Span, Token]:
    uses = (n for n in s.walk(value) if isinstance(n, s.Name) and n.word == inherited.WORD)
    return {use.span: Token(use.span, "keyword") for use in uses}


def _parses(document: Document) -> bytearray:
    """For each character, whether it lies in a piece that parses."""
    marks = bytearray(len(document.text))
    for statement in document.files[0].statements:
        entries = statement.entries if isinstance(statement, s.Block) else ()
        for node in (statement, *entries):
            start, end = node.span.start, node.span.end
            mark = b"\0" if isinstance(node, s.Broken) else b"\1"
            marks[start:end] = mark * (end - start)
    return marks


def _quoted(span: Span, formulas: tuple[s.Expr, ...], names: dict[Span, Token]) -> Iterator[Token]:
    """The tokens of a quoted text, with the names in the braces of a reply set apart."""
    done = span.start
    for formula in formulas:
        yield Token(Span(span.source, done, formula.span.start), TEXT)
        inner = (names[node.span] for node in s.walk(formula) if isinstance(node, s.Name))
        yield from sorted(inner, key=lambda token: token.span.start)
        done = formula.span.end
    yield Token(Span(span.source, done, span.end), TEXT)


def _guessed(document: Document, span: Span, before: str, after: str) -> Token:
    """The token for a word in a piece that does not parse, going by its neighbours."""
    word, names = span.text, document.scope.names
    likely = {
        "event": before == "on",
        "attribute": before == ".",
        "function": after == "(",
        "setting": after == ":",
    }
    for role in filter(likely.get, likely):
        if described(role, word):
            return Token(span, role)
    if symbol := (before == "." and names.numbers.get(word)) or names.declared.get(word):
        return _of_symbol(span, symbol)
    return Token(span, next((r for r in ("keyword", "value") if described(r, word)), UNKNOWN))
