"""The peers that fleetrules is timed against: other libraries, and what people write by hand."""

import random
from collections import Counter
from itertools import combinations

import clingo
import constraint
import numpy as np

RUSSIAN = [4, 3, 3, 2, 2, 2, 1, 1, 1, 1]
CLASSIC = [5, 4, 3, 3, 2]
NEIGHBOURS = [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]


def dfs_check(rows):
    """The textbook validator: flood each blob, see that it is a line, compare the lengths."""
    seen = [[False] * 10 for _ in range(10)]
    lengths = []
    for row in range(10):
        for column in range(10):
            if rows[row][column] and not seen[row][column]:
                seen[row][column] = True
                stack, cells = [(row, column)], []
                while stack:
                    r, c = stack.pop()
                    cells.append((r, c))
                    for dr, dc in NEIGHBOURS:
                        y, x = r + dr, c + dc
                        if 0 <= y < 10 and 0 <= x < 10 and rows[y][x] and not seen[y][x]:
                            seen[y][x] = True
                            stack.append((y, x))
                if len({r for r, _ in cells}) > 1 and len({c for _, c in cells}) > 1:
                    return False
                lengths.append(len(cells))
    return sorted(lengths, reverse=True) == RUSSIAN


def lines(width, height, length):
    """Each placement of a straight ship, as a tuple of cells."""
    found = {
        tuple((r + i * down, c + i * (1 - down)) for i in range(length))
        for down in (0, 1)
        for r in range(height - down * (length - 1))
        for c in range(width - (1 - down) * (length - 1))
    }
    return sorted(found)


def masks(size, length):
    """Each placement as its cells and its cells with their ring, in bits."""

    def mask(cells):
        return sum(1 << r * size + c for r, c in set(cells) if 0 <= r < size and 0 <= c < size)

    return [
        (mask(ship), mask([*ship, *((r + y, c + x) for r, c in ship for y, x in NEIGHBOURS)]))
        for ship in lines(size, size, length)
    ]


def constraint_layouts(size, fleet):
    """python-constraint: a variable a ship, and a test on bit masks for each pair."""
    problem = constraint.Problem()
    for ship, length in enumerate(fleet):
        problem.addVariable(ship, masks(size, length))
    for a, b in combinations(range(len(fleet)), 2):
        if fleet[a] == fleet[b]:
            problem.addConstraint(lambda p, q: p[0] < q[0] and not p[1] & q[0], (a, b))
        else:
            problem.addConstraint(lambda p, q: not p[1] & q[0], (a, b))
    return problem.getSolutionIter()


def _corners(ship):
    return {(r + y, c + x) for r, c in ship for y in (0, 1) for x in (0, 1)}


def clingo_count(size, fleet):
    """clingo counts its models itself, with no call back into Python."""
    control = clingo.Control(["--models=0"])
    at_corner = {}
    with control.backend() as backend:
        for length, count in Counter(fleet).items():
            atoms = []
            for ship in lines(size, size, length):
                atoms.append(backend.add_atom())
                for corner in _corners(ship):
                    at_corner.setdefault(corner, []).append((atoms[-1], 1))
            backend.add_rule(atoms, choice=True)
            backend.add_weight_rule([], count + 1, [(atom, 1) for atom in atoms])
            backend.add_weight_rule([], len(atoms) - count + 1, [(-atom, 1) for atom in atoms])
        for atoms in at_corner.values():
            backend.add_weight_rule([], 2, atoms)
    control.solve()
    return int(control.statistics["summary"]["models"]["enumerated"])


def place_in_turn(rng):
    """The usual placer: try random spots for each ship until one is free. It is biased."""
    while True:
        grid = [[0] * 10 for _ in range(10)]
        if all(_place(grid, length, rng) for length in RUSSIAN):
            return grid


def _place(grid, length, rng):
    for _ in range(200):
        high, wide = (length, 1) if rng.random() < 0.5 else (1, length)
        top, left = rng.randrange(11 - high), rng.randrange(11 - wide)
        rows = range(max(0, top - 1), min(10, top + high + 1))
        columns = range(max(0, left - 1), min(10, left + wide + 1))
        if not any(grid[r][c] for r in rows for c in columns):
            for r in range(top, top + high):
                for c in range(left, left + wide):
                    grid[r][c] = 1
            return True
    return False


def plain_placer(count):
    rng = random.Random(1)
    return np.array([place_in_turn(rng) for _ in range(count)], np.uint8)


def vectorised_rejection(count):
    """Uniform: draw all ten ships in numpy, and drop each draw at its first clash."""
    rng = np.random.default_rng(1)
    tables = {
        length: [
            np.array([pair[part] >> shift & (1 << 64) - 1 for pair in masks(10, length)], np.uint64)
            for part in (0, 1)
            for shift in (0, 64)
        ]
        for length in set(RUSSIAN)
    }
    kept = 0
    while kept < count:
        low, high, ships_low, ships_high = np.zeros((4, 200_000), np.uint64)
        for length in RUSSIAN:
            cells_low, cells_high, ring_low, ring_high = tables[length]
            drawn = rng.integers(len(cells_low), size=len(low))
            fits = np.flatnonzero((low & cells_low[drawn]) | (high & cells_high[drawn]) == 0)
            drawn = drawn[fits]
            low, high = low[fits] | ring_low[drawn], high[fits] | ring_high[drawn]
            ships_low, ships_high = (
                ships_low[fits] | cells_low[drawn],
                ships_high[fits] | cells_high[drawn],
            )
        kept += len(low)
    return kept


def _shows(ship, cell, mark):
    if mark in "#.":
        return mark == "#"
    if len(ship) == 1:
        return mark == "o"
    ends = "<>" if ship[0][0] == ship[1][0] else "^v"
    return mark == (ends[0] if cell == ship[0] else ends[1] if cell == ship[-1] else "=")


def cp_sat_solve(puzzle, seconds):
    """CP-SAT on one worker: a Boolean a placement, at most one ship at each grid vertex.

    Like `solve`, it then looks for a second solution. Returns how many it found, up to 2, or
    None if it ran out of time.
    """
    from ortools.sat.python import cp_model

    grid, rows, columns = puzzle["grid"], puzzle["rows"], puzzle["columns"]
    model = cp_model.CpModel()
    over = {(r, c): [] for r in range(len(rows)) for c in range(len(columns))}
    at_corner = {}
    for length, count in Counter(puzzle["fleet"]).items():
        used = []
        for ship in lines(len(columns), len(rows), length):
            hinted = all(grid[r][c] == "?" or _shows(ship, (r, c), grid[r][c]) for r, c in ship)
            down, across = Counter(r for r, _ in ship), Counter(c for _, c in ship)
            fits = all(n <= rows[r] for r, n in down.items())
            if hinted and fits and all(n <= columns[c] for c, n in across.items()):
                used.append(model.new_bool_var(""))
                for cell in ship:
                    over[cell].append(used[-1])
                for corner in _corners(ship):
                    at_corner.setdefault(corner, []).append(used[-1])
        model.add(sum(used) == count)
    for ships in at_corner.values():
        model.add_at_most_one(ships)
    cells = {cell: model.new_bool_var("") for cell in over}
    for (r, c), ships in over.items():
        model.add_exactly_one([~cells[r, c], *ships])
        if grid[r][c] not in "?.":
            model.add(cells[r, c] == 1)
    for axis, totals in enumerate((rows, columns)):
        for line, total in enumerate(totals):
            model.add(sum(v for cell, v in cells.items() if cell[axis] == line) == total)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    for found in range(2):
        solver.parameters.max_time_in_seconds = seconds
        status = solver.solve(model)
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            return found if status == cp_model.INFEASIBLE else None
        seconds -= solver.wall_time
        model.add_bool_or([~v for v in cells.values() if solver.value(v)])
    return 2


def open_spiel_games(count):
    import pyspiel

    game, rng = pyspiel.load_game("battleship"), random.Random(1)
    for _ in range(count):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))


def open_spiel_episodes(count):
    """OpenSpiel's `rl_environment` under its default game, and the actions of random episodes."""
    from open_spiel.python import rl_environment

    env, rng = rl_environment.Environment("battleship"), random.Random(1)
    episodes = [[] for _ in range(count)]
    for actions in episodes:
        now = env.reset()
        while not now.last():
            legal = now.observations["legal_actions"][now.observations["current_player"]]
            actions.append([rng.choice(legal)])
            now = env.step(actions[-1])
    return env, episodes


def popgym_episodes(count):
    """POPGym's Battleship from seed 1, and the actions of episodes that shoot no cell twice.

    The actions are pairs of plain integers, which it takes faster than the arrays of its space.
    """
    from popgym.envs.battleship import Battleship

    env, rng = Battleship(), random.Random(1)
    cells = [(row, column) for row in range(env.board_size) for column in range(env.board_size)]
    episodes = [[] for _ in range(count)]
    env.reset(seed=1)
    for actions in episodes:
        env.reset()
        for cell in rng.sample(cells, len(cells)):
            actions.append(cell)
            if any(env.step(cell)[2:4]):
                break
    env.reset(seed=1)
    return env, episodes
