"""A plain model of the grades, for straight ships that never touch. It shares no engine code.

A grid is a dict from (row, column) to True for a ship cell and False for water.
"""

from collections import Counter
from itertools import product

LEVELS = ["easy", "medium", "hard", "fiendish"]
SIDES = {"<": (0, 1), ">": (0, -1), "^": (1, 0), "v": (-1, 0)}


class Contradiction(Exception):
    pass


def parts_of(cells):
    if len(cells) == 1:
        return {cells[0]: "o"}
    first, last = "<>" if cells[0][0] == cells[1][0] else "^v"
    return dict.fromkeys(cells, "=") | {cells[0]: first, cells[-1]: last}


class Desk:
    def __init__(self, puzzle):
        grid, self.fleet = puzzle["grid"], Counter(puzzle["fleet"])
        rows, columns = range(len(grid)), range(len(grid[0]))
        self.cells = set(product(rows, columns))
        self.marks = {(r, c): grid[r][c] for r, c in self.cells if grid[r][c] != "?"}
        lines = [[(r, c) for c in columns] for r in rows] + [
            [(r, c) for r in rows] for c in columns
        ]
        self.lines = list(zip(lines, puzzle["rows"] + puzzle["columns"], strict=True))
        runs = {
            tuple((r + n * down, c + n * across) for n in range(length))
            for (r, c), length, (down, across) in product(self.cells, self.fleet, [(0, 1), (1, 0)])
        }
        self.ring = {run: self.near(run) for run in runs if self.cells.issuperset(run)}
        self.spots = [
            run
            for run in self.ring
            if all(self.marks.get(cell, "#") in ("#", part) for cell, part in parts_of(run).items())
        ]

    def near(self, cells):
        steps = list(product((-1, 0, 1), repeat=2))
        return {(r + y, c + x) for r, c in cells for y, x in steps} & self.cells - set(cells)

    def put(self, grid, cells, value):
        for cell in self.cells.intersection(cells):
            if grid.setdefault(cell, value) != value:
                raise Contradiction

    def easy(self, grid):
        for line, total in self.lines:
            ships, unknown = sum(grid.get(c, 0) for c in line), [c for c in line if c not in grid]
            if not ships <= total <= ships + len(unknown):
                raise Contradiction
            if total in (ships, ships + len(unknown)):
                self.put(grid, unknown, total != ships)
        for r, c in [cell for cell in grid if grid[cell]]:
            self.put(grid, product((r - 1, r + 1), (c - 1, c + 1)), False)
        for (r, c), mark in self.marks.items():
            across, down = [(r, c - 1), (r, c + 1)], [(r - 1, c), (r + 1, c)]
            if mark in SIDES:
                on = (r + SIDES[mark][0], c + SIDES[mark][1])
                self.put(grid, [on], True)
                self.put(grid, {*across, *down} - {on}, False)
            elif mark == "o":
                self.put(grid, across + down, False)
            for one, other in [(across, down), (down, across)] if mark == "=" else ():
                if any(not grid.get(cell, cell in self.cells) for cell in one):
                    self.put(grid, other, True)
        for run in self.ring:
            if len(run) == max(self.fleet) and all(map(grid.get, run)):
                self.put(grid, self.ring[run], False)

    def medium(self, grid):
        self.easy(grid)
        fitting = [
            run
            for run in self.spots
            if all(grid.get(cell, True) for cell in run) and not any(map(grid.get, self.ring[run]))
        ]
        found = [run for run in fitting if all(cell in grid for cell in (*run, *self.ring[run]))]
        left = self.fleet.copy()
        left.subtract(map(len, found))
        room = [(set(line), n - sum(grid.get(c, 0) for c in line)) for line, n in self.lines]
        free = [
            run
            for run in fitting
            if run not in found and left[len(run)] > 0
            if all(len(line.intersection(run) - grid.keys()) <= n for line, n in room)
        ]
        loose = {cell for cell in grid if grid[cell]}.difference(*found)
        groups = [([run for run in free if cell in run], 1) for cell in loose]
        groups += [([run for run in free if len(run) == size], n) for size, n in left.items() if n]
        for runs, needed in groups:
            if not 0 < needed <= len(runs):
                raise Contradiction
            for value, places in ((True, runs), (False, map(self.ring.get, runs))):
                counts = Counter(cell for place in places for cell in place)
                self.put(grid, [c for c in counts if counts[c] > len(runs) - needed], value)
        self.put(grid, self.cells.difference(*found, *free), False)

    def hard(self, grid):
        self.until_stuck(self.medium, grid)
        for cell, value in product(sorted(self.cells - grid.keys()), (True, False)):
            try:
                self.until_stuck(self.medium, grid | {cell: value})
            except Contradiction:
                self.put(grid, [cell], not value)
                return

    def until_stuck(self, steps, grid):
        before = None
        while before != len(grid):
            before = len(grid)
            steps(grid)

    def grade(self):
        grid = {cell: mark != "." for cell, mark in self.marks.items()}
        for level in LEVELS[:-1]:
            self.until_stuck(getattr(self, level), grid)
            if len(grid) == len(self.cells):
                return level
        return LEVELS[-1]
