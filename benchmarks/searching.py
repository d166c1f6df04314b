"""Times the listing of layouts, proofs, and the solving of puzzles."""

import json
import math
from collections import Counter
from functools import partial
from itertools import combinations, islice
from unittest import mock

import fleetrules
from benchmarks import peers
from benchmarks.handouts import LEVELS
from benchmarks.measure import (
    Row,
    across,
    duration,
    faster,
    straight,
    timed,
)
from benchmarks.peers import CLASSIC
from benchmarks.rulesets import BUILT_INS, FLEETS, public_data
from fleetrules.budget import Exhausted
from fleetrules.search import clauses
from fleetrules.search.arithmetic import Arithmetic

_PEER_SECONDS = 30


def search():
    def drain(layouts):
        return sum(1 for _ in islice(layouts, 500_000))

    for size in (7, 10):
        ours, count = timed(lambda size=size: drain(straight(size, size, CLASSIC).enumerate()), 3)
        peer, theirs = timed(lambda size=size: drain(peers.constraint_layouts(size, CLASSIC)), 3)
        assert count == theirs
        yield faster(
            f"Enumerate {count:,} layouts of 5-4-3-3-2, {size}×{size}",
            ours,
            "python-constraint",
            peer,
            0.8,
        )

    def slowest(work, questions):
        seconds = max(timed(question)[0] for question in questions)
        return Row(work, duration(seconds), "", "decided", "under 3 s", seconds < 3)

    def decided(a, b):
        assert fleetrules.diff(a, b).relation != "unknown"

    def linted(rules):
        assert not rules.lint()

    def proved(bound, verdict):
        assert (
            fleetrules.load("russian").prove(f"cells(ships & row(1)) <= {bound}").verdict == verdict
        )

    everything = [fleetrules.load(name) for name in BUILT_INS]
    yield slowest(
        "`diff`, slowest pair of built-ins",
        [partial(decided, *p) for p in combinations(everything, 2)],
    )
    yield slowest("`lint`, slowest built-in", [partial(linted, rules) for rules in everything])
    yield slowest(
        "`prove` a row's bounds under `russian`",
        [partial(proved, 8, "holds"), partial(proved, 7, "fails")],
    )


def _halves(rules):
    """Ten ship cells are on the left just when all the others are on the right."""
    left = " | ".join(f"column({n + 1})" for n in range(rules.width // 2))
    right = f"everywhere - ({left})"
    fewest, most = rules._compiled.cell_range
    has_decoys = any(kind.is_decoy for kind in rules._compiled.kinds)
    rest = "cells(ships) - 10" if has_decoys or fewest < most else most - 10
    return f"(cells(ships & ({left})) == 10) == (cells(ships & ({right})) == {rest})"


def _seconds_to_prove(fleet):
    rules = fleet.load()
    seconds, proof = timed(lambda: rules.prove(_halves(rules), timeout=120))
    assert proof.verdict == "holds", fleet
    return seconds


def _seconds_to_solve(fleet, puzzle):
    seconds, found = timed(lambda: fleet.load().solve(puzzle, timeout=120))
    assert found.solution
    assert not found.unknown
    return seconds


def hard_questions():
    seconds = {name: _seconds_to_prove(fleet) for name, fleet in FLEETS.items()}
    with mock.patch.object(Arithmetic, "find", side_effect=Exhausted):
        peer = _seconds_to_prove(FLEETS["russian"])
    work = "Prove that ten cells on the left means the rest on the right"
    yield faster(f"{work}, `russian`", seconds["russian"], "without `arithmetic`", peer, 2)
    yield across(work, seconds, duration, max)

    for path in public_data("hard/puzzle.jsonl"):
        ours = _seconds_to_solve(FLEETS["russian"], path)
        with mock.patch.object(clauses, "_TIGHT", math.inf):
            peer = _seconds_to_solve(FLEETS["russian"], path)
        yield faster("Solve a tightly packed 9×9 puzzle", ours, "with no bound on waste", peer, 2)
    seconds = {}
    for name, fleet in FLEETS.items():
        rules = fleet.load()
        if rules.geometry.cell_shape == "square" and rules.geometry.wrap == "none":
            (board,) = rules.sample_array(1, 1, uniform=False)
            totals = {"rows": board.sum(axis=1).tolist(), "columns": board.sum(axis=0).tolist()}
            grid = ["?" * rules.width] * rules.height
            seconds[name] = _seconds_to_solve(fleet, {"grid": grid, **totals})
    yield across("Solve a puzzle from its totals alone, on flat squares", seconds, duration, max)


def _against_cp_sat(rules, puzzles):
    """Seconds to solve, to grade and for CP-SAT, taken by turns; its answers; and the solutions."""
    solving = grading = peer = 0
    theirs, found = [], []
    for puzzle in puzzles:
        seconds, solution = timed(partial(rules.solve, puzzle))
        solving += seconds
        grading += timed(solution.to_json)[0]
        seconds, count = timed(partial(peers.cp_sat_solve, puzzle, _PEER_SECONDS))
        peer += seconds
        assert count in (None, {None: 0, True: 1, False: 2}[solution.unique])
        theirs.append(count)
        found.append(solution)
    return solving, grading, peer, theirs, found


def solitaire():
    rules = fleetrules.load("russian")
    made = [puzzle.to_json() for puzzle in rules.puzzles(20, 1, difficulty="medium")]
    # Each library is imported before the clock runs.
    _against_cp_sat(rules, made[:1])
    collections = {
        path.stem: [json.loads(line) for line in path.read_text().splitlines()]
        for path in public_data("solitaire/*.jsonl")
    }
    for name, puzzles in (collections | {"generated medium": made}).items():
        solving, grading, peer, theirs, found = _against_cp_sat(rules, puzzles)
        unfinished = theirs.count(None)
        by = f"CP-SAT, {unfinished} unfinished at {_PEER_SECONDS} s" if unfinished else "CP-SAT"
        work = f"Solve {len(puzzles)} {name} puzzles, with uniqueness"
        if name not in collections:
            # These need no search, so both sides spend their time on building the model.
            yield faster(work, solving, by, peer, 0)._replace(target="")
            continue
        yield faster(work, solving, by, peer, 5)
        yield faster(f"{work} and grades", solving + grading, by, peer, 3)
        grades = Counter(solution.difficulty for solution in found if solution.unique)
        spread = ", ".join(f"{grades[level]} {level}" for level in LEVELS)
        if grades:
            yield Row(
                f"The grades of the {grades.total()} unique {name} puzzles",
                "",
                "",
                spread,
                "",
                True,
            )
