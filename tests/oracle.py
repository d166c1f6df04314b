"""A plain brute force over sets of cells. It shares no code with the engine."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from string import ascii_uppercase
from typing import NamedTuple


class Ship(NamedTuple):
    kind: int
    cells: frozenset
    vital: frozenset


class Kind(NamedTuple):
    name: str
    text: str
    # Each orientation is its cells and its vital cells.
    orientations: frozenset
    fewest: int
    most: int
    cost: int


def name(cell):
    return f"{ascii_uppercase[cell[1]]}{cell[0] + 1}"


def cells_of(ships):
    return frozenset().union(*(ship.cells for ship in ships))


def king(first, second):
    return min(max(abs(a - c), abs(b - d)) for a, b in first for c, d in second)


@dataclass(frozen=True)
class Variant:
    width: int
    height: int
    land: frozenset
    kinds: tuple[Kind, ...]
    adjacency: str
    rules: tuple[tuple[str, Callable], ...] = ()

    def __repr__(self):
        return self.text

    @property
    def text(self):
        land = " | ".join(f'"{name(cell)}"' for cell in sorted(self.land)) or "none"
        return "\n".join(
            [
                'ruleset made param two = 2 region home = "A1" | row(1) - column(two - 1)',
                f"board {{ width: {self.width} height: {self.height} land: {land} }}",
                f"fleet {{ {' '.join(kind.text for kind in self.kinds)} }}",
                f"adjacency {{ {self.adjacency} }}",
                *(f"rule r{number}: {text}" for number, (text, _) in enumerate(self.rules)),
            ]
        )

    @cached_property
    def board(self):
        return frozenset(product(range(self.height), range(self.width)))

    def placements(self, kind):
        found = set()
        for (cells, vital), (r, c) in product(self.kinds[kind].orientations, self.board):
            moved = [frozenset((r + a, c + b) for a, b in part) for part in (cells, vital)]
            if moved[0] <= self.board - self.land:
                found.add(Ship(kind, *moved))
        return sorted(found, key=lambda ship: (sorted(ship.cells), sorted(ship.vital)))

    def apart(self, a, b):
        if self.adjacency == "touch: corners":
            return all(abs(r - s) + abs(c - d) > 1 for r, c in a.cells for s, d in b.cells)
        gap = {"touch: anywhere": 0, "touch: never": 1}.get(self.adjacency)
        return king(a.cells, b.cells) > (int(self.adjacency[-1]) if gap is None else gap)

    @cached_property
    def arrangements(self):
        """The layouts that keep the fleet and the adjacency rule."""
        found = [()]
        for number, kind in enumerate(self.kinds):
            groups = [
                group
                for count in range(kind.fewest, kind.most + 1)
                for group in combinations(self.placements(number), count)
                if all(self.apart(a, b) for a, b in combinations(group, 2))
            ]
            found = [
                ships + group
                for ships in found
                for group in groups
                if all(self.apart(a, b) for a in ships for b in group)
            ]
        return found

    @cached_property
    def layouts(self):
        return [s for s in self.arrangements if all(test(s, {}) for _, test in self.rules)]

    def accepts(self, rows):
        marks = {(r, c): m for r, row in enumerate(rows) for c, m in enumerate(row) if m != "."}
        return (len(rows), len(rows[0])) == (self.height, self.width) and any(
            all(len({marks[cell] for cell in ship.cells} - {"_"}) < 2 for ship in ships)
            for ships in self._by_cells.get(frozenset(marks), ())
        )

    @cached_property
    def _by_cells(self):
        found = {}
        for ships in self.layouts:
            found.setdefault(cells_of(ships), []).append(ships)
        return found

    def draw(self, ships, marks=ascii_uppercase):
        at = {cell: mark for ship, mark in zip(ships, marks, strict=False) for cell in ship.cells}
        columns = range(self.width)
        return ["".join(at.get((r, c), ".") for c in columns) for r in range(self.height)]

    def key(self, ships):
        """A layout in the form of `key_of`."""
        return tuple(
            (self.kinds[kind].name, *(tuple(map(name, sorted(part))) for part in (cells, vital)))
            for kind, cells, vital in ships
        )

    def heat(self, layouts):
        covered = [cells_of(ships) for ships in layouts]
        columns = range(self.width)
        return [
            [sum((r, c) in cells for cells in covered) for c in columns] for r in range(self.height)
        ]


def key_of(layout):
    return tuple((ship.kind, ship.cells, ship.vital) for ship in layout.ships)
