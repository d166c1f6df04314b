"""`suite`: makes a test suite of boards with their verdicts, for people who write a validator."""

import itertools
import json
import os
import random
from collections.abc import Iterator
from pathlib import Path

from pydantic import PrivateAttr

from fleetrules import limits
from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.report import Result, Violation
from fleetrules.compile.compiled import Compiled
from fleetrules.errors import InputError
from fleetrules.files import write_new
from fleetrules.formats.board import Board
from fleetrules.formats.marks import Marks
from fleetrules.pictures import handout, sheets
from fleetrules.validators.boards import one_mark
from fleetrules.validators.picking import Grid, Misses, valid_boards
from fleetrules.validators.programs import BOARDS_A_RUN, codeforces_input

_TASK = "Which of these boards are valid? A valid board has just this fleet, and keeps the rules."


class Case(Result):
    """One board of a suite, with its verdict.

    Attributes:
        grid: Its rows, with one mark for all ships.
        valid: Whether it is valid.
        fault: The sort of near miss, or None if it is valid.
        violations: The ways in which it breaks the rules.
    """

    grid: list[str]
    valid: bool
    fault: str | None
    violations: list[Violation]


class Suite(Result):
    """Valid boards and near misses with their verdicts, for testing other people's validators.

    Attributes:
        cases: The boards, in a shuffled order. `--json` prints them one to a line.
        left_out: The sorts of near miss for which the suite had too few boards.
    """

    cases: list[Case]
    left_out: list[str]
    _compiled: Compiled = PrivateAttr()

    @property
    def n_for_every_sort(self) -> int:
        """The fewest boards with which no sort of near miss is left out."""
        sorts = len({case.fault for case in self.cases if case.fault}) + len(self.left_out)
        return next(n for n in itertools.count(1) if n - _fewest_valid(n) >= sorts)

    def files(self) -> dict[str, str]:
        """Give the text of each file that `save` writes, by its name."""
        starts, files = range(0, len(self.cases), BOARDS_A_RUN), {}
        for number, start in enumerate(starts, 1):
            name = f"{number:0{max(2, len(str(len(starts))))}}"
            cases = self.cases[start : start + BOARDS_A_RUN]
            files[f"{name}.in"] = codeforces_input([one_mark(case.grid) for case in cases])
            files[f"{name}.out"] = "".join("YES\n" if case.valid else "NO\n" for case in cases)
        lines = (json.dumps(case.to_json(), ensure_ascii=False) + "\n" for case in self.cases)
        return files | {"cases.jsonl": "".join(lines), "sheet.html": self._sheet() + "\n"}

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the suite's files into a folder: all of them or none, and never over another."""
        write_new(Path(folder), self.files())

    def _sheet(self) -> str:
        """An HTML page to print: the rules and the boards, and then a key with the verdicts."""
        from fleetrules.rulebook.for_layouts import introduction

        ruleset = self._compiled.ruleset
        front = [
            handout.paragraph(_TASK),
            *introduction(ruleset),
            handout.figures(ruleset.topology, handout.TO_READ, self._boards()),
        ]
        rows = (
            (str(number), "valid" if case.valid else "invalid", _why(case))
            for number, case in enumerate(self.cases, 1)
        )
        key = handout.table(("Board", "Verdict", "Why"), rows)
        return handout.document(f"Battleship boards: {ruleset.full_name}", front, "Key", key)

    def _boards(self) -> Iterator[tuple[str, str]]:
        ruleset = self._compiled.ruleset
        for number, case in enumerate(self.cases, 1):
            name, drawing = f"Board {number}", sheets.Drawing(one_mark(case.grid, " ", "."))
            yield name, "".join(sheets.boards(ruleset.labels, ruleset.land, [drawing], 1, name))


def _why(case: Case) -> str:
    return f"{case.fault}: {'; '.join(v.message for v in case.violations)}" if case.fault else ""


def _fewest_valid(boards: int) -> int:
    return max(boards // 3, 1)


def suite(compiled: Compiled, count: int, seed: int | None, budget: Budget) -> Suite:
    """A suite of `count` boards.

    Half of them are valid. That share falls as far as a third, to make room for one near miss of
    every sort.
    """
    if not 0 < count <= limits.SUITE_BOARDS:
        raise InputError(f"a suite has from 1 to {limits.SUITE_BOARDS:,} boards, not {count:,}")
    rng = random.Random(seed)
    valid = valid_boards(compiled, count, rng, budget)
    misses = Misses(compiled, rng, budget)
    wanted = max(count // 2, len(misses.faults))
    room = count - min(max(count - wanted, _fewest_valid(count)), len(valid))
    boards: list[tuple[Grid, str | None]] = []
    for board in itertools.islice(misses, room):
        boards.append(board)
        budget.report(len(boards) / room)
    boards += [(grid, None) for grid in valid[: count - len(boards)]]
    # Small rules may have too few boards, and then they come again.
    boards = list(itertools.islice(itertools.cycle(boards), count))
    rng.shuffle(boards)
    # To the checker, as to those who get the boards, no mark stands for a kind.
    judge = Checker(compiled, Marks(".", "", ""))
    taken = "".join(itertools.chain(compiled.marks.wet, compiled.marks.hit, compiled.marks.kind_of))
    mark = compiled.marks.for_ships[0] if "#" in taken else "#"

    def case(grid: Grid, fault: str | None) -> Case:
        report = judge.check(Board(grid), budget, lenient=True)
        if report.valid == bool(fault):
            raise AssertionError(f"the checker does not agree that {fault or 'a board is valid'}")
        rows = one_mark(grid, mark, ".")
        return Case(grid=rows, valid=report.valid, fault=fault, violations=report.violations)

    shown = {fault for _, fault in boards}
    made = Suite(
        cases=[case(*board) for board in budget.watching(boards)],
        left_out=[fault for fault in misses.faults if fault not in shown],
    )
    made._compiled = compiled
    return made
