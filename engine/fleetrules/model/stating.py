"""A ruleset's placement rules in words, for someone who has only a printed page."""

import re
from collections.abc import Iterator

from fleetrules.geometry.lattices import Lattice
from fleetrules.geometry.shapes import Shape
from fleetrules.model.ruleset import Kind, Rule, Ruleset
from fleetrules.model.terms import Term

# A text in quotes is matched first, since a `#` in one starts no comment.
_COMMENTS = re.compile(r'("[^"\n]*")|#.*')


def full_name(ruleset: Ruleset) -> str:
    """With its params, since other values make other rules."""
    params = " ".join(f"{name}={value}" for name, value in ruleset.params.items())
    return f"{ruleset.name} with {params}" if params else ruleset.name


def fleet_lines(ruleset: Ruleset) -> Iterator[tuple[str, list[list[str]]]]:
    """For each kind, a caption and its drawings. Only a house rule makes its numbers matter."""
    for kind in (kind for kind in ruleset.kinds if kind.most):
        count = f"{kind.most}" if kind.fewest == kind.most else f"{kind.fewest}–{kind.most}"
        numbers = [f"{name} {value}" for name, value in kind.numbers.items() if ruleset.rules]
        yield ", ".join([f"{count} × {kind.title}", *numbers]), drawings_of(kind, ruleset)


def drawings_of(kind: Kind, ruleset: Ruleset) -> list[list[str]]:
    """One for each of its shapes that no allowed turn makes of another."""
    lattice, drawn = ruleset.topology.lattice, dict[Shape, Shape]()
    turns, mirrors = (_may_turn(kind, lattice, mirror) for mirror in (False, True))
    for shape in kind.orientations:
        drawn.setdefault(min(lattice.orientations(shape, mirrors)) if turns else shape, shape)
    return [shape.rows() for shape in drawn.values()]


def _may_turn(kind: Kind, lattice: Lattice, mirror: bool) -> bool:
    own = {shape.cells for shape in kind.orientations}
    return own == {s.cells for o in kind.orientations for s in lattice.orientations(o, mirror)}


def rule_lines(ruleset: Ruleset) -> list[str]:
    land = ["No ship lies on land, which is the colour of sand."] if ruleset.land else []
    rules = (
        [*map(_worded, ruleset.rules), *_lets(ruleset), *_regions(ruleset)] if ruleset.rules else []
    )
    return [_spacing(ruleset), *_turning(ruleset), *land, *rules]


def _lets(ruleset: Ruleset) -> Iterator[str]:
    """Those that the conditions on the page name, and those that these name in turn."""
    texts, told = [_written(rule.term) for rule in ruleset.rules if not rule.text], set()
    while texts:
        for name in re.findall(r"\w+", texts.pop(0)):
            if name in ruleset.lets and name not in told:
                told.add(name)
                texts.append(_written(ruleset.lets[name].term))
                yield f"“{name}” stands for {texts[-1]}"


def _regions(ruleset: Ruleset) -> Iterator[str]:
    for name, place in ruleset.regions.items():
        if name not in ruleset.unused:
            short = ruleset.labels.describe(place)
            cells = short if ":" in short else " ".join(ruleset.labels.names(place))
            yield f"The region “{name}” is {cells or 'empty'}."


def _spacing(ruleset: Ruleset) -> str:
    adjacency = ruleset.adjacency
    if not adjacency.strictness:
        return "Ships may touch."
    if adjacency.gap > 1:
        return f"At least {adjacency.gap} cells lie between ships."
    if ruleset.topology.lattice.is_hex:
        return "Ships never touch."
    return (
        "Ships never touch, even at corners." if adjacency.gap else "Ships touch only at corners."
    )


def _turning(ruleset: Ruleset) -> Iterator[str]:
    lattice, kinds = ruleset.topology.lattice, [kind for kind in ruleset.kinds if kind.most]
    bound = [kind for kind in kinds if not _may_turn(kind, lattice, mirror=True)]
    for kind in bound:
        if _may_turn(kind, lattice, mirror=False):
            yield f"The {kind.noun} may be turned, but not mirrored."
        else:
            yield f"The {kind.noun} lies only as it is drawn."
    if len(bound) < len(kinds):
        shapes = (shape for kind in kinds if kind not in bound for shape in kind.orientations)
        are_lines = all(lattice.is_line(shape, lattice.directions) for shape in shapes)
        how = "turned" if are_lines else "turned and mirrored"
        yield f"{'Other ships' if bound else 'Ships'} may be {how}."


def _worded(rule: Rule) -> str:
    """Without a text of its own, only the rule's condition can tell a solver what it asks."""
    name = rule.name.replace("_", " ")
    return rule.text or f"The house rule “{name}” requires that this is true: {_written(rule.term)}"


def _written(term: Term) -> str:
    return " ".join(_COMMENTS.sub(r"\1", term.span.text).split())
