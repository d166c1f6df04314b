"""The part of grounding that deals with places, which it holds as a literal for each cell.

What is next to what comes from the topology alone, so this serves every sort of board.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from fleetrules.compile.circuit import FALSE, TRUE, Circuit
from fleetrules.compile.linears import Allowance
from fleetrules.geometry.masks import bits, lowest, mask_of, union
from fleetrules.geometry.topology import Topology

# With more cells in doubt than this, to list them takes longer than to try the whole board.
_FEW_CELLS = 50


class Cells(NamedTuple):
    """A place: the cells surely in it, and for others the literal that puts them there."""

    sure: int
    maybe: dict[int, int]

    @classmethod
    def of(cls, literals: Mapping[int, int]) -> "Cells":
        sure = mask_of(cell for cell, literal in literals.items() if literal == TRUE)
        return cls(sure, {c: literal for c, literal in literals.items() if abs(literal) != TRUE})

    def at(self, cell: int) -> int:
        return TRUE if self.sure >> cell & 1 else self.maybe.get(cell, FALSE)


NOWHERE = Cells(0, {})


class Places:
    """The language's functions on places, for places that vary from layout to layout."""

    def __init__(self, circuit: Circuit, topology: Topology, allowance: Allowance) -> None:
        self._circuit, self._topology, self._spend = circuit, topology, allowance.spend
        self._tracks: dict[str, list[tuple[int, list[int]]]] = {}

    def _cells(self, within: int, literal_at: Callable[[int], int]) -> Cells:
        self._spend(2 * within.bit_count())
        return Cells.of({cell: literal_at(cell) for cell in bits(within)})

    def _extent(self, place: Cells) -> int:
        """Cells among which the place lies."""
        if len(place.maybe) > _FEW_CELLS:
            return self._topology.frame.full
        return place.sure | mask_of(place.maybe)

    # Conditions.

    def nonempty(self, place: Cells) -> int:
        return TRUE if place.sure else self._circuit.any_of(place.maybe.values())

    def overlaps(self, first: Cells, second: Cells) -> int:
        return self.nonempty(self.combine("&", first, second))

    def inside(self, first: Cells, second: Cells) -> int:
        return -self.nonempty(self.combine("-", first, second))

    def equal(self, first: Cells, second: Cells) -> int:
        differences = self.combine("-", first, second), self.combine("-", second, first)
        return -self._circuit.any_of(map(self.nonempty, differences))

    def _meets(self, place: Cells, lines: Iterable[int]) -> int:
        return self.overlaps(place, Cells(union(lines), {}))

    def apart(self, first: Cells, second: Cells, steps: int) -> int:
        """Whether their distance is at least so many steps."""
        frame = self._topology.frame
        if not 1 <= steps <= frame.width + frame.height:
            return TRUE if steps < 1 else FALSE
        grown, other = sorted((first, second), key=lambda place: len(place.maybe))
        for _ in range(min(steps - 1, frame.diameter)):
            grown = self._spread(grown, frame.grow)
        return -self.overlaps(grown, other)

    def starts_from(self, place: Cells, lines: Sequence[int], number: int) -> int:
        """Whether the first line that it lies in is that one or a later one. Lines count from 1."""
        return self._circuit.both(self.nonempty(place), -self._meets(place, lines[: number - 1]))

    def gets_to(self, place: Cells, lines: Sequence[int], number: int) -> int:
        """Whether the last line that it lies in is that one or a later one."""
        return self._meets(place, lines[number - 1 :])

    @cached_property
    def _blocks(self) -> list[tuple[int, tuple[int, ...]]]:
        return [(mask_of(block), block) for block in self._topology.blocks]

    def crosses(self, first: Cells, second: Cells) -> int:
        def on_just(place: Cells, diagonal: Iterable[int], other: Iterable[int]) -> list[int]:
            return [*map(place.at, diagonal), *(-place.at(cell) for cell in other)]

        ours, theirs, ways = self._extent(first), self._extent(second), []
        self._spend(len(self._blocks) // 4)
        for cells, (top_left, top_right, low_left, low_right) in self._blocks:
            if cells & ours and cells & theirs:
                self._spend(20)
                falling, rising = (top_left, low_right), (top_right, low_left)
                for a, b in ((falling, rising), (rising, falling)):
                    ways.append(self._circuit.all_of(on_just(first, a, b) + on_just(second, b, a)))
        return self._circuit.any_of(ways)

    # Places.

    def combine(self, operator: str, left: Cells, right: Cells) -> Cells:
        both, first, second = self._circuit.both, self._extent(left), self._extent(right)
        if operator == "&":
            return self._cells(first & second, lambda c: both(left.at(c), right.at(c)))
        if operator == "-":
            return self._cells(first, lambda c: both(left.at(c), -right.at(c)))
        return self._cells(first | second, lambda c: -both(-left.at(c), -right.at(c)))

    def union(self, guarded: Iterable[tuple[int, Cells]]) -> Cells:
        """The cells of those places whose guards hold."""
        ways: dict[int, list[int]] = defaultdict(list)
        for guard, place in guarded:
            self._spend(place.sure.bit_count() + 2 * len(place.maybe))
            for cell in bits(place.sure):
                ways[cell].append(guard)
            for cell, literal in place.maybe.items():
                ways[cell].append(self._circuit.both(guard, literal))
        return self._cells(mask_of(ways), lambda cell: self._circuit.any_of(ways[cell]))

    def _spread(self, place: Cells, near: Callable[[int], int]) -> Cells:
        """The cells near the place, as `near` gives them for a fixed one. It must be symmetric."""
        if not place.maybe:
            return Cells(near(place.sure), {})
        within = near(self._extent(place))
        self._spend(10 * within.bit_count())
        return self._cells(
            within, lambda c: self._circuit.any_of(map(place.at, bits(near(1 << c))))
        )

    def around(self, place: Cells) -> Cells:
        return self.combine("-", self._spread(place, self._topology.grow), place)

    def sides(self, place: Cells) -> Cells:
        board = self._topology
        grown = self._spread(place, lambda cells: cells & board.full | board.sides(cells))
        return self.combine("-", grown, place)

    def lines_of(self, place: Cells, lines: Sequence[int]) -> Cells:
        """All of the rows, or columns, that it lies in."""
        return self.union((self._meets(place, [line]), Cells(line, {})) for line in lines)

    def first(self, place: Cells) -> Cells:
        literals, earlier = {}, FALSE
        cells = bits(self._extent(place))
        self._spend(4 * len(cells))
        for cell in cells:
            literals[cell] = self._circuit.both(place.at(cell), -earlier)
            earlier = self._circuit.any_of((earlier, place.at(cell)))
        return Cells.of(literals)

    def ray(self, place: Cells, direction: str, stop: Cells = NOWHERE) -> Cells:
        """The cells in a straight line from the place, up to and including the first stop."""
        if direction not in self._tracks:
            self._tracks[direction] = list(self._lay_tracks(direction))
        reached, starts = {}, self._extent(place)
        for cells, track in self._tracks[direction]:
            if cells & starts:
                self._spend(4 * len(track))
                coming = FALSE
                for cell in track:
                    reached[cell] = self._circuit.any_of((place.at(cell), coming))
                    coming = self._circuit.both(reached[cell], -stop.at(cell))
        return Cells.of(reached)

    def _lay_tracks(self, direction: str) -> Iterator[tuple[int, list[int]]]:
        """The board's straight lines, each as a place and as its cells in order.

        A line that comes back round has no first cell. It is run twice, so that in the second
        lap each cell has had all of the others before it.
        """
        board = self._topology
        left, firsts = board.full, board.full & ~board.step(board.full, direction)
        while left:
            start = lowest(firsts & left or left)
            track, front = [], 1 << start
            while front & left:
                track.append(lowest(front))
                left ^= front
                front = board.step(front, direction)
            yield mask_of(track), track * (2 if front == 1 << start else 1)
