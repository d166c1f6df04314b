"""States a ruleset's fleet and placement rules in English, for someone who has only a page.

Puzzle booklets and the handouts for validators print these lines.
"""

import re
from collections.abc import Iterator

from fleetrules.errors import InputError
from fleetrules.geometry.lattices import Lattice
from fleetrules.geometry.shapes import Shape
from fleetrules.model.ruleset import Kind, Rule, Ruleset
from fleetrules.model.terms import Term, kinds_read
from fleetrules.wording import listing

# A text in quotes is matched first, since a `#` in one starts no comment.
_COMMENTS = re.compile(r'("[^"\n]*")|#.*')
_DECOYS = "A decoy counts as a ship, but the rules below apply to it only where they say so."


def fleet_lines(ruleset: Ruleset) -> Iterator[tuple[str, list[list[str]]]]:
    """A caption and drawings for each kind.

    A caption mentions `with` numbers and decoys only if the ruleset has rules that could use them.
    """
    has_rules = bool(ruleset.binding_rules)
    for kind in (kind for kind in ruleset.kinds if kind.most):
        count = f"{kind.most}" if kind.fewest == kind.most else f"{kind.fewest}–{kind.most}"
        numbers = [f"{name} {value}" for name, value in kind.numbers.items() if has_rules]
        decoy = ["a decoy"] if kind.is_decoy and has_rules else []
        caption = ", ".join([f"{count} × {kind.title}", *decoy, *numbers])
        yield caption, drawings_of(kind, ruleset)


def drawings_of(kind: Kind, ruleset: Ruleset) -> list[list[str]]:
    """A drawing of each of the kind's shapes. Shapes that are turns of each other share one."""
    lattice, drawn = ruleset.topology.lattice, dict[Shape, Shape]()
    turns, mirrors = (_may_turn(kind, lattice, mirror) for mirror in (False, True))
    for shape in kind.orientations:
        drawn.setdefault(min(lattice.orientations(shape, mirrors)) if turns else shape, shape)
    return [shape.rows() for shape in drawn.values()]


def _may_turn(kind: Kind, lattice: Lattice, mirror: bool) -> bool:
    """Whether the kind may lie in every rotation, and if `mirror`, in every reflection too."""
    own = {shape.cells for shape in kind.orientations}
    return own == {s.cells for o in kind.orientations for s in lattice.orientations(o, mirror)}


def rule_lines(ruleset: Ruleset) -> list[str]:
    """The placement rules as sentences."""
    land = ["No ship lies on land, which is the colour of sand."] if ruleset.land else []
    lines = [_spacing(ruleset), *_turning(ruleset), *land]
    if rules := ruleset.binding_rules:
        if any(kind.is_decoy and kind.most for kind in ruleset.kinds):
            lines.append(_DECOYS)
        lines += [_worded(rule, ruleset) for rule in rules]
        lines += [*_lets(ruleset), *_regions(ruleset)]
    return lines


def _lets(ruleset: Ruleset) -> Iterator[str]:
    """A sentence for each let that the printed conditions use, directly or through other lets."""
    texts = [_written(rule.term, ruleset) for rule in ruleset.binding_rules if not rule.text]
    told = set()
    while texts:
        for name in re.findall(r"\w+", texts.pop(0)):
            if name in ruleset.lets and name not in told:
                told.add(name)
                texts.append(_written(ruleset.lets[name].term, ruleset))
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


def _worded(rule: Rule, ruleset: Ruleset) -> str:
    """The rule's own text, or else a sentence that quotes its condition."""
    name, condition = rule.name.replace("_", " "), _written(rule.term, ruleset)
    text = rule.text or f"The house rule “{name}” requires that this is true: {condition}"
    read = (ruleset.kinds[number] for number in sorted(kinds_read(rule.term, len(ruleset.kinds))))
    decoys = [f"the {kind.noun}" for kind in read if kind.is_decoy and kind.most]
    return f"{text} (This takes in {listing(decoys)}.)" if decoys else text


def _written(term: Term, ruleset: Ruleset) -> str:
    """The term's text on one line. Its places get the final labels, which its file may not use."""
    text = " ".join(_COMMENTS.sub(r"\1", term.span.text).split())
    labels = ruleset.file_labels.get(term.span.source, ruleset.labels)

    def relabelled(quoted: re.Match[str]) -> str:
        try:
            return f'"{ruleset.labels.describe(labels.place(quoted[1]))}"'
        except InputError:  # It is the row of a map.
            return quoted[0]

    return text if labels == ruleset.labels else re.sub(r'"([^"]*)"', relabelled, text)
