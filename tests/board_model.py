"""A plain model of boards, by docs/language.md. It shares no code with the engine.

A cell is (row, column) from 0, and a place is a set of cells. All geometry follows from `step`.
A drawing is kept as the routes that lead to its cells, so it has the same shape wherever it is
walked from, and it is turned or mirrored by renaming the directions.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from string import ascii_uppercase

# Clockwise, each with its change of row and column. On hexagons these are for an even row.
SQUARE = {
    "right": (0, 1),
    "down_right": (1, 1),
    "down": (1, 0),
    "down_left": (1, -1),
    "left": (0, -1),
    "up_left": (-1, -1),
    "up": (-1, 0),
    "up_right": (-1, 1),
}
HEX = {
    "right": (0, 1),
    "down_right": (1, 0),
    "down_left": (1, -1),
    "left": (0, -1),
    "up_left": (-1, -1),
    "up_right": (-1, 0),
}


def name(cell):
    return f"{ascii_uppercase[cell[1]]}{cell[0] + 1}"


def drawn_as(rows, marks):
    """The cells that have one of the marks, in reading order."""
    return [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark in marks]


def quoted(rows):
    return "[" + ", ".join(f'"{row}"' for row in rows) + "]"


@dataclass(frozen=True)
class Grid:
    width: int
    height: int
    is_hex: bool = False
    wrap: str = "none"
    holes: frozenset = frozenset()

    @cached_property
    def rectangle(self):
        return frozenset(product(range(self.height), range(self.width)))

    @cached_property
    def cells(self):
        return self.rectangle - self.holes

    @property
    def directions(self):
        return list(HEX if self.is_hex else SQUARE)

    @property
    def side_directions(self):
        return self.directions if self.is_hex else self.directions[::2]

    def draw(self, marks, blank="."):
        columns = range(self.width)
        return ["".join(marks.get((r, c), blank) for c in columns) for r in range(self.height)]

    def map(self, place):
        return f"map {quoted(self.draw(dict.fromkeys(place, '#')))}"

    def step(self, cell, direction):
        """The next cell on an endless board."""
        (r, c), (down, across) = cell, (HEX if self.is_hex else SQUARE)[direction]
        return r + down, c + across + (r % 2 if self.is_hex and down else 0)

    def walk(self, cell, route):
        """Where the route ends, across any joins. That may be a hole, or off the board."""
        for direction in route:
            cell = self.step(cell, direction)
        r, c = cell
        return (
            r % self.height if self.wrap in ("down", "both") else r,
            c % self.width if self.wrap in ("across", "both") else c,
        )

    def route(self, start, end):
        """A way from one cell of a drawing to another in the same row or a lower one."""
        if start == end:
            return ()
        way = "down_right" if start[0] < end[0] else "right" if start[1] < end[1] else "left"
        return way, *self.route(self.step(start, way), end)

    def turnings(self, option):
        """For each way to lay a shape down, what becomes of each direction."""
        ring = self.directions
        turns = [0] if option == "fixed" else map(ring.index, self.side_directions)
        senses = [1] if option in ("fixed", "unmirrored") else [1, -1]
        return [
            {way: ring[(turn + sense * n) % len(ring)] for n, way in enumerate(ring)}
            for turn, sense in product(turns, senses)
        ]

    def placements(self, rows, option=""):
        """The cells and the vital cells of a drawing, wherever it fits."""
        drawing, found = drawn_as(rows, "#H"), set()
        routes = {cell: self.route(drawing[0], cell) for cell in drawing}
        for turned, start in product(self.turnings(option), self.cells):
            at = {cell: self.walk(start, map(turned.get, routes[cell])) for cell in drawing}
            cells = frozenset(at.values())
            if len(cells) == len(drawing) and cells <= self.cells:
                found.add((cells, frozenset(at[cell] for cell in drawn_as(rows, "H"))))
        return found

    def struck(self, rows, aim):
        """The cells under a weapon's drawing, with its top left on the cell aimed at."""
        return self.cells & {self.walk(aim, self.route((0, 0), c)) for c in drawn_as(rows, "#")}

    def line(self, axis, position):
        """A row, for axis 0, or a column. They count from 1."""
        return frozenset(cell for cell in self.cells if cell[axis] == position - 1)

    def lines_of(self, axis, place):
        return frozenset().union(*(self.line(axis, cell[axis] + 1) for cell in place))

    @cached_property
    def edge(self):
        ways = product(self.cells, self.side_directions)
        return frozenset(cell for cell, way in ways if self.walk(cell, [way]) not in self.cells)

    @cached_property
    def corners(self):
        ends = product((0, self.height - 1), (0, self.width - 1))
        return self.cells & set(ends) if self.wrap == "none" else frozenset()

    def around(self, place):
        return self.cells & _beside(self, place, *self.directions) - place

    def sides(self, place):
        return self.cells & _beside(self, place, *self.side_directions) - place

    def within(self, steps, place):
        """The place and all that is so many steps from it or fewer, holes included."""
        for _ in range(steps):
            place |= _beside(self, place, *self.directions)
        return place

    def distance(self, first, second):
        if not first or not second:
            return self.width + self.height
        return 0 if first & second else 1 + self.distance(self.within(1, first), second)

    def ray(self, place, direction, stop=frozenset()):
        found = set()
        for cell in place:
            passed = set()
            while cell in self.cells and cell not in passed and passed.isdisjoint(stop):
                passed.add(cell)
                cell = self.walk(cell, [direction])
            found |= passed
        return frozenset(found)

    def crosses(self, first, second):
        falling, rising = [True, False, False, True], [False, True, True, False]
        for cell in first | second:
            block = [self.walk(cell, route) for route in ([], ["right"], ["down"], ["down_right"])]
            seen = [[corner in place for corner in block] for place in (first, second)]
            if seen in ([falling, rising], [rising, falling]):
                return True
        return False


@lru_cache(maxsize=10_000)
def _beside(grid, place, *directions):
    return grid.rectangle & {grid.walk(cell, [way]) for cell in place for way in directions}
