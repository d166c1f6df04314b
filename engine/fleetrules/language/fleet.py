"""Checks each entry of the `fleet` block, and makes a `Kind` of it with all its orientations."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from fleetrules import limits
from fleetrules.errors import InputError, RuleError
from fleetrules.geometry.lattices import Lattice
from fleetrules.geometry.shapes import Shape
from fleetrules.language.scope import COUNT, Context, Scope
from fleetrules.language.settings import Settings, chosen, lattice, marks, number, once_each
from fleetrules.language.symbols import Sort
from fleetrules.language.vocabulary import VALUES
from fleetrules.limits import LARGEST
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Kind
from fleetrules.model.terms import Reads
from fleetrules.model.words import ATTRIBUTES, HIDEABLE_ATTRIBUTES, SHOT_ATTRIBUTES

# The fewest and the most ships of a kind, for each player.
Counts = tuple[tuple[int, int], ...]


def drawing(option: s.Option, scope: Scope) -> list[str]:
    """The rows of `shape […]` or of `line N`."""
    node = option.values[0]
    if not isinstance(node, s.Texts):
        return ["#" * number(node, scope, "the length", 1, limits.SIDE)]
    rows = [item.value for item in node.items]
    if not any(mark in row for row in rows for mark in "#H"):
        raise RuleError.at(node.span, "this shape has no cell", "draw its cells as `#`")
    if max(len(rows), len(rows[0])) > limits.SIDE:
        raise RuleError.at(node.span, f"this shape is past the limit of {limits.SIDE} cells a side")
    for item in node.items:
        if stray := item.value.strip("#H."):
            hint = "`#` is a cell, `H` a vital cell and `.` a space"
            raise RuleError.at(item.span, f"`{stray[0]}` has no meaning in a shape", hint)
        if len(item.value) != len(rows[0]):
            raise RuleError.at(item.span, "the rows of a shape differ in length", "pad with `.`")
    return rows


def kind(node: s.Kind, settings: Settings, scope: Scope) -> Kind:
    options = once_each(option for option in node.options if option.word != "with")
    cells = lattice(settings, scope)
    shapes = [cells.drawing(drawing(written, scope)) for written in node.shapes]
    orientations = _orientations(node, shapes, options, cells)
    counts = _counts(options.get("count"), scope)
    _refuse_too_many([*(other.counts for other in scope.kinds), counts], node)
    return Kind(
        span=node.span,
        name=node.name.word,
        title=_title(options["named"]) if "named" in options else node.name.word,
        mark=_mark(options["mark"], settings, scope) if "mark" in options else None,
        shapes=tuple(dict.fromkeys(shapes)),
        orientations=orientations,
        fewest=min(fewest for fewest, _ in counts),
        most=max(most for _, most in counts),
        counts=counts,
        numbers=_numbers(node, scope),
        is_decoy="decoy" in options,
    )


def _counts(option: s.Option | None, scope: Scope) -> Counts:
    """The fewest and the most ships of a kind, for each player."""
    # A mistake in `players` has been reported, and every game has at least these.
    players = scope.players or 2
    if option is None:
        return ((1, 1),) * players
    if not _reads_player(option.values[0], scope):
        return (_count(option, scope, "the count", COUNT),) * players
    return tuple(
        _count(option, scope, f"the count for player {player}", replace(COUNT, player=player))
        for player in range(players)
    )


def _reads_player(amount: s.Expr, scope: Scope) -> bool:
    symbols = scope.names.within(amount)
    lets = (scope.lets.get(symbol.name) for symbol in symbols if symbol.sort is Sort.LET)
    words = (VALUES.get(symbol.name) for symbol in symbols if symbol.sort is Sort.VALUE)
    return any(word and word[1] is Reads.PLAYER for word in words) or any(
        let and Reads.PLAYER in let.needs for let in lets
    )


def _refuse_too_many(kinds: Sequence[Counts], last: s.Kind) -> None:
    sizes = [sum(most for _, most in fleet) for fleet in zip(*kinds, strict=True)]
    if max(sizes) > limits.SHIPS:
        whose = "" if min(sizes) > limits.SHIPS else f" of player {sizes.index(max(sizes))}"
        raise RuleError.at(last.span, f"the fleet{whose} is past the limit of {limits.SHIPS} ships")


def _count(option: s.Option, scope: Scope, what: str, context: Context) -> tuple[int, int]:
    """The fewest and the most ships of a kind, for one player. Messages call it `what`."""
    amount = chosen(option.values[0], scope, context)
    ends = (amount.low, amount.high) if isinstance(amount, s.Range) else (amount,)
    numbers = [number(end, scope, what, 0, limits.SHIPS, context) for end in ends]
    fewest, most = numbers[0], numbers[-1]
    if fewest > most:
        if context.player is not None:
            message = f"this range is empty for player {context.player}: it is {fewest}..{most}"
            raise RuleError.at(option.span, message)
        raise RuleError.at(option.span, "this range is empty", f"write `{most}..{fewest}`")
    return fewest, most


def _orientations(
    node: s.Kind, shapes: list[Shape], options: Mapping[str, s.Option], cells: Lattice
) -> tuple[Shape, ...]:
    if diagonal := options.get("diagonal"):
        if cells.is_hex:
            hint = "leave it out: a line runs in all three directions already"
            raise RuleError.at(diagonal.span, "hexagons have no diagonals", hint)
        if all(shape.word != "line" for shape in node.shapes):
            raise RuleError.at(diagonal.span, "only a `line` can be `diagonal`")
    found: list[Shape] = []
    for written, shape in zip(node.shapes, shapes, strict=True):
        mirror = "unmirrored" not in options
        found += [shape] if "fixed" in options else cells.orientations(shape, mirror)
        if diagonal and written.word == "line":
            found += [cells.line(len(shape.cells), way) for way in ("down_right", "down_left")]
    return tuple(dict.fromkeys(found))


def _text(option: s.Option) -> s.Text:
    (text,) = option.values
    assert isinstance(text, s.Text)
    return text


def _title(option: s.Option) -> str:
    text = _text(option)
    if not text.value.strip():
        raise RuleError.at(text.span, "this name is empty", 'such as `named "Patrol Boat"`')
    return text.value


def _mark(option: s.Option, settings: Settings, scope: Scope) -> str:
    text = _text(option)
    if other := next((other for other in scope.kinds if other.mark == text.value), None):
        message = f"`{text.value}` is the mark of `{other.name}` already"
        raise RuleError.at(text.span, message, "choose another")
    try:
        marks(settings).with_kinds([text.value])
    except InputError as error:
        raise RuleError.at(text.span, str(error)) from None
    return text.value


def _numbers(node: s.Kind, scope: Scope) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for name, value in (option.values for option in node.options if option.word == "with"):
        word = name.span.text
        is_built_in = word in ATTRIBUTES or word in SHOT_ATTRIBUTES
        if word in numbers or (is_built_in and word not in HIDEABLE_ATTRIBUTES):
            raise RuleError.at(name.span, f"this ship has a `.{word}` already")
        numbers[word] = number(value, scope, f"`{word}`", -LARGEST)
    return numbers
