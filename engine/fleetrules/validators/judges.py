"""`judge`: answers the input of two programming contests' Battleship problems, in their formats.

Each format fixes the marks and the order of the lines. The ruleset decides which boards are valid.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import BinaryIO

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.compile.compiled import Compiled
from fleetrules.errors import InputError
from fleetrules.formats.board import Board, located
from fleetrules.formats.marks import Marks
from fleetrules.formats.reading import chunks_of, whole_lines
from fleetrules.geometry.labels import Labels, letters, numbers
from fleetrules.play.shoot import shoot
from fleetrules.wording import choices, plural, shorten

# The lines that are not blank, without their spaces, each after its line number.
Lines = Iterator[tuple[int, str]]
# It takes the rules, the input with its name, and the budget, and gives the lines of output.
Judge = Callable[[Compiled, str | BinaryIO, str, Budget], Iterator[str]]


def _lines(source: str | BinaryIO, file: str) -> Lines:
    numbered = enumerate(whole_lines(chunks_of(source, file), file), 1)
    return ((number, "".join(text.split())) for number, text in numbered if text.strip())


def _board(lines: Lines, compiled: Compiled, alphabet: str, file: str, after: int) -> Board:
    """Reads the next board. `after` is the line to blame if the input has already ended."""
    topology = compiled.topology
    rows = list(islice(lines, topology.height))
    for number, row in rows:
        if len(row) != topology.width or not re.fullmatch(f"[{re.escape(alphabet)}]*", row):
            expected = f"{plural(topology.width, 'mark')} out of `{alphabet}`"
            raise located(file, number, f"expected a row of {expected}, found `{shorten(row)}`")
    if len(rows) < topology.height:
        message = f"the input ends {plural(topology.height - len(rows), 'row')} short of a board"
        raise located(file, rows[-1][0] if rows else after, message)
    return Board([row for _, row in rows], file=file, line=rows[0][0])


def _expect_end(lines: Lines, file: str, what: str) -> None:
    if extra := next(lines, None):
        raise located(file, extra[0], f"there is more input after {what}")


def codeforces(
    compiled: Compiled, source: str | BinaryIO, file: str, budget: Budget
) -> Iterator[str]:
    """Codeforces 100H: a count and that many boards, each answered with YES or NO."""
    checker, lines = Checker(compiled, Marks("0", "", "")), _lines(source, file)
    line, count = next(lines, (1, ""))
    if not re.fullmatch("[0-9]{1,18}", count):
        raise located(file, line, "the first line must be the number of boards")
    for _ in range(int(count)):
        board = _board(lines, compiled, "*0", file, line)
        line = board.line + len(board.rows)
        yield "YES" if checker.check(board, budget.renewed(), lenient=True).valid else "NO"
    _expect_end(lines, file, f"the {plural(int(count), 'board')} that the first line promises")


def codingame(
    player: int | None, compiled: Compiled, source: str | BinaryIO, file: str, budget: Budget
) -> Iterator[str]:
    """CodinGame: a shot and a board of `player`, answered with the reply or with INVALID."""
    checker, lines = Checker(compiled, Marks(".", "_", "")), _lines(source, file)
    topology = compiled.topology
    line, shot = next(lines, (1, ""))
    cell = Labels(topology, letters(topology.width), numbers(topology.height)).find(shot)
    if cell is None:
        raise located(
            file, line, f"the first line must be a shot such as A1, not `{shorten(shot)}`"
        )
    board = _board(lines, compiled, ".+_", file, line)
    _expect_end(lines, file, "the board")
    if checker.check(board, budget, lenient=True).valid:
        moves = [compiled.labels.name[cell]]
        yield next(shoot(checker, board, moves, budget, player=player))[0].say
    else:
        yield "INVALID"


def judge_input(
    protocol: str, compiled: Compiled, player: int | None, source: str | BinaryIO, budget: Budget
) -> Iterator[str]:
    """The lines of output for this input, in the format of the contest named `protocol`."""
    judges: dict[str, Judge] = {"codeforces": codeforces, "codingame": partial(codingame, player)}
    if protocol not in judges:
        raise InputError(f"no judge named `{protocol}`; {choices(protocol, judges)}")
    return judges[protocol](compiled, source, str(getattr(source, "name", "")), budget)
