"""`Geometry`, the public view of a board, which users get as `rules.geometry`."""

from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any

from fleetrules.geometry.labels import Labels


class Geometry:
    """A board's cells and labels: all that it takes to draw the board and to name its cells.

    Get it from `Rules.geometry`. Rows run from the top, and columns from the left.
    """

    def __init__(self, labels: Labels) -> None:
        self._labels = labels

    @property
    def columns(self) -> list[str]:
        """The labels of the columns."""
        return list(self._labels.columns)

    @property
    def rows(self) -> list[str]:
        """The labels of the rows."""
        return list(self._labels.rows_from_top)

    @property
    def cells(self) -> list[list[str]]:
        """Rows with a name for every position of the rectangle, the holes included."""
        return [list(self._labels.names(row)) for row in self._labels.topology.frame.rows]

    @property
    def holes(self) -> list[str]:
        """The names of the positions that the outline leaves out."""
        return list(self._labels.names(self._labels.topology.holes))

    @property
    def cell_shape(self) -> str:
        """`"square"`, or `"hex"`, where the 2nd, 4th, … rows lie half a cell to the right."""
        return self._labels.topology.lattice.name

    @property
    def wrap(self) -> str:
        """Which sides are joined: `"none"`, `"across"`, `"down"` or `"both"`."""
        return self._labels.topology.wrap

    def find(self, text: str) -> str | None:
        """Find the name in `cells` that a person means by `a5`, `A-5` or `A 5`, or return None."""
        cell = self._labels.find(text)
        return None if cell is None else self._labels.name[cell]

    def sides(self, cell: str) -> tuple[str, ...]:
        """List the cells that share a side with this one."""
        return self._labels.names(self._labels.topology.sides(1 << self._labels.cell(cell)))

    @cached_property
    def colours(self) -> Mapping[str, int]:
        """A colour for each cell, numbered from 0: two as on a chessboard, or three on hexagons."""
        names, topology = self._labels.name, self._labels.topology
        return MappingProxyType({names[cell]: topology.colour(cell) for cell in topology.cells})

    def __reduce__(self) -> tuple[Any, ...]:
        return Geometry, (self._labels,)

    def __repr__(self) -> str:
        return f"<Geometry {len(self.columns)}×{len(self.rows)} {self.cell_shape}>"
