"""Turns a puzzle, or any partly known board, into conditions on layouts.

Hints rule out placements and require cells, and each total becomes a tally. A puzzle that brings
its own fleet also gets a ruleset of its own here.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import starmap

from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import Condition, PerShip, Tally
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.formats.given import SHIP, UNKNOWN, WATER, Given
from fleetrules.formats.marks import PARTS
from fleetrules.geometry.masks import bits, mask_of
from fleetrules.geometry.shapes import Shape
from fleetrules.geometry.topology import Topology
from fleetrules.language.overrides import Override, Overrides
from fleetrules.language.resolve import Recipe, resolve
from fleetrules.spans import Source
from fleetrules.wording import plural

# The way in which a ship runs on from each sort of end.
_ENDS = {"<": "right", ">": "left", "^": "down", "v": "up"}
# Puzzles ask for the same totals again and again. A 10×10 board has 220, so this keeps them all.
_KEPT_TALLIES = 1_000
# The rules of a puzzle that brings its own fleet. Settings give them their board and their ships.
_SOLITAIRE = Source("<ruleset>", "ruleset solitaire adjacency { touch: never }")
# The puzzles of one file share a few boards and fleets, which are then compiled only once.
_KEPT_RULESETS = 16


def ruleset_for(given: Given, compiled: Compiled) -> Compiled:
    """The rules that a puzzle is set under: its own fleet if it has one."""
    width, height = len(given.grid[0]), len(given.grid)
    if given.fleet:
        return _solitaire(width, height, given.fleet)
    topology = compiled.topology
    if (width, height) != (topology.width, topology.height):
        raise given.error(
            f"the grid is {width}×{height}, but the board of {compiled.ruleset.name} is "
            f"{topology.width}×{topology.height}"
        )
    if topology.lattice.is_hex and (marks := {*_ENDS, "="} & set("".join(given.grid))):
        raise given.error(
            f"`{min(marks)}` has no meaning on hexagons; write `#` for any part of a ship, and "
            "`o` for a ship of one cell"
        )
    return compiled


@lru_cache(maxsize=_KEPT_RULESETS)
def _solitaire(width: int, height: int, fleet: tuple[Shape, ...]) -> Compiled:
    """The usual rules of Solitaire, for this board and this fleet."""
    ships = [shape.width if shape.height == 1 else shape for shape in fleet]
    values = {"width": width, "height": height, "fleet": ships}
    settings = Overrides(keys=tuple(starmap(Override.given, values.items())))
    ruleset = resolve(Recipe.standalone(_SOLITAIRE)._replace(overrides=settings))
    # They are the puzzle's own rules, and so no variation of another ruleset.
    return Compiled(ruleset.model_copy(update={"layout_settings": ()}))


def _joined(ship: Placement, cell: int, topology: Topology) -> list[str]:
    """For each direction in which the ship runs on from this cell, the mark of such an end."""
    rest = ship.cells ^ 1 << cell
    return [mark for mark, way in _ENDS.items() if topology.step(1 << cell, way) & rest]


def turn_at(ship: Placement, cell: int, topology: Topology) -> frozenset[str]:
    """The two ways in which the ship runs on from a corner; none for any other cell."""
    joined = "".join(_joined(ship, cell, topology))
    is_corner = len(joined) == 2 and joined not in ("<>", "^v")
    return frozenset(map(_ENDS.__getitem__, joined if is_corner else ""))


def part_at(ship: Placement, cell: int, topology: Topology) -> str:
    """The Solitaire mark of a ship's cell, told by which of its sides join the ship."""
    if ship.size == 1:
        return "o"
    if topology.lattice.is_hex:
        return SHIP
    joined = _joined(ship, cell, topology)
    return joined[0] if len(joined) == 1 else "=" if joined else SHIP


def has_parts(ship: Placement, parts: Mapping[int, str], topology: Topology) -> bool:
    """Whether the ship agrees with the Solitaire marks of these cells."""
    return all(
        part_at(ship, cell, topology) == parts[cell] for cell in ship.positions if cell in parts
    )


def contradiction(given: Given, compiled: Compiled) -> str | None:
    """Why the totals cannot all be met, where adding them up shows it."""
    topology, (fewest, most) = compiled.topology, compiled.cell_range
    fleet = f"{most}" if fewest == most else f"{fewest} to {most}"
    sums = []
    for word, totals, room in (
        ("row", given.rows, topology.width),
        ("column", given.columns, topology.height),
    ):
        known = [total for total in totals if total is not None]
        if (largest := max(known, default=0)) > room:
            return f"a {word} of {plural(room, 'cell')} cannot hold a total of {largest}"
        if len(known) == len(totals):
            sums.append(sum(known))
        if len(sums) == 2 and sums[0] != sums[1]:
            return f"the row totals add up to {sums[0]}, but the column totals to {sums[1]}"
        if sum(known) > most or sum(known) + room * (len(totals) - len(known)) < fewest:
            return f"the {word} totals add up to {sum(known)}, but the fleet has {fleet} cells"
    return None


def cells_between(problem: Problem, place: int, low: int, high: int) -> Tally:
    """The condition that from `low` to `high` of the place's cells are ship cells."""
    circuit, known = problem.circuit, problem.totals
    if (found := known.get((place, low, high))) is None:
        linear = Counter(map(problem.grounder.cover().at, bits(place)))
        literal = circuit.both(circuit.at_least(linear, low), -circuit.at_least(linear, high + 1))
        found = Tally(circuit.split(linear.items()).weights, low, high, literal)
        if len(known) < _KEPT_TALLIES:
            known[place, low, high] = found
    return found


def exclusive_cells(compiled: Compiled) -> list[tuple[int, int]]:
    """The pairs of neighbours that are never both ship cells, such as those on a diagonal.

    No ship has both, and two ships on them would be too near each other.
    """
    together: dict[int, int] = defaultdict(int)
    for ship in compiled.placements:
        for cell in ship.positions:
            together[cell] |= ship.cells
    return [
        (cell, other)
        for cell, cells in together.items()
        for other in bits(compiled.topology.grow(1 << cell) & compiled.spread(1 << cell) & ~cells)
        if other > cell
    ]


class Hints:
    """What a grid says of single cells. `marks` has those that say more than ship or water."""

    def __init__(self, given: Given, compiled: Compiled) -> None:
        self._topology = topology = compiled.topology
        cells = dict(zip(topology.frame.cells, "".join(given.grid), strict=True))
        self.water = mask_of(cell for cell, mark in cells.items() if mark == WATER)
        self.ships = mask_of(cell for cell, mark in cells.items() if mark not in UNKNOWN + WATER)
        self.marks = {c: mark for c, mark in cells.items() if mark not in UNKNOWN + WATER + SHIP}
        self._kind_of = compiled.marks.kind_of
        self._turns = {topology.cell(*at): ways for at, ways in given.turns.items()}

    def suit(self, ship: Placement, cell: int) -> bool:
        """Whether a ship on this marked cell agrees with the mark."""
        mark, topology = self.marks[cell], self._topology
        if mark not in PARTS:
            return self._kind_of[mark] == ship.kind
        if cell in self._turns and self._turns[cell] != turn_at(ship, cell, topology):
            return False
        return part_at(ship, cell, topology) == mark


def narrowed(problem: Problem, given: Given) -> Problem:
    """The problem of the layouts that also agree with the hints and the totals."""
    topology, hints = problem.compiled.topology, Hints(given, problem.compiled)
    water, marked = hints.water, mask_of(hints.marks)
    banned = frozenset(
        index
        for index, ship in enumerate(problem.ships)
        if ship.cells & water
        or (ship.cells & marked and not all(hints.suit(ship, c) for c in bits(ship.cells & marked)))
    )
    conditions: list[Condition] = [PerShip(banned)]
    for line, total in zip(
        (*topology.rows, *topology.columns), (*given.rows, *given.columns), strict=True
    ):
        if total is not None:
            conditions.append(cells_between(problem, line, total, total))
    return replace(problem.adding(conditions), required=hints.ships, is_given=True)
