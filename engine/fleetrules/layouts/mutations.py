"""Mutations: small changes that make a valid layout break a built-in rule in one particular way.

A ship is bent, say, or moved against another. near_misses.py makes near misses of the results.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.geometry.masks import bits, union
from fleetrules.geometry.shapes import Offset, Shape
from fleetrules.geometry.stamps import Stamp, stamps_of

T = TypeVar("T")


class Piece(NamedTuple):
    """Cells that are meant as a ship of a kind, whether or not they have its shape."""

    kind: int
    cells: int


Pieces = Sequence[Piece]
# Takes the pieces and a place that the fault should lie in. None: it cannot be done here.
Mutation = Callable[[Pieces, int], Pieces | None]

_CORNERS = {
    "top left": "up_left",
    "top right": "up_right",
    "bottom left": "down_left",
    "bottom right": "down_right",
}


def pieces_of(ships: Sequence[Placement]) -> Pieces:
    return [Piece(ship.kind, ship.cells) for ship in ships]


class Chance(Protocol):
    """The methods of `random.Random` through which a mutation makes all of its choices."""

    def choice(self, seq: Sequence[T], /) -> T: ...
    def sample(self, population: Sequence[T], k: int, /) -> list[T]: ...
    def shuffle(self, x: list[Any], /) -> None: ...


class Mutator:
    """The mutations of one ruleset. Their results are only candidates, which `check` must judge."""

    def __init__(self, compiled: Compiled, rng: Chance) -> None:
        self._compiled, self._topology, self._rng = compiled, compiled.topology, rng
        self._lattice = compiled.topology.lattice

    def sorts(self, rule: str) -> dict[str, Mutation]:
        """The mutations that break a built-in rule, each under the words for its fault."""
        adjacency = self._compiled.ruleset.adjacency
        if rule == "fleet":
            return {
                "a ship is bent": self._bent,
                "a ship is too long": self._too_long,
                "a ship is missing": self._missing,
                "there is an extra ship": self._extra,
                "a different fleet has the same number of cells": self._exchanged,
            }
        if rule == "board":
            barred = {
                "a ship lies on land": self._compiled.ruleset.land,
                "a ship lies outside the outline": self._topology.holes,
            }
            return {
                fault: partial(self._aground, cells) for fault, cells in barred.items() if cells
            }
        if not self._compiled.keeps_apart:
            return {}
        contacts = ["by a side", "end to end"]
        if adjacency.gap and not self._lattice.is_hex:
            contacts += [f"at the {corner} corner of the larger" for corner in _CORNERS]
        found = {f"two ships touch {how}": partial(self._near, how) for how in contacts}
        if adjacency.gap > 1:
            found["two ships are too near"] = partial(self._near, "")
        return dict(found)

    def _without(self, pieces: Pieces, count: int = 1) -> tuple[list[Piece], list[Piece]]:
        """So many pieces taken at random, and the rest."""
        shuffled = self._rng.sample(pieces, len(pieces))
        return shuffled[:count], shuffled[count:]

    def _room(self, pieces: Pieces, also: int = 0) -> int:
        """The cells of open water, and of `also`, that are clear of the pieces."""
        taken = self._compiled.spread(union(piece.cells for piece in pieces))
        return (self._compiled.open_water | also) & ~taken

    def _spots(self, stamps: Sequence[Stamp], room: int, toward: int) -> Iterator[int]:
        """The places of these shapes that lie in `room` and meet `toward`, in random order."""
        spots = [
            (stamp.cells, anchor)
            for stamp in stamps
            for anchor in bits(stamp.fits(room) & union(toward >> at for at in stamp.offsets))
        ]
        self._rng.shuffle(spots)
        return (cells << anchor for cells, anchor in spots)

    def _placed(
        self, pieces: Pieces | None, kind: int, shapes: Sequence[Shape], toward: int, room: int = 0
    ) -> Pieces | None:
        """The pieces and one more, which keeps clear of them; None if there is no room for it."""
        if pieces is None:
            return None
        stamps = stamps_of(shapes, self._topology)
        cells = next(self._spots(stamps, room or self._room(pieces), toward), None)
        return [*pieces, Piece(kind, cells)] if cells else None

    def _turns(self, cells: Sequence[Offset]) -> list[Shape]:
        """The shape of these cells in each of its orientations."""
        return self._lattice.orientations(self._lattice.shape(cells), True) if cells else []

    def _resized(self, piece: Piece, change: int) -> list[Shape]:
        """Its shape with a cell fewer at its end, or with one more that carries it on."""
        shapes = self._compiled.kinds[piece.kind].orientations
        size, lattice = piece.cells.bit_count(), self._lattice
        cells = self._rng.choice([shape.cells for shape in shapes if len(shape.cells) == size])
        if change < 0:
            return self._turns(cells[:-1])
        runs = (lattice.run(cells[-2], way, 3) for way in lattice.directions if size > 1)
        beside = lattice.run(cells[-1], "right", 2)
        return self._turns([*cells, next((r for r in runs if r[1] == cells[-1]), beside)[-1]])

    def _missing(self, pieces: Pieces, toward: int) -> Pieces | None:
        return self._without(pieces)[1] if pieces else None

    def _extra(self, pieces: Pieces, toward: int) -> Pieces | None:
        kind = self._rng.choice(range(len(self._compiled.kinds)))
        return self._placed(pieces, kind, self._compiled.kinds[kind].orientations, toward)

    def _too_long(self, pieces: Pieces, toward: int) -> Pieces | None:
        gone, rest = self._without(pieces)
        return self._placed(rest, gone[0].kind, self._resized(gone[0], 1), toward) if gone else None

    def _bent(self, pieces: Pieces, toward: int) -> Pieces | None:
        long = [piece for piece in pieces if piece.cells.bit_count() > 2]
        if not long:
            return None
        (piece,) = self._rng.sample(long, 1)
        size = piece.cells.bit_count()
        arm = self._rng.choice(range(2, size))
        down = "down_left" if self._lattice.is_hex else "down"
        across = self._lattice.run((0, 0), "right", arm)
        elbow = across + self._lattice.run((0, 0), down, size - arm + 1)[1:]
        rest = [other for other in pieces if other is not piece]
        return self._placed(rest, piece.kind, self._turns(elbow), toward)

    def _exchanged(self, pieces: Pieces, toward: int) -> Pieces | None:
        """One ship hands a cell to another, or to a new ship."""
        gone, rest = self._without(pieces, self._rng.choice((1, 2, 2, 2)))
        if not gone:
            return None
        longer = self._resized(gone[1], 1) if len(gone) > 1 else [self._lattice.line(1)]
        grown = self._placed(rest, gone[-1].kind, longer, toward)
        shorter = self._resized(gone[0], -1)
        return (
            self._placed(grown, gone[0].kind, shorter, self._compiled.open_water)
            if shorter
            else grown
        )

    def _aground(self, barred: int, pieces: Pieces, toward: int) -> Pieces | None:
        """Move one ship so that it has a cell on land or outside the outline."""
        gone, rest = self._without(pieces)
        room = self._room(rest, also=barred)
        if not gone or not room:
            return None
        shapes = self._compiled.kinds[gone[0].kind].orientations
        return self._placed(rest, gone[0].kind, shapes, barred, room)

    def _near(self, how: str, pieces: Pieces, toward: int) -> Pieces | None:
        """Move one ship against another, and clear of the rest."""
        gone, rest = self._without(pieces)
        spread, stamps = self._compiled.spread, self._compiled.stamps
        for other in (piece for piece in rest if piece.cells & toward):
            room = self._room([piece for piece in rest if piece is not other]) & ~other.cells
            for cells in self._spots(stamps[gone[0].kind], room, spread(other.cells)):
                if self._contact(other.cells, cells) == how:
                    return [*rest, Piece(gone[0].kind, cells)]
        return None

    def _contact(self, first: int, second: int) -> str:
        """How two ships touch, in the words of `sorts`; "" if they do not."""
        topology = self._topology
        if topology.sides(first) & second:
            is_line = topology.is_line(first | second, self._lattice.sides)
            return "end to end" if is_line else "by a side"
        larger, smaller = sorted((first, second), key=int.bit_count, reverse=True)
        for corner, direction in _CORNERS.items():
            if topology.step(larger, direction) & smaller:
                return f"at the {corner} corner of the larger"
        return ""
