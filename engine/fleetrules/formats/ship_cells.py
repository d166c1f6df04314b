"""The cells that a ship of a list stands for, from `B2 B3 B4`, `B2:B4` or `B2 3 down`."""

from collections.abc import Callable
from itertools import product

from fleetrules.errors import InputError
from fleetrules.formats.board import ListedShip
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.shapes import Offset
from fleetrules.geometry.topology import Topology
from fleetrules.limits import SIDE


def meanings(
    ship: ListedShip, labels: Labels, largest: int, only_length: Callable[[], int]
) -> list[list[Offset]]:
    """The sets of cells that a listed ship may stand for, the likeliest first.

    `largest` is the number of cells of the fleet's largest ship. `only_length` is asked for the
    length of a ship that has just a start and a direction.
    """
    ends = [[_position(labels, end) for end in cell.split(":", 1)] for cell in ship.cells]
    if len(ends) > SIDE**2:
        raise InputError(f"a ship is past the limit of {SIDE**2:,} cells")
    topology = labels.topology
    if ship.direction and ship.direction not in topology.lattice.directions:
        raise InputError(
            "on hexagons no ship runs straight up or down; give its two ends, or all its cells"
        )
    # A cell that is named past a join is off the board, and not the one on its other side.
    may_wrap = all(topology.place([end]) for pair in ends for end in pair)
    if ship.direction and len(ends) == len(ends[0]) == 1:
        length = ship.length or only_length()
        run = topology.lattice.run(ends[0][0], ship.direction, length)
        if len(set(spots := topology.wrapped(run) if may_wrap else run)) < length:
            raise InputError(f"a ship of {length} cells is longer than the way round the board")
        return [spots]
    found = [[spot for pair in ends for spot in _line(topology, pair[0], pair[-1])]]
    if len(ends) == 1:
        # Two ends may also be joined the other way round, span a rectangle, or be all of it.
        first, last = ends[0][0], ends[0][-1]
        images = topology.images(last)[1:] if may_wrap else []
        lines = (topology.wrapped(_line(topology, first, image)) for image in images)
        found += [line for line in lines if len(set(line)) == len(line)]
        rows, columns = (range(min(p), max(p) + 1) for p in zip(first, last, strict=True))
        if len(rows) * len(columns) <= largest:
            found.append(list(product(rows, columns)))
        found.append(list({first, last}))
    kept_axis = int(ship.direction in ("up", "down"))
    if ship.direction and len({spot[kept_axis] for spot in found[0]}) > 1:
        raise InputError("this ship's direction is not that of its cells")
    return found


def _position(labels: Labels, name: str) -> Offset:
    if (position := labels.position(name)) is None:
        raise InputError(labels.refusal(name))
    return position


def _line(topology: Topology, first: Offset, last: Offset) -> list[Offset]:
    if max(abs(a - b) for a, b in zip(first, last, strict=True)) > 2 * SIDE:
        raise InputError(f"these ends are further apart than the largest board, {SIDE}×{SIDE}")
    return topology.lattice.between(first, last)
