"""A plain brute force over sets of cells. It shares no code with the engine."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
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

    def _repr_pretty_(self, printer, _):
        """How Hypothesis shows a failing example."""
        printer.text(self.text)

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

    @cached_property
    def sea(self):
        return self.board - self.land

    def line(self, axis, position):
        return frozenset(cell for cell in self.board if cell[axis] == position - 1)

    def around(self, place):
        return (self.board & _too_near(place, "gap: 1")) - place

    def distance(self, first, second):
        return king(first, second) if first and second else self.width + self.height

    def placements(self, kind):
        return _placements(kind, self.kinds[kind].orientations, self.sea)

    @cached_property
    def arrangements(self):
        """The layouts that keep the fleet and the adjacency rule."""
        return _arrangements(replace(self, rules=()))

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


@lru_cache(maxsize=1_000)
def _placements(kind, orientations, sea):
    found = set()
    for (cells, vital), (r, c) in product(orientations, sea):
        # Each cell of the sea in turn takes the first cell of the shape.
        top, left = min(cells)
        moved = [frozenset((r + a - top, c + b - left) for a, b in part) for part in (cells, vital)]
        if moved[0] <= sea:
            found.add(Ship(kind, *moved))
    return sorted(found, key=lambda ship: (sorted(ship.cells), sorted(ship.vital)))


@lru_cache(maxsize=10_000)
def _too_near(cells, adjacency):
    """The cells, on the board or off it, in which no other ship may lie."""
    if adjacency == "touch: corners":
        steps = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]
    else:
        gap = {"touch: anywhere": 0, "touch: never": 1}.get(adjacency)
        gap = int(adjacency[-1]) if gap is None else gap
        steps = list(product(range(-gap, gap + 1), repeat=2))
    return frozenset((r + a, c + b) for r, c in cells for a, b in steps)


@lru_cache(maxsize=100)
def _arrangements(variant):
    """Those without the last kind, each with every group of that kind that has room beside it."""
    if not variant.kinds:
        return [()]
    *earlier, kind = variant.kinds

    def apart(a, b):
        return b.cells.isdisjoint(_too_near(a.cells, variant.adjacency))

    found = []
    for ships in _arrangements(replace(variant, kinds=tuple(earlier))):
        free = [b for b in variant.placements(len(earlier)) if all(apart(a, b) for a in ships)]
        found += [
            ships + group
            for count in range(kind.fewest, kind.most + 1)
            for group in combinations(free, count)
            if all(apart(a, b) for a, b in combinations(group, 2))
        ]
    return found


def key_of(layout):
    return tuple((ship.kind, ship.cells, ship.vital) for ship in layout.ships)
