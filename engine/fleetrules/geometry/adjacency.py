"""The rule on how near two ships may lie, in two forms.

`Adjacency` gives the cells that one ship forbids to others. `Windows` states the same rule as
constraints of the form "at most one", which suit the solver.

A *window* is a set of cells of which any two are too near each other, so that at most one ship can
have a cell in it. The windows are chosen so that any two cells that are too near share one.
"""

from dataclasses import dataclass

from fleetrules.geometry.masks import bits
from fleetrules.geometry.shapes import Offset
from fleetrules.geometry.topology import Topology

# The values of `touch`, from the least strict.
TOUCHES = ("anywhere", "corners", "never")


@dataclass(frozen=True)
class Adjacency:
    """How near two ships may lie: the value of a ruleset's `touch` or `gap`.

    At least `gap` cells lie between ships. With a gap of 0 their corners may meet, and `sides`
    tells whether their sides may too.
    """

    gap: int = 0
    sides: bool = True

    @property
    def strictness(self) -> int:
        """0 if ships may touch anywhere, 1 if only at corners, and otherwise the gap plus 1."""
        return self.gap + 1 if self.gap else int(not self.sides)

    @property
    def touch(self) -> str:
        return "never" if self.gap else TOUCHES[self.strictness]

    def __str__(self) -> str:
        return f"touch: {self.touch}" if self.gap < 2 else f"gap: {self.gap}"

    def reach(self, place: int, frame: Topology) -> int:
        """The place, and the cells in which no other ship may then lie."""
        if self.gap:
            return frame.grow(place, self.gap)
        return place if self.sides else place | frame.sides(place)


class Windows:
    """The windows of one adjacency rule on one board.

    Windows come in one or two sorts, such as upright and flat dominoes. A window is identified by
    its sort and by one of its cells, so a set of windows of one sort is a place.
    """

    def __init__(self, adjacency: Adjacency, topology: Topology) -> None:
        self._frame = frame = topology.frame
        self._gap = min(adjacency.gap, frame.diameter)
        square, dominoes = [(self._gap + 1, self._gap + 1)], [(1, 2), (2, 1)]
        sizes = square if adjacency.gap or adjacency.sides else dominoes
        self._rectangles = [(min(h, frame.height), min(w, frame.width)) for h, w in sizes]
        # A rectangle that overhangs an edge lies within one that does not.
        self._corners = [
            frame.rectangle(
                0,
                0,
                frame.height - (1 if frame.wraps_down else height),
                frame.width - (1 if frame.wraps_across else width),
            )
            for height, width in self._rectangles
        ]

    def meeting(self, place: int) -> list[int]:
        """For each sort of window, the windows that hold a cell of the place."""
        if self._frame.lattice.is_hex:
            return self._hexagons(place)
        step, found = self._frame.step, []
        for (height, width), corners in zip(self._rectangles, self._corners, strict=True):
            near = place
            for direction in ["left"] * (width - 1) + ["up"] * (height - 1):
                near |= step(near, direction)
            found.append(near & corners)
        return found

    def claimed(self, place: int) -> list[set[Offset]]:
        """The same as `meeting`, as positions, and on squares with windows that overhang an edge.

        A ship then meets the same number of windows wherever it lies, so that number measures the
        room that it takes.
        """
        frame = self._frame
        if frame.lattice.is_hex:
            return [set(map(frame.position, bits(found))) for found in self._hexagons(place)]
        cells = [frame.position(cell) for cell in bits(place)]
        return [
            set(
                frame.wrapped(
                    (r - up, c - left)
                    for r, c in cells
                    for up in range(height)
                    for left in range(width)
                )
            )
            for height, width in self._rectangles
        ]

    def _hexagons(self, place: int) -> list[int]:
        """`meeting` on hexagons.

        A window there is one cell, or for an odd gap a triangle of three, grown by half of the gap.
        """
        step, near = self._frame.step, self._frame.grow(place, self._gap // 2)
        if self._gap % 2 == 0:
            return [near]
        return [near | step(near, "up_left") | step(near, way) for way in ("left", "up_right")]
