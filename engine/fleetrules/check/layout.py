"""A layout as users see it: its ships and its grid, as text, JSON or a picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import core_schema

from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.model.ruleset import Kind
from fleetrules.pictures import sheets


@dataclass(frozen=True, slots=True)
class PlacedShip:
    """One ship of a layout. It can go in a list of ships as it is.

    Attributes:
        kind: The name of its kind, such as `"cruiser"`.
        cells: The names of its cells.
        vital: The names of its vital cells, if its shape has any.
    """

    kind: str
    cells: tuple[str, ...]
    vital: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Give the fields as JSON, with `vital` only if there are such cells."""
        found = {"kind": self.kind, "cells": list(self.cells)}
        return found | {"vital": list(self.vital)} if self.vital else found


class Layout:
    """A whole fleet on the board. `str()` gives its grid, which `Rules.check` reads back."""

    __slots__ = ("_compiled", "_found", "_verify")
    _lettered = False

    def __init__(
        self,
        compiled: Compiled,
        found: Any,
        verify: Callable[[Any], Sequence[Placement]] | None = None,
    ) -> None:
        # `verify` turns what a search found into checked ships, when they are first looked at.
        self._compiled = compiled
        self._found = found
        self._verify = verify

    @property
    def _ships(self) -> Sequence[Placement]:
        if verify := self._verify:
            self._found, self._verify = verify(self._found), None
        ships: Sequence[Placement] = self._found
        return ships

    @property
    def grid(self) -> list[str]:
        """The rows, with `.` for water, and for each ship its kind's mark or one of its own."""
        topology, marks = self._compiled.topology, self._compiled.marks
        printed = marks.for_ships if self._lettered else marks.of_fleet(s.kind for s in self._ships)
        flat = ["."] * (topology.stride * topology.height)
        for ship, mark in zip(self._ships, printed, strict=False):
            for cell in ship.positions:
                flat[cell] = mark
        flat[topology.width :: topology.stride] = "\n" * topology.height
        return "".join(flat).split()

    @property
    def ships(self) -> list[PlacedShip]:
        """The ships, in the order of the fleet's kinds."""
        kinds, labels = self._compiled.kinds, self._compiled.labels
        name = labels.name.__getitem__
        return [
            PlacedShip(kinds[s.kind].name, tuple(map(name, s.positions)), labels.names(s.vital))
            for s in self._ships
        ]

    def to_json(self) -> dict[str, Any]:
        """Give the `grid` and the `ships` as JSON."""
        return {"grid": self.grid, "ships": [ship.to_json() for ship in self.ships]}

    def to_svg(self) -> str:
        """Draw the layout as an SVG picture."""
        ruleset = self._compiled.ruleset
        return "\n".join(
            sheets.boards(ruleset.labels, ruleset.land, [drawing_of(self)], 1, ruleset.name)
        )

    def __str__(self) -> str:
        return self._compiled.topology.lattice.text(self.grid)

    def __repr__(self) -> str:
        return f"Layout({self.grid})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and (self.ships, self.grid) == (other.ships, other.grid)

    def __hash__(self) -> int:
        return hash(tuple(self.ships))

    def __reduce__(self) -> tuple[Any, ...]:
        spots = [
            (s.kind, self._compiled.stamps[s.kind].index(s.stamp), s.anchor) for s in self._ships
        ]
        return _restore, (self._compiled, spots, type(self))

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, handler: GetCoreSchemaHandler) -> Any:
        as_json = core_schema.plain_serializer_function_ser_schema(cls.to_json)
        return core_schema.is_instance_schema(cls, serialization=as_json)

    @classmethod
    def __get_pydantic_json_schema__(cls, _: Any, handler: GetJsonSchemaHandler) -> Any:
        ship = {
            "kind": {"type": "string"},
            "cells": (names := {"type": "array", "items": {"type": "string"}}),
            "vital": names,
        }
        ships = {"type": "object", "properties": ship, "required": ["kind", "cells"]}
        fields = {"grid": names, "ships": {"type": "array", "items": ships}}
        return {"title": "Layout", "type": "object", "properties": fields, "required": list(fields)}


class LetteredLayout(Layout):
    """A layout that prints a mark of its own for each ship, whatever the marks of the kinds."""

    __slots__ = ()
    _lettered = True


def _restore(
    compiled: Compiled, spots: list[tuple[int, int, int]], sort: type[Layout] = Layout
) -> Layout:
    return sort(compiled, [compiled.ship(*spot) for spot in spots])


def drawn_kinds(kinds: Sequence[Kind], ships: Sequence[PlacedShip]) -> list[sheets.DrawnKind]:
    """The cells of each kind, for a picture's legend."""
    return [
        sheets.DrawnKind(
            kind.title,
            [cell for ship in ships if ship.kind == kind.name for cell in ship.cells],
            wants_legend=kind.title != kind.name or kind.mark is not None,
        )
        for kind in kinds
    ]


def drawing_of(layout: Layout) -> sheets.Drawing:
    """What a picture of the layout shows."""
    ships = layout.ships
    vital = [cell for ship in ships for cell in ship.vital]
    return sheets.Drawing(layout.grid, vital, kinds=drawn_kinds(layout._compiled.kinds, ships))


def ships_of(layout: Layout, compiled: Compiled) -> Sequence[Placement] | None:
    """The layout's placements, if it was made under these very rules."""
    return layout._ships if layout._compiled is compiled else None
