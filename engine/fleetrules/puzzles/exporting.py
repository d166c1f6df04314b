"""Writes a puzzle as one line for another program: a puzz.link URL, or a Boats game ID.

Such a line holds a fleet but no other rules, so only a ruleset of plain Solitaire can be written.
"""

from collections.abc import Callable
from dataclasses import replace

from fleetrules.compile.compiled import Compiled
from fleetrules.errors import InputError
from fleetrules.formats import boats, puzzlink
from fleetrules.formats.given import WATER, Given, fleet_of, in_rows
from fleetrules.geometry.lattices import SQUARE
from fleetrules.geometry.shapes import Shape
from fleetrules.wording import choices

_CODES = {
    "puzzlink": ("a puzz.link URL", puzzlink.refuse, puzzlink.write),
    "boats": ("a Boats game ID", boats.refuse, boats.write),
}


def writer_for(form: str, compiled: Compiled) -> Callable[[Given], str] | None:
    """The function that writes a puzzle in this format, or None for `text`.

    Raises InputError if the line would mean another puzzle, since it cannot hold these rules.
    """
    if form == "text":
        return None
    if form not in _CODES:
        raise InputError(f"no format named `{form}`; {choices(form, ['text', *_CODES])}")
    (what, refuse, write), topology = _CODES[form], compiled.topology
    try:
        fleet = _fleet(compiled)
        refuse(fleet, topology.width, topology.height)
    except InputError as error:
        raise InputError(
            f"{what} cannot hold the rules of {compiled.ruleset.title}: {error}"
        ) from None

    def written(given: Given) -> str:
        cells = zip(topology.frame.cells, "".join(given.grid), strict=True)
        marks = [WATER if compiled.barred >> cell & 1 else mark for cell, mark in cells]
        return write(replace(given, grid=in_rows(marks, topology.width), fleet=fleet))

    return written


def _fleet(compiled: Compiled) -> tuple[Shape, ...]:
    """A shape for each ship. Raises InputError if the rules say more than that."""
    ruleset, ships = compiled.ruleset, []
    if not compiled.topology.is_flat_square:
        raise InputError("the board has hexagons or joined sides")
    if ruleset.adjacency.gap != 1:
        raise InputError(f"they have `{ruleset.adjacency}`, and not `touch: never`")
    if rules := ruleset.binding_rules:
        raise InputError(f"they have the house rule `{rules[0].name}`")
    for kind in (kind for kind in ruleset.kinds if kind.most):
        shapes = {Shape(shape.cells) for shape in kind.orientations}
        if kind.fewest != kind.most:
            raise InputError(f"the count of the {kind.noun} is not fixed")
        if shapes != {*SQUARE.orientations(min(shapes), mirror=True)}:
            raise InputError(f"the {kind.noun} is not one shape that may be turned and mirrored")
        ships += [min(shapes)] * kind.most
    return fleet_of(ships)
