"""Hover: the help for the word under the pointer, with a drawing if it is a shape or a place."""

from collections.abc import Sequence
from contextlib import suppress

from fleetrules.check.report import Result
from fleetrules.editing import inheriting
from fleetrules.editing.document import Document, header_of
from fleetrules.editing.expecting import Expected, expected_at
from fleetrules.editing.glossary import Note, choice_described, described
from fleetrules.editing.tokens import CHOICE, COMMENT, RULESET, Token, token_at
from fleetrules.errors import RuleError
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.shapes import Shape
from fleetrules.language.fleet import drawing
from fleetrules.language.hints import param_type
from fleetrules.language.printer import Printer
from fleetrules.language.scope import AlreadyReported, Scope, TooManyMistakes
from fleetrules.language.symbols import Sort, Symbol
from fleetrules.model import syntax as s
from fleetrules.model.terms import Const, Term, Type
from fleetrules.wording import plural, shorten, with_article

# More would not fit in a tooltip.
_LINES_QUOTED, _CHARACTERS_QUOTED, _SIDE_DRAWN = 12, 800, 30


class Hover(Result):
    """Help on one word of a rule text.

    Attributes:
        start: The offset at which the word begins.
        end: The offset at which it ends.
        notes: The paragraphs of help.
    """

    start: int
    end: int
    notes: list[Note]


def hover(document: Document, at: int) -> Hover | None:
    token = token_at(document, at)
    if token is None or token.role == COMMENT:
        return None
    nodes = document.nodes_at(token.span.start)
    notes = [*_meaning(document, token, nodes), *_pictures(document, token, nodes)]
    return Hover(start=token.span.start, end=token.span.end, notes=notes) if notes else None


def declared(document: Document, symbol: Symbol) -> Note:
    """A note on a name that an author declares, with its sort and its declaration."""
    node = document.declarations.get(symbol.name)
    is_written = node and symbol.sort not in (Sort.VARIABLE, Sort.NUMBER)
    text = with_article(symbol.sort).capitalize()
    if (type_ := _type_of(symbol, document.scope)) is not None:
        text += f": {type_.value}"
    if symbol.span and symbol.span.source is not document.source:
        text += ", inherited"
    code = _quoted(node) if node and is_written else symbol.name
    if is_written and isinstance(node, s.Kind) and _has_inherited_shapes(node):
        code = shorten(Printer().line(node), _CHARACTERS_QUOTED)
    return Note(code=code, text=text + ".")


def _has_inherited_shapes(kind: s.Kind) -> bool:
    return any(shape.span.source is not kind.span.source for shape in kind.shapes)


def _quoted(node: s.Node) -> str:
    indent = " " * (node.span.column - 1)
    lines = [line.removeprefix(indent) for line in node.span.text.split("\n")]
    if len(lines) > _LINES_QUOTED:
        lines[_LINES_QUOTED:] = ["…"]
    return shorten("\n".join(lines), _CHARACTERS_QUOTED)


def _type_of(symbol: Symbol, scope: Scope) -> Type | None:
    if symbol.sort is Sort.LET and symbol.name in scope.lets:
        return scope.lets[symbol.name].term.type
    if symbol.sort is Sort.VAR and symbol.name in scope.variables:
        return scope.variables[symbol.name].sort
    if symbol.sort is Sort.PARAM and symbol.name in scope.params:
        return param_type(symbol.name, scope)
    return None


def _expected(document: Document, nodes: Sequence[s.Node]) -> Expected | None:
    """What may stand at the last of the nodes, or None if that is in no expression."""
    is_within = any(node.span in document.scope.wanted for node in nodes)
    return expected_at(nodes, document.scope) if is_within else None


def _meaning(document: Document, token: Token, nodes: Sequence[s.Node]) -> list[Note]:
    word, symbol = token.span.text, token.symbol
    if symbol and symbol.sort is Sort.VARIABLE and (here := _expected(document, nodes)):
        loops = (loop for node in nodes if isinstance(node, s.Fold) for loop in node.loops)
        over = next(loop.over for loop in loops if symbol.span in [n.span for n in loop.names])
        if here.term_of(over):
            return [Note(code=word, text=f"A {symbol.sort}: {here.variables[symbol].value}.")]
    if symbol:
        return [declared(document, symbol)]
    if inheriting.is_the_word(token):
        notes = inheriting.explained(document, token.span)
        return [n.model_copy(update={"code": shorten(n.code, _CHARACTERS_QUOTED)}) for n in notes]
    if token.role == CHOICE:
        setting = next(node for node in nodes if isinstance(node, s.Setting))
        return choice_described(setting.name.word, word)
    match nodes[-2:]:
        case [s.Extends(), entry]:
            return _ruleset(document.parents.get(entry.span))
        case _ if token.role == RULESET:
            return _ruleset(document.files[0])
    return described(token.role, word)


def _ruleset(file: s.File | None) -> list[Note]:
    header = header_of(file) if file else None
    return [Note(code=_quoted(header))] if header else []


def _pictures(document: Document, token: Token, nodes: Sequence[s.Node]) -> list[Note]:
    scope, symbol = document.scope, token.symbol
    if inheriting.is_the_word(token):
        return []
    if symbol and symbol.sort is Sort.KIND:
        kinds = (kind for kind in scope.kinds if kind.name == symbol.name)
        return [note for kind in kinds for note in _shapes(kind.shapes, scope)]
    node = document.declarations.get(symbol.name) if symbol else None
    if symbol and symbol.sort is Sort.WEAPON and isinstance(node, s.Weapon):
        nodes = [node.shape]
    for option in nodes:
        if isinstance(option, s.Option) and option.word in ("line", "shape"):
            with suppress(RuleError, AlreadyReported, TooManyMistakes):
                return _shapes([scope.topology.lattice.drawing(drawing(option, scope))], scope)
    place = _place(document, token, nodes)
    return [] if place is None or not scope.labels else [_cells(place, scope.labels[None])]


def _shapes(shapes: Sequence[Shape], scope: Scope) -> list[Note]:
    notes = []
    for shape in shapes:
        text = plural(len(shape.cells), "cell")
        if shape.vital:
            text += f", {len(shape.vital)} vital"
        notes.append(Note(text=text, drawing=_spaced(shape.rows(), scope.topology.lattice.is_hex)))
    return notes


def _spaced(rows: Sequence[Sequence[str]], is_hex: bool, room: int = 1) -> list[str]:
    """The lines of a drawing, with `room` characters for each mark; none if it is too large."""
    if max(len(rows), len(rows[0])) > _SIDE_DRAWN:
        return []
    lines = [" ".join(mark.rjust(room) for mark in row).rstrip() for row in rows]
    if is_hex:
        lines[1::2] = [" " + line for line in lines[1::2]]
    return lines


def _place(document: Document, token: Token, nodes: Sequence[s.Node]) -> int | None:
    """The fixed place that the token names, or that the call which it begins gives."""
    scope, symbol = document.scope, token.symbol
    term: Term | None = None
    if symbol and symbol.sort is Sort.REGION:
        return scope.regions.get(symbol.name)
    if symbol and symbol.sort is Sort.LET and symbol.name in scope.lets:
        term = scope.lets[symbol.name].term
        if term.span in scope.places:
            return scope.places[term.span] & scope.topology.full
    elif here := _expected(document, nodes):
        whole = (n for n in nodes if isinstance(n, s.Map) or n.span.start == token.span.start)
        node = next((n for n in whole if isinstance(n, s.Map | s.Call | s.Name | s.Text)), None)
        term = here.term_of(node) if node else None
    return term.value if isinstance(term, Const) and term.type is Type.PLACE else None


def _cells(place: int, labels: Labels) -> Note:
    topology, room = labels.topology, max(map(len, labels.columns))
    marks = topology.draw(".", [(place, "#"), (topology.holes, " ")])
    lines = _spaced(marks, topology.lattice.is_hex, room)
    if lines:
        margin = max(map(len, labels.rows))
        named = zip(
            ("", *labels.rows_from_top), _spaced([labels.columns], False, room) + lines, strict=True
        )
        lines = [f"{label:>{margin}} {line}" for label, line in named]
    return Note(code=labels.describe(place), text=plural(place.bit_count(), "cell"), drawing=lines)
