"""Ship kinds and their shapes."""

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.geometry.shapes import Shape
from fleetrules.language.scope import Scope
from fleetrules.language.settings import LARGEST, Settings, number, once_each
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Kind
from fleetrules.model.words import ATTRIBUTES, SHOT_ATTRIBUTES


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
    if "diagonal" in options and all(shape.word != "line" for shape in node.shapes):
        raise RuleError.at(options["diagonal"].span, "only a `line` can be `diagonal`")
    orientations: list[Shape] = []
    for written in node.shapes:
        shape = Shape.drawn(drawing(written, scope))
        fixed = "fixed" in options
        orientations += [shape] if fixed else shape.orientations("unmirrored" not in options)
        if "diagonal" in options and written.word == "line":
            orientations += [Shape.line(len(shape.cells), 1, across) for across in (1, -1)]

    fewest = most = 1
    if count := options.get("count"):
        ends = [number(end, scope, "the count", 0, limits.SHIPS) for end in count.values]
        fewest, most = ends[0], ends[-1]
        if fewest > most:
            raise RuleError.at(count.span, "this range is empty", f"write `{most}..{fewest}`")
    if most + sum(other.most for other in scope.kinds) > limits.SHIPS:
        raise RuleError.at(node.span, f"the fleet is past the limit of {limits.SHIPS} ships")
    return Kind(
        span=node.span,
        name=node.name.word,
        title=node.name.word,
        orientations=tuple(dict.fromkeys(orientations)),
        fewest=fewest,
        most=most,
        numbers=_numbers(node, scope),
    )


def _numbers(node: s.Kind, scope: Scope) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for name, value in (option.values for option in node.options if option.word == "with"):
        word = name.span.text
        if word in numbers or word in ATTRIBUTES or word in SHOT_ATTRIBUTES:
            raise RuleError.at(name.span, f"this ship has a `.{word}` already")
        numbers[word] = number(value, scope, f"`{word}`", -LARGEST)
    return numbers
