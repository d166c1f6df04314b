"""Type-checks places that are written out: in quotes as `"B2:D4"`, as a `map`, or in a list."""

from itertools import repeat

from fleetrules.errors import InputError, RuleError
from fleetrules.geometry.shapes import drawn_cells
from fleetrules.language import hints
from fleetrules.language.scope import Scope
from fleetrules.language.typecheck.checker import TypeChecker
from fleetrules.model import syntax as s
from fleetrules.model.terms import Const, PlaceList, Term, Type
from fleetrules.spans import Span
from fleetrules.wording import plural


def quoted(checker: TypeChecker, text: str, span: Span, wanted: Type | None = None) -> Term:
    if wanted in (Type.NUMBER, Type.TRUTH, Type.DIRECTION):
        raise hints.misplaced_text(text, span, wanted)
    checker.need_board(span)
    scope = checker.scope
    if not scope.labels:
        return Const(span, Type.PLACE, scope.topology.full)
    try:
        place = scope.labels_at(span).place(text)
    except InputError as error:
        raise RuleError.at(span, str(error), hints.no_place(text, scope)) from None
    scope.places[span] = place
    return Const(span, Type.PLACE, place & scope.topology.full)


def looks_like_place(text: str, span: Span, scope: Scope) -> bool:
    """Whether it has the form of a cell or a rectangle, be that on the board or past it."""
    if not scope.labels:
        return True
    return all(scope.labels_at(span).position(end) is not None for end in text.split(":"))


def drawn(checker: TypeChecker, node: s.Map) -> Term:
    checker.need_board(node.name.span)
    checker.need_function(node.name, Type.PLACE)
    rows, topology = node.rows.items, checker.scope.topology
    for row in rows:
        if stray := row.value.strip("#."):
            hint = "`#` is a cell of the place, and `.` any other"
            raise RuleError.at(row.span, f"`{stray[0]}` has no meaning in a map", hint)
    if not checker.scope.labels:
        return Const(node.span, Type.PLACE, topology.full)
    hint = f"a map is drawn at the board's size, {topology.width} wide and {topology.height} high"
    if len(rows) != topology.height:
        raise RuleError.at(node.span, f"this map has {plural(len(rows), 'row')}", hint)
    for row in rows:
        if len(row.value) != topology.width:
            raise RuleError.at(row.span, f"this row has {plural(len(row.value), 'cell')}", hint)
    place = topology.place(drawn_cells([row.value for row in rows], "#"))
    return Const(node.span, Type.PLACE, place & topology.full)


def listed(checker: TypeChecker, node: s.List) -> Term:
    checker.need_board(node.span)
    rows = [item.value for item in node.items if isinstance(item, s.Text)]
    if rows and all(row and not row.strip("#.") for row in rows):
        raise RuleError.at(node.span, "a drawing needs `map` before it", hints.MAP)
    return checker.finish(PlaceList(node.span, tuple(checker.each(node.items, repeat(Type.PLACE)))))
