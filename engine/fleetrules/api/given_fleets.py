"""Reads and checks the boards that a caller gives to `simulate` as its `fleets`."""

import io
import os
import random
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from fleetrules import limits
from fleetrules.api.inputs import boards_of
from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.check.report import Report
from fleetrules.errors import BoardError, InputError
from fleetrules.files import open_bytes, reporting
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

    def fleets(self, checker: Checker, under: str, seed: int, budget: Budget) -> GivenFleets:
        """A layout for each board, read with the checker's marks. Each board has the time-out.

        `under` is what messages call the rules. A grid of 0 and 1 may not show where touching ships
        end, and the seed then chooses among its layouts.
        """
        layouts: list[Layout] = []
        ambiguous, rng = 0, random.Random(f"readings {seed}")
        is_empty = isinstance(self._source, list | tuple) and not self._source
        for board in () if is_empty else boards_of(checker.notation, self._opened()):
            readings = list(islice(checker.layouts(board, budget.renewed()), _MOST_READINGS))
            if not readings:
                where = f"{board.file}:{board.line}: " if board.file else ""
                heading = f"{where}board {len(layouts) + 1} is invalid under {under}"
                raise InvalidFleet(heading, checker.check(board, budget.renewed()))
            layouts.append(Layout(checker.compiled, rng.choice(readings)))
            ambiguous += len(readings) > 1
        if not layouts:
            raise BoardError(f"{self._name or '`fleets`'} has no boards")
        return GivenFleets(layouts, ambiguous)
