"""Checks the values of settings and options, and makes the board's parts from them.

The first functions read one number, word or truth. The later ones build the frame, the labels, the
marks and the adjacency rule.
"""

from collections.abc import Iterable, Mapping
from functools import partial

from fleetrules import limits
from fleetrules.errors import InputError, RuleError
from fleetrules.formats.marks import Marks
from fleetrules.geometry import labels as naming
from fleetrules.geometry.adjacency import Adjacency
from fleetrules.geometry.lattices import LATTICES, Lattice
from fleetrules.geometry.stamps import cells_cut
from fleetrules.geometry.topology import Topology
from fleetrules.language.inherited import WORD, default, is_none
from fleetrules.language.scope import SIZE, AlreadyReported, Context, Scope
from fleetrules.language.typecheck import constant
from fleetrules.model import syntax as s
from fleetrules.model.terms import Type
from fleetrules.model.words import CHOICES
from fleetrules.wording import choices, plural, shorten, suggest

Settings = Mapping[str, s.Setting]


def number(
    node: s.Expr,
    scope: Scope,
    what: str,
    low: int,
    high: int = limits.LARGEST,
    context: Context = SIZE,
) -> int:
    """The value of a constant from `low` to `high`. Messages call it `what`."""
    value = constant(node, Type.NUMBER, scope, context)
    if value < low:
        is_range = what == "the count" and isinstance(node, s.Chain) and node.operators == ("-",)
        hint = "a range is written `count 1..3`" if is_range else ""
        raise RuleError.at(node.span, f"{what} is {value}, but must be at least {low}", hint)
    if value > high:
        limit = f"{limits.DIGITS} digits" if high == limits.LARGEST else high
        raise RuleError.at(node.span, f"{what} is {value}, past the limit of {limit}")
    return value


def chosen(node: s.Expr, scope: Scope, context: Context = SIZE) -> s.Expr:
    """The branch of `a if c else b` that its constant conditions choose."""
    node = s.ungrouped(node)
    if not isinstance(node, s.Conditional):
        return node
    holds = constant(node.condition, Type.TRUTH, scope, context)
    then, otherwise = chosen(node.then, scope, context), chosen(node.otherwise, scope, context)
    return then if holds else otherwise


def _given(settings: Settings, name: str) -> s.Expr:
    """What is written for a setting, or else its default."""
    return settings[name].value if name in settings else default(name)


def word(settings: Settings, name: str, scope: Scope) -> str:
    """The value of a setting that takes one of a few words, or its default."""
    written = _given(settings, name)
    for node in s.choices(written):
        _one_of(node, name)
    return _one_of(chosen(written, scope), name)


def _one_of(node: s.Expr, name: str, others: Iterable[str] = ()) -> str:
    """The word, if the setting takes it. `others` are further words that a hint may suggest."""
    options = CHOICES[name]
    if not isinstance(node, s.Name) or node.word not in options:
        found = shorten(node.span.text)
        is_quoted = isinstance(node, s.Text) and node.value in options
        hint = suggest(found, [WORD, *others]) or choices(found, options)
        hint = "leave the quotes out" if is_quoted else hint
        raise RuleError.at(node.span, f"`{name}` cannot be `{found}`", hint)
    return node.word


def truth(settings: Settings, name: str, scope: Scope) -> bool:
    """The value of a setting that is `true`, `false` or any other constant condition."""
    node = _given(settings, name)
    is_unknown = isinstance(node, s.Name) and node.span not in scope.names.references
    if is_unknown or isinstance(node, s.Text | s.Number):
        return _one_of(node, name, scope.params) == "true"
    return bool(constant(node, Type.TRUTH, scope, SIZE))


def optional(settings: Settings, name: str, scope: Scope) -> s.Expr | None:
    """The expression of a setting that may be `none`. It is None if it is that, or is not given."""
    node = settings[name].value if name in settings else None
    if node and any(map(is_none, s.choices(node))):
        node = chosen(node, scope)
    return None if node is None or is_none(node) else node


def once_each(options: Iterable[s.Option]) -> dict[str, s.Option]:
    """The options by their words. A word that is given twice is an error."""
    found: dict[str, s.Option] = {}
    for option in options:
        if found.setdefault(option.word, option) is not option:
            raise RuleError.at(option.span, f"`{option.word}` is given twice")
    return found


def players(settings: Settings, scope: Scope) -> int:
    written = _given(settings, "players")
    value = constant(written, Type.NUMBER, scope, SIZE)
    if not 2 <= value <= limits.PLAYERS:
        message = f"`players` is {value}, but a game has from 2 to {limits.PLAYERS} players"
        raise RuleError.at(written.span, message)
    return value


def lattice(settings: Settings, scope: Scope) -> Lattice:
    return LATTICES[word(settings, "cells", scope)]


def frame(settings: Settings, scope: Scope) -> Topology:
    """The board before an outline is cut from it. The fleet must be known by now."""
    width, height = (scope.attempt(partial(_side, settings, n, scope)) for n in ("width", "height"))
    cells = scope.attempt(partial(lattice, settings, scope))
    wrap = scope.attempt(partial(word, settings, "wrap", scope))
    if not (width and height and cells and wrap):
        raise AlreadyReported
    topology = Topology(width, height, cells, wrap)
    if cells.is_hex and topology.wraps_down and height % 2:
        raise RuleError.at(
            settings["wrap"].value.span,
            f"hexagons can wrap down only if the height is even, and it is {height}",
            "every other row is shifted, so the last row would not fit the first",
        )
    cut = 0
    for kind in scope.kinds:
        cut += sum(cells_cut(shape, topology) for shape in kind.orientations)
        if cut > limits.WRAPPED_CELLS:
            raise RuleError.at(
                kind.span,
                "the ways in which the ships can lie across a join are past the limit of "
                f"{limits.WRAPPED_CELLS:,} cells",
                "use smaller shapes, or wrap only one way",
            )
    return topology


def _side(settings: Settings, name: str, scope: Scope) -> int:
    return number(_given(settings, name), scope, f"the {name}", 1, limits.SIDE)


def _axis(settings: Settings, name: str, scope: Scope, count: int, final: bool) -> tuple[str, ...]:
    """The labels of the `columns` or the `rows`. If `final`, there must be `count` of them."""
    node = chosen(_given(settings, name), scope)
    if not isinstance(node, s.Text | s.Texts):
        style = _one_of(node, name)
        return naming.letters(count) if style == "letters" else naming.numbers(count)
    found = tuple(node.value if isinstance(node, s.Text) else (item.value for item in node.items))
    if not found or (final and len(found) != count):
        message = f"this gives {plural(len(found), 'label')} for {plural(count, name[:-1])}"
        raise RuleError.at(node.span, message, f"give one for each {name[:-1]}")
    for label in found:
        if not label or not label.isprintable() or any(c in label for c in " :@,;"):
            hint = "a label is not empty and has no space, `:`, `@`, `,` or `;`"
            raise RuleError.at(node.span, f"`{shorten(label)}` cannot be a label", hint)
    return found


def labels(settings: Settings, scope: Scope, final: bool) -> naming.Labels:
    """The labels that these settings give the board.

    `final` is false for a parent's settings. Its labels need not fit the final board, since they
    serve only to read the places in its own file.
    """
    topology = scope.topology
    result = naming.Labels(
        topology,
        _axis(settings, "columns", scope, topology.width, final),
        _axis(settings, "rows", scope, topology.height, final),
        word(settings, "call", scope) == "row_first",
        word(settings, "origin", scope) == "bottom_left",
    )
    written = [settings[name] for name in ("columns", "rows") if name in settings]
    if final and written and (name := result.ambiguous()):
        repeats = len(set(result.columns)) < topology.width
        span = (written[0] if repeats else written[-1]).value.span
        raise RuleError.at(span, f"these labels are ambiguous: two cells are named `{name}`")
    return result


def marks(settings: Settings) -> Marks:
    written: dict[str, str] = {}
    result = Marks()
    for name in ("water", "hit", "missed"):
        if name in settings:
            node = settings[name].value
            if not isinstance(node, s.Text):
                raise RuleError.at(node.span, f"`{name}` takes marks in quotes", 'such as "~"')
            written[name] = node.value
            try:
                result = Marks().override(**written)
            except InputError as error:
                raise RuleError.at(node.span, str(error)) from None
    return result


def _chooses_corners(gap: s.Expr, scope: Scope) -> bool:
    """Whether a `gap` comes to `corners`, as `gap: 2 if wide else inherited` may over that."""
    corners = [c for c in s.choices(gap) if isinstance(c, s.Name) and c.word == "corners"]
    return len(s.choices(gap)) > 1 and bool(corners) and chosen(gap, scope) in corners


def adjacency(settings: Settings, scope: Scope) -> Adjacency:
    if "gap" not in settings:
        touch = word(settings, "touch", scope)
    elif _chooses_corners(settings["gap"].value, scope):
        touch = "corners"
    else:
        gap = number(settings["gap"].value, scope, "the gap", 0)
        return Adjacency(gap=gap, sides=gap == 0)
    if touch == "corners" and lattice(settings, scope).is_hex:
        touch = "never"  # Hexagons that meet at a corner share a side.
    return Adjacency(gap=int(touch == "never"), sides=touch == "anywhere")
