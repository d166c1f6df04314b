"""A plain brute force over sets of cells. It shares no code with the engine."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import combinations
from string import ascii_uppercase
from typing import NamedTuple

from tests.board_model import Grid, name, quoted


class Ship(NamedTuple):
    kind: int
    cells: frozenset
    vital: frozenset


class Kind(NamedTuple):
    """A shape is the length of a line, or the rows of a drawing."""

    name: str
    shapes: tuple
    option: str = ""
    fewest: int = 1
    most: int = 1
    cost: int = 0
    title: str = ""
    mark: str = ""
    is_decoy: bool = False

    @property
    def text(self):
        return self.text_with(str)

    def text_with(self, chosen):
        """`chosen` writes the count."""
        count = self.fewest if self.fewest == self.most else f"{self.fewest}..{self.most}"
        shapes = [f"line {s}" if isinstance(s, int) else f"shape {quoted(s)}" for s in self.shapes]
        parts = [
            " or ".join(shapes),
            f"count {chosen(count)}",
            self.option,
            self.is_decoy and "decoy",
            f"with cost = {self.cost}",
            self.title and f'named "{self.title}"',
            self.mark and f'mark "{self.mark}"',
        ]
        return f"{self.name}: " + ", ".join(filter(None, parts))

    @property
    def drawings(self):
        for shape in self.shapes:
            yield ["#" * shape] if isinstance(shape, int) else shape
            if isinstance(shape, int) and self.option == "diagonal":
                yield ["." * n + "#" for n in range(shape)]


def cells_of(ships):
    return frozenset().union(*(ship.cells for ship in ships))


def with_lets(text):
    """The rule text with a `let` for each part of an expression that stands between « and »."""
    lets = []
    while part := re.search("«([^«»]*)»", text):
        word = f"part{len(lets)}"
        text = text.replace(part[0], word)
        # Quotes are escaped within a reply.
        lets.append(f"let {word} = " + part[1].replace(r"\"", '"'))
    # Some come before what they use, and some after.
    return "\n".join([text, *lets[::2], *lets[1::2]])


@dataclass(frozen=True)
class Variant:
    """With `has_choices`, its text has conditions on params choose its words and counts."""

    grid: Grid
    land: frozenset = frozenset()
    kinds: tuple[Kind, ...] = ()
    adjacency: str = "touch: anywhere"
    rules: tuple[tuple[str, Callable], ...] = ()
    has_choices: bool = False

    def __repr__(self):
        return self.text

    def _repr_pretty_(self, printer, _):
        """How Hypothesis shows a failing example."""
        printer.text(self.text)

    @property
    def text(self):
        return self.text_with()

    def chosen(self, value, other):
        return f"{other} if stormy else {value}" if self.has_choices else value

    def text_with(self, *statements):
        kinds = (kind.text_with(partial(self.chosen, other="0..1")) for kind in self.kinds)
        word, value = self.adjacency.split(": ")
        lines = [
            'ruleset made param two = 2, range 0..2 region home = "A1" | row(1) - column(two - 1)',
            'param calm "Always true" = true param stormy = false',
            f"board {{ {' '.join(self._settings())} }}",
            f"fleet {{ {' '.join(kinds)} }}",
            f"adjacency {{ {word}: {self.chosen(value, 'corners' if word == 'touch' else 3)} }}",
            *(f"rule r{number}: {text}" for number, (text, _) in enumerate(self.rules)),
        ]
        return with_lets("\n".join([*lines, *statements]))

    def _settings(self):
        grid = self.grid
        yield f"width: {grid.width} height: {grid.height}"
        if grid.is_hex:
            yield f"cells: {self.chosen('hex', 'square')}"
        if grid.wrap != "none":
            yield f"wrap: {self.chosen(grid.wrap, 'inherited')}"
        if len(grid.holes) == 1:
            whole = "inherited" if self.has_choices else "everywhere"
            yield f'outline: {whole} - "{name(*grid.holes)}"'
        elif grid.holes:
            yield f"outline: {grid.map(grid.cells)}"
        yield "land: " + (" | ".join(f'"{name(cell)}"' for cell in sorted(self.land)) or "none")

    @property
    def width(self):
        return self.grid.width

    @property
    def height(self):
        return self.grid.height

    @property
    def board(self):
        return self.grid.cells

    @property
    def decoys(self):
        """The numbers of the kinds that are decoys."""
        return {number for number, kind in enumerate(self.kinds) if kind.is_decoy}

    def without_decoys(self, ships):
        return [ship for ship in ships if not self.kinds[ship.kind].is_decoy]

    def placements(self, kind):
        return _placements(self.grid, self.land, kind, self.kinds[kind]._replace(fewest=0, most=0))

    def too_near(self, cells):
        """The cells in which no other ship may lie."""
        return _too_near(self.grid, self.adjacency, cells)

    @cached_property
    def arrangements(self):
        """The layouts that keep the fleet and the adjacency rule."""
        kinds = tuple(kind._replace(is_decoy=False) for kind in self.kinds)
        return _arrangements(Variant(self.grid, self.land, kinds, self.adjacency))

    @cached_property
    def layouts(self):
        return [s for s in self.arrangements if all(test(s, {}) for _, test in self.rules)]

    @cached_property
    def unmarked(self):
        return replace(self, kinds=tuple(kind._replace(mark="") for kind in self.kinds))

    def readings(self, rows):
        """The valid layouts that a grid of marks may stand for."""
        marks = {(r, c): m for r, row in enumerate(rows) for c, m in enumerate(row) if m != "."}
        owners = {kind.mark: number for number, kind in enumerate(self.kinds)}

        def suits(ship):
            own = {marks[cell] for cell in ship.cells} - {"_"}
            return len(own) < 2 and all(owners.get(mark, ship.kind) == ship.kind for mark in own)

        if (len(rows), len(rows[0])) != (self.height, self.width):
            return []
        return [s for s in self._by_cells.get(frozenset(marks), ()) if all(map(suits, s))]

    def accepts(self, rows):
        return bool(self.readings(rows))

    @cached_property
    def _by_cells(self):
        found = {}
        for ships in self.layouts:
            found.setdefault(cells_of(ships), []).append(ships)
        return found

    def draw(self, ships, marks=None):
        """With a mark for each ship; unless they are given, its kind's or else a free letter."""
        if marks is None:
            free = (m for m in ascii_uppercase if all(kind.mark != m for kind in self.kinds))
            marks = [self.kinds[ship.kind].mark or next(free) for ship in ships]
        marked = zip(ships, marks, strict=False)
        return self.grid.draw({cell: mark for ship, mark in marked for cell in ship.cells})

    def key(self, ships):
        """A layout in the form of `key_of`."""
        return tuple(
            (self.kinds[kind].name, *(tuple(map(name, sorted(part))) for part in (cells, vital)))
            for kind, cells, vital in ships
        )

    def listed(self, ships):
        """A layout as a list of ships in JSON."""
        fields = ("kind", "cells", "vital")
        return {"ships": [dict(zip(fields, ship, strict=True)) for ship in self.key(ships)]}

    def heat(self, layouts):
        covered = [cells_of(ships) for ships in layouts]
        columns = range(self.width)
        return [
            [sum((r, c) in cells for cells in covered) for c in columns] for r in range(self.height)
        ]


@lru_cache(maxsize=1_000)
def _placements(grid, land, number, kind):
    found = set().union(*(grid.placements(rows, kind.option) for rows in kind.drawings))
    ships = [Ship(number, cells, vital) for cells, vital in found if cells.isdisjoint(land)]
    return sorted(ships, key=lambda ship: (sorted(ship.cells), sorted(ship.vital)))


@lru_cache(maxsize=10_000)
def _too_near(grid, adjacency, cells):
    if adjacency == "touch: corners":
        return cells | grid.sides(cells)
    gap = {"touch: anywhere": 0, "touch: never": 1}.get(adjacency)
    return grid.within(int(adjacency[-1]) if gap is None else gap, cells)


@lru_cache(maxsize=100)
def _arrangements(variant):
    """Those without the last kind, each with every group of that kind that has room beside it."""
    if not variant.kinds:
        return [()]
    *earlier, kind = variant.kinds
    placements, found = variant.placements(len(earlier)), []
    near = {ship: variant.too_near(ship.cells) for ship in placements}
    for ships in _arrangements(replace(variant, kinds=tuple(earlier))):
        taken = cells_of(ships)
        free = [ship for ship in placements if near[ship].isdisjoint(taken)]
        found += [
            ships + group
            for count in range(kind.fewest, kind.most + 1)
            for group in combinations(free, count)
            if all(near[a].isdisjoint(b.cells) for a, b in combinations(group, 2))
        ]
    return found


def key_of(layout):
    return tuple((ship.kind, ship.cells, ship.vital) for ship in layout.ships)
