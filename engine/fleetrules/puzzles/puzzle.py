"""A puzzle that fleetrules has made, as users get it: as JSON, as text or as a picture."""

import textwrap
from typing import Any

from pydantic import PrivateAttr

from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.check.straight import StraightFleet
from fleetrules.compile.compiled import Compiled
from fleetrules.formats.given import Given
from fleetrules.json_schema import always_sent
from fleetrules.pictures import solitaire
from fleetrules.puzzles.grades import Level

# The letters in a line of the rules under a picture. A longer line would make it very wide.
_LINE_LENGTH = 70


class Puzzle(Result):
    """A Solitaire puzzle with exactly one solution. `str()` gives its grid and totals alone.

    Attributes:
        grid: The rows of its hints, with `?` for an unknown cell.
        rows: The number of ship cells in each row.
        columns: The number of ship cells in each column.
        fleet: The ships' lengths. It is None unless those say all that the rules do.
        solution: The solution. The JSON has it, and the text and the picture leave it out.
        ruleset: The name of its ruleset.
        difficulty: Its grade. It is None if none was asked for and the time ran out before it was
            known.
    """

    model_config = always_sent(but=("fleet", "difficulty"))

    grid: list[str]
    rows: list[int]
    columns: list[int]
    fleet: list[int] | None = None
    solution: Layout
    ruleset: str = ""
    difficulty: Level | None = None
    _compiled: Compiled = PrivateAttr()

    def _given(self) -> Given:
        return Given(tuple(self.grid), tuple(self.rows), tuple(self.columns))

    def to_json(self) -> dict[str, Any]:
        """Give the fields as JSON, without those that are None."""
        return {name: value for name, value in super().to_json().items() if value is not None}

    def __str__(self) -> str:
        *rows, totals = str(self._given()).split("\n")
        if self._compiled.topology.lattice.is_hex:
            half_cell = " " * ((len(str(max(self.columns))) + 1) // 2)
            rows[1::2] = [half_cell + row for row in rows[1::2]]
        return "\n".join([*rows, totals])

    def to_text(self, format: str = "text") -> str:
        """Write the puzzle as `"text"`, or on one line as a `"puzzlink"` URL or `"boats"` ID.

        The text is that of `str()`, under comments that name the ruleset and the grade.
        """
        from fleetrules.puzzles.exporting import writer_for

        if write := writer_for(format, self._compiled):
            return write(self._given())
        grade = [f"# difficulty: {self.difficulty}"] if self.difficulty else []
        return "\n".join([f"# ruleset: {self.ruleset}", *grade, str(self)])

    def to_svg(self) -> str:
        """Draw the puzzle, with its fleet and its rules, as an SVG picture."""
        from fleetrules.rulebook.for_layouts import fleet_lines, rules

        ruleset = self._compiled.ruleset
        key = [
            ("or like this" if number else caption, rows)
            for caption, drawings in fleet_lines(ruleset)
            for number, rows in enumerate(drawings)
        ]
        texts = (text for item in rules(ruleset) for text in (item.heading, item.text))
        key += [(line, [""]) for text in texts for line in textwrap.wrap(text, _LINE_LENGTH)]
        heading = f"Solitaire Battleships: {ruleset.title}"
        return solitaire.puzzle(ruleset.labels, ruleset.land, self._given(), key, heading)


def puzzle_of(compiled: Compiled, given: Given, solution: Layout, grade: Level | None) -> Puzzle:
    straight = compiled.derived(StraightFleet.of)
    puzzle = Puzzle(
        grid=list(given.grid),
        rows=[total or 0 for total in given.rows],
        columns=[total or 0 for total in given.columns],
        fleet=list(straight.lengths) if straight else None,
        solution=solution,
        ruleset=compiled.ruleset.full_name,
        difficulty=grade,
    )
    puzzle._compiled = compiled
    return puzzle
