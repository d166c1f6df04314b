"""Checking boards: one at a time, in arrays, and from the command line."""

import contextlib
import random
import tempfile
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import fleetrules
from benchmarks import peers
from benchmarks.measure import (
    Row,
    across,
    as_fast,
    by_turns,
    faster,
    process_seconds,
    timed,
    usage,
)
from benchmarks.rulesets import FLEETS
from fleetrules.check.placement_table import PlacementTable

# For each ruleset: so many valid boards, and so many invalid ones of each of the two sorts.
_VALID, _INVALID = 1_000, 60
# Two timings of the same work differ by up to this factor.
_NOISE = 1.1
# What any command line on these libraries must do. pydantic loads only when a model is made.
_IMPORTS = "import typer, lark, pydantic\nclass Model(pydantic.BaseModel): field: int"


class _Boards(NamedTuple):
    """Boards of one ruleset as rows of 0 and 1.

    `moved` had one ship cell moved, and `near_misses` break each rule in turn. All have the board's
    size, which the DFS does not check.
    """

    rules: fleetrules.Rules
    valid: list
    moved: list
    near_misses: list

    @property
    def invalid(self):
        return self.moved + self.near_misses


def _with_a_cell_moved(rows, rng):
    rows = [list(row) for row in rows]
    cells = [(r, c) for r, row in enumerate(rows) for c in range(len(row))]
    for mark in (1, 0):
        r, c = rng.choice([(r, c) for r, c in cells if rows[r][c] == mark])
        cells.remove((r, c))
        rows[r][c] = 1 - mark
    return rows


@cache
def _boards(name):
    rules, rng = FLEETS[name].load(), random.Random(1)
    valid = rules.sample_array(_VALID, 1, uniform=False).tolist()
    moved = [_with_a_cell_moved(rows, rng) for rows in valid[: 3 * _INVALID]]
    moved = [rows for rows in moved if not rules.check(rows)][:_INVALID]

    def of_rule(rule, count):
        with contextlib.suppress(fleetrules.Impossible):
            grids = (miss.grid for miss in rules.near_misses(rule, count, 1))
            boards = ([[int(mark != ".") for mark in row] for row in grid] for grid in grids)
            return [b for b in boards if np.shape(b) == np.shape(valid[0]) and not rules.check(b)]
        return []

    names = ["board", "fleet", "adjacency", *rules._compiled.holds]
    names = [rule for rule in names if of_rule(rule, 3)]
    misses = [rows for rule in names for rows in of_rule(rule, _INVALID // len(names))]
    return _Boards(rules, valid, moved, misses)


def _strings(rows):
    return ["".join(".#"[cell] for cell in row) for row in rows]


_FORMS = {
    "rows of 0 and 1": list,
    "rows of strings": _strings,
    "text": lambda rows: "\n".join(_strings(rows)),
    "a numpy array": partial(np.array, dtype=np.uint8),
}
_SORTS = {
    "valid": "a valid board",
    "invalid": "an invalid board",
    "moved": "a board with a cell moved",
    "near_misses": "a near miss",
}


def _timer(is_valid, boards, expected):
    """A function that gives the seconds for a board."""

    def seconds():
        taken, verdicts = timed(lambda: list(map(is_valid, boards)))
        assert set(verdicts) == {expected}
        return taken / len(boards)

    return seconds


def _dfs(sort):
    return _timer(peers.dfs_check, getattr(_boards("russian"), sort), sort == "valid")


def _one_by_one(sort, form, has_targets=True):
    """`check(board).valid` under each ruleset, against the DFS on Russian boards of that sort."""
    dfs, ratios, work = _dfs(sort), {}, f"Check {_SORTS[sort]}, as {form}"
    for name in FLEETS:
        rules, boards = _boards(name).rules, list(map(_FORMS[form], getattr(_boards(name), sort)))
        # With ships of one cell that may touch, no moved cell spoils a board.
        if not boards:
            continue
        timer = _timer(lambda board, rules=rules: rules.check(board).valid, boards, sort == "valid")
        ours, peer = by_turns(timer, dfs, 5 if sort == "valid" else 25)
        ratios[name] = peer / ours
        if has_targets and name in ("classic", "russian"):
            yield faster(f"{work}, under `{name}`", ours, "DFS", peer, 3)
    target, is_met = ("1×", lambda ratio: ratio >= 1) if has_targets else ("", None)
    yield across(work, ratios, as_fast, min, target, is_met, "DFS")


def _array_timer(rules, boards, valid_share):
    """A function that gives the seconds of `check_many` for a board."""
    # Boards whose ships keep apart are so quick that more are needed to time them.
    array = np.tile(np.array(boards, np.uint8), (100 if rules._compiled.keeps_apart else 4, 1, 1))

    def seconds():
        taken, verdicts = timed(partial(rules.check_many, array))
        assert verdicts.mean() == valid_share
        return taken / len(array)

    return seconds


def _valid_arrays():
    dfs, ratios = _dfs("valid"), {}
    for name in FLEETS:
        boards = _boards(name)
        ours, peer = by_turns(_array_timer(boards.rules, boards.valid, 1), dfs, 3)
        ratios[name] = peer / ours
        if target := {"russian": 100, "french_paper": 30}.get(name):
            yield faster(f"Check a board of an array, under `{name}`", ours, "DFS", peer, target)
    yield across("Check a board of an array", ratios, as_fast, min, peer="DFS")


def _against_the_table(name, sort, fleets):
    """Whether a special case earns its place, on ship cells that have been read already."""
    boards = _boards(name)
    checker, topology = boards.rules._checker, boards.rules._compiled.topology
    places = [topology.place(np.argwhere(rows).tolist()) for rows in getattr(boards, sort)]
    ways = checker.plain_rows.verdict, PlacementTable(checker.compiled).verdict
    ours, peer = by_turns(*(_timer(way, places, sort == "valid") for way in ways), 7)
    work = f"The special case for {fleets}, on {_SORTS[sort]}"
    return faster(work, ours, "the table of placements", peer, 1.5)


def boards():
    """Single boards as rows of 0 and 1, and arrays of valid ones."""
    yield from _one_by_one("valid", "rows of 0 and 1")
    yield from _one_by_one("invalid", "rows of 0 and 1")
    yield from _valid_arrays()


def forms():
    """Single boards in the forms that `boards` leaves out, and each sort of invalid board."""
    for sort in ("valid", "invalid"):
        yield from _one_by_one(sort, "rows of strings")
    for form in ("text", "a numpy array"):
        yield from _one_by_one("invalid", form, has_targets=False)
    for sort in ("moved", "near_misses"):
        yield from _one_by_one(sort, "rows of 0 and 1", has_targets=False)

    yield _against_the_table("russian", "valid", "straight fleets that never touch")
    yield _against_the_table("italian", "invalid", "straight fleets that may touch")


def arrays():
    """Whether invalid boards slow an array down. `boards` has the valid arrays."""
    ratios = {}
    for name in FLEETS:
        rules, valid, invalid = _boards(name).rules, _boards(name).valid, _boards(name).invalid
        mixed = [rows for n in range(_VALID // 2) for rows in (valid[n], invalid[n % len(invalid)])]
        ours, peer = by_turns(_array_timer(rules, mixed, 0.5), _array_timer(rules, valid, 1), 7)
        ratios[name] = ours / peer
    work, shown = "`check_many` on an array that is half invalid", "{:.2f}× the time".format
    target = "no slower, within a tenth"
    yield across(work, ratios, shown, max, target, lambda ratio: ratio <= _NOISE, "a valid array")


def process():
    imports = partial(process_seconds, "-c", _IMPORTS)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "boards.txt")

        def ratio(name, rounds):
            fleet = FLEETS[name]
            path.write_text(str(fleet.load().sample(1, 1, uniform=False)[0]))
            command = partial(process_seconds, "-m", "fleetrules", "check", *fleet.options, path)
            ours, peer = by_turns(command, imports, rounds)
            return ours / peer

        ratios = {name: ratio(name, 3) for name in FLEETS}
        # The worst of many short timings is mostly the unluckiest, so it is timed again at length.
        at_length = set()
        while (worst := max(ratios, key=ratios.get)) not in at_length:
            ratios[worst] = ratio(worst, 12)
            at_length.add(worst)
        work = "`fleetrules check` of one board, whole process"
        peer = "importing Typer, Lark and pydantic"
        yield across(work, ratios, "{:.2f}× the time".format, max, "2.1×", lambda r: r <= 2.1, peer)

        boards = list(map(_strings, fleetrules.load("russian").sample_array(5_000, 1).tolist()))
        peaks = []
        for copies in (2, 20):
            path.write_text("".join("\n".join(rows) + "\n\n" for rows in boards) * copies)
            peaks.append(usage("check", "-r", "russian", str(path)).mib)
    few, many = peaks
    work, peer = "Memory to check a file of 100,000 boards", f"10,000 boards, {few} MiB"
    yield Row(work, f"{many} MiB", peer, "", "no more", many <= few + 1)
