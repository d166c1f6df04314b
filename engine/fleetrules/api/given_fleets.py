"""Reads and checks the boards that a caller gives to `simulate` as its `fleets`."""

import io
import os
import random
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from fleetrules import limits
from fleetrules.api.inputs import boards_of
from fleetrules.api.rules import Rules
from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.check.report import Report
from fleetrules.errors import BoardError, InputError
from fleetrules.files import open_bytes, reporting
from fleetrules.formats.board import Board
from fleetrules.play.shoot import InvalidBoard
from fleetrules.simulation.dealing import GivenFleets

# A grid of many touching ships can mean very many layouts. One is chosen among this many.
_MOST_READINGS = 100


class InvalidFleet(InvalidBoard):
    """The error for an invalid board among many. Its message says which board that is."""

    def __init__(self, heading: str, report: Report) -> None:
        super().__init__(report.violations, report)
        self.args = heading, report

    def __str__(self) -> str:
        return "\n  ".join([self.args[0], *map(str, self.violations)])


def _names_a_file(source: Any) -> bool:
    """Whether it is text that names a file, or looks like a file's name, such as `boards.txt`."""
    if not isinstance(source, str):
        return False
    return os.path.exists(source) or bool(re.fullmatch(r"[\w/\\:.~-]*\w\.[a-z]{3,5}", source))


class Boards:
    """The caller's boards, in any form that `check_each` takes, or as the name of their file.

    They are kept in memory, since several rulesets may read them and a pipe can be read only once.
    """

    def __init__(self, source: Any) -> None:
        self._name = ""
        if isinstance(source, os.PathLike) or _names_a_file(source):
            self._name = os.fspath(source)
            with open_bytes(Path(source)) as stream:
                source = self._content(stream)
        elif hasattr(source, "read"):
            self._name = str(getattr(source, "name", ""))
            source = self._content(source)
        self._source = list(source) if isinstance(source, Iterator) else source

    def _content(self, stream: Any) -> bytes:
        name = self._name or "the file of boards"
        with reporting("read", Path(name)):
            data = stream.read(limits.FLEETS_BYTES + 1)
        content: bytes = data.encode() if isinstance(data, str) else data
        if len(content) > limits.FLEETS_BYTES:
            raise InputError(f"{name} is larger than the limit of {limits.FLEETS_BYTES / 1e6:g} MB")
        if content.startswith(b"<svg"):
            raise BoardError(f"{name} is a picture; save the boards as grids, JSON or .npy")
        return content

    def _opened(self) -> Any:
        if not isinstance(self._source, bytes):
            return self._source
        stream = io.BytesIO(self._source)
        stream.name = self._name
        return io.BufferedReader(stream)

    def fleets(self, rules: Rules, under: str, seed: int, budget: Budget) -> GivenFleets:
        """The layout of each board, for each player for whom it is valid. Each has the time-out.

        `under` is what messages call the rules. A grid of 0 and 1 may not show where touching ships
        end, and the seed then chooses among its layouts.
        """
        alike = rules._compiled.ruleset.alike
        checkers = {first: rules.for_player(first)._checker for first in dict.fromkeys(alike)}
        layouts: dict[int, list[Layout]] = {first: [] for first in checkers}
        count, ambiguous, rng = 0, 0, random.Random(f"readings {seed}")
        for count, board in enumerate(self._read(checkers), 1):
            readings = {
                first: list(islice(checker.layouts(board, budget.renewed()), _MOST_READINGS))
                for first, checker in checkers.items()
            }
            if not any(readings.values()):
                raise _invalid(board, f"board {count} is invalid under {under}", checkers, budget)
            for first, found in readings.items():
                if found:
                    layouts[first].append(Layout(checkers[first].compiled, rng.choice(found)))
            ambiguous += any(len(found) > 1 for found in readings.values())
        name = self._name or "`fleets`"
        if not count:
            raise BoardError(f"{name} has no boards")
        for first, checker in checkers.items():
            if not layouts[first]:
                raise BoardError(
                    f"the players' fleets differ under {under}, and {name} has no board that is "
                    f"valid for {checker.compiled.ruleset.whose}; add some, as from "
                    f"`sample --player {first}`"
                )
        return GivenFleets(alike, layouts, count, ambiguous)

    def _read(self, checkers: Mapping[int, Checker]) -> Iterator[Board]:
        """The boards, each of which may have as many ships as any player has."""
        if isinstance(self._source, list | tuple) and not self._source:
            return iter(())
        sizes = [checker.notation.ships for checker in checkers.values()]
        ships = range(min(size.start for size in sizes), max(size.stop for size in sizes))
        return boards_of(checkers[0].notation._replace(ships=ships), self._opened())


def _invalid(
    board: Board, heading: str, checkers: Mapping[int, Checker], budget: Budget
) -> InvalidFleet:
    """The error for a board that is no player's, with the reasons of the one whom it fits best."""
    reports = {checker: checker.check(board, budget.renewed()) for checker in checkers.values()}
    nearest = min(reports, key=lambda checker: len(reports[checker].violations))
    if len(checkers) > 1:
        heading += f" for every player; for {nearest.compiled.ruleset.whose}:"
    where = f"{board.file}:{board.line}: " if board.file else ""
    return InvalidFleet(where + heading, reports[nearest])
