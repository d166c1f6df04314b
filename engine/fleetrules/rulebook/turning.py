"""Tells how ships may be turned, mirrored and slanted.

It is worked out from the ways in which a kind can lie, and not from how its file says so. A square
that is `fixed` is thus told as any other square is.
"""

from collections.abc import Collection, Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from fleetrules import limits
from fleetrules.english.phrases import capitalised, conjugated
from fleetrules.geometry.lattices import Lattice
from fleetrules.geometry.shapes import Shape
from fleetrules.model.ruleset import Kind, Ruleset
from fleetrules.rulebook.book import Item
from fleetrules.wording import listing


class Turning(Enum):
    """What a player may do with a kind's drawings."""

    # They are lines that look the same from both ends, and may lie along any of the board's lines.
    STRAIGHT = auto()
    # They may be turned, and mirroring would give nothing new.
    TURNED = auto()
    MIRRORED = auto()
    UNMIRRORED = auto()
    FIXED = auto()


# These allow all that the board does, and each covers those before it.
_FREE = (Turning.STRAIGHT, Turning.TURNED, Turning.MIRRORED)


class Ways(NamedTuple):
    """All the ways in which a kind can lie, as its fewest drawings and what may be done to them."""

    drawings: tuple[Shape, ...]
    turning: Turning
    # Whether each drawing that is a line may also lie diagonally.
    is_diagonal: bool


def ways_to_lie(kind: Kind, lattice: Lattice) -> Ways:
    return _ways(kind.orientations, lattice)


# Each part of a rulebook asks again, and turning a large shape is slow.
@lru_cache(maxsize=limits.SHIPS)
def _ways(orientations: tuple[Shape, ...], lattice: Lattice) -> Ways:
    diagonals = _diagonals(orientations, lattice)
    shapes = [shape for shape in orientations if shape not in diagonals]
    turned, mirrored = (_drawings(shapes, lattice, mirror) for mirror in (False, True))
    if turned is None:
        return Ways(tuple(shapes), Turning.FIXED, bool(diagonals))
    if mirrored is None:
        return Ways(turned, Turning.UNMIRRORED, bool(diagonals))
    turning = Turning.TURNED if turned == mirrored else Turning.MIRRORED
    if all(lattice.is_line(shape, lattice.sides) and not shape.vital for shape in mirrored):
        turning = Turning.STRAIGHT
    return Ways(mirrored, turning, bool(diagonals))


def _diagonals(shapes: Collection[Shape], lattice: Lattice) -> set[Shape]:
    """The diagonal forms of the lines among these shapes, if every line has both of them."""
    if lattice.is_hex:
        return set()
    lengths = {len(each.cells) for each in shapes if lattice.is_line(each, lattice.sides)} - {1}
    found = {lattice.line(n, way) for n in lengths for way in ("down_right", "down_left")}
    return found if found <= set(shapes) else set()


def _drawings(shapes: list[Shape], lattice: Lattice, mirror: bool) -> tuple[Shape, ...] | None:
    """The fewest shapes whose turns are just these, or None if some turn is not among them."""
    drawings, covered = [], set[Shape]()
    for shape in shapes:
        if shape not in covered:
            drawings.append(shape)
            covered.update(lattice.orientations(shape, mirror))
    return tuple(drawings) if covered == set(shapes) else None


def items(ruleset: Ruleset) -> Iterator[Item]:
    """How the ships may be turned, unless they all have one cell."""
    lattice = ruleset.topology.lattice
    kinds = [k for k in ruleset.kinds if k.most and any(len(s.cells) > 1 for s in k.orientations)]
    groups: dict[tuple[Turning, bool], list[Kind]] = {}
    for kind in kinds:
        ways = ways_to_lie(kind, lattice)
        groups.setdefault((ways.turning, ways.is_diagonal), []).append(kind)
    free = [turning for turning in _FREE if groups.pop((turning, False), None)]
    sentences = []
    for (turning, is_diagonal), its in groups.items():
        is_all = len(its) == len(kinds)
        who = "ships" if is_all else f"the {listing([kind.noun for kind in its])}"
        sentences.append(_sentence(who, is_all or len(its) > 1, turning, is_diagonal, lattice))
    if free:
        sentences.append(
            _sentence("other ships" if groups else "ships", True, free[-1], False, lattice)
        )
    if sentences:
        yield Item("turning", " ".join(sentences), is_explanation=True)


def _sentence(
    who: str, is_plural: bool, turning: Turning, is_diagonal: bool, lattice: Lattice
) -> str:
    lie = conjugated("lie", is_plural)
    if turning is Turning.STRAIGHT:
        if lattice.is_hex:
            return f"{capitalised(who)} {lie} along a row or along either slant."
        ways = "across, down or diagonally" if is_diagonal else "across or down"
        return f"{capitalised(who)} {lie} {ways}."
    facing = "any of the six ways" if lattice.is_hex else "up, down, left or right"
    how = {
        Turning.TURNED: f"may be turned to face {facing}",
        Turning.MIRRORED: f"may be turned to face {facing}, and may be mirrored",
        Turning.UNMIRRORED: f"may be turned to face {facing}, but not mirrored",
        Turning.FIXED: f"{lie} only as drawn",
    }[turning]
    diagonally = ", except that a straight one may also lie diagonally" if is_diagonal else ""
    return f"{capitalised(who)} {how}{diagonally}."
