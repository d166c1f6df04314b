"""Draws boards in the terminal, with their labels and with brackets round cells at fault."""

from collections.abc import Iterable, Sequence

from fleetrules import Geometry, Violation
from fleetrules.cli.columns import flush_right, widest
from fleetrules.cli.output import say

Line = list[tuple[str, str]]

_FAULT = "bold red"
_JOINS = {
    "across": "the left side joins the right",
    "down": "the top joins the bottom",
    "both": "the left side joins the right, and the top joins the bottom",
}


class GridSpacing:
    """The widths that line up a board's labels and cells. Each cell has a gap before it."""

    def __init__(self, geometry: Geometry, texts: Iterable[str], gap: int, indent: int) -> None:
        self._rows = geometry.rows
        self._margin = widest(self._rows) + indent
        self.size = widest((*geometry.columns, *texts))
        self._shift = 0
        if geometry.cell_shape == "hex":
            # Half a cell must be a whole number of columns.
            self.size += (self.size + gap) % 2
            self._shift = (self.size + gap) // 2

    @property
    def corner(self) -> str:
        """What comes before the columns' labels."""
        return " " * (self._margin + 1)

    def start(self, row: int) -> tuple[str, str]:
        """The row's label, and on hexagons the shift of every other row."""
        shift = " " * (self._shift * (row % 2))
        return f"{flush_right(self._rows[row], self._margin)} {shift}", "dim"


def picture(
    geometry: Geometry,
    rows: Sequence[Sequence[str]],
    marked: Iterable[str] = (),
    styles: dict[str, str] | None = None,
    brackets: str = _FAULT,
) -> list[Line]:
    """The lines of a board. `styles` has a Rich style for each mark, and `brackets` is one too.

    The `marked` cells stand in brackets, so that they show without colour.
    """
    chosen = set(marked)
    blank = set(geometry.holes) - chosen
    spacing = GridSpacing(geometry, (mark for row in rows for mark in row), gap=1, indent=1)
    styles = {".": "dim"} | (styles or {})
    heading = "".join(f" {flush_right(label, spacing.size)}" for label in geometry.columns)
    lines: list[Line] = [[(f"{spacing.corner}{heading} ", "dim")]]
    for number, (names, row) in enumerate(zip(geometry.cells, rows, strict=True)):
        line, in_brackets = [spacing.start(number)], False
        for name, written in zip(names, row, strict=True):
            mark, is_marked = written or ".", name in chosen
            if mark == "." and name in blank:
                mark = " "
            line.append((_gap(in_brackets, is_marked), brackets))
            style = brackets if is_marked else styles.get(mark, "")
            line.append((flush_right(mark, spacing.size), style))
            in_brackets = is_marked
        lines.append([*line, (_gap(in_brackets, False), brackets)])
    return lines


def _gap(after_marked: bool, before_marked: bool) -> str:
    """The character between two cells. One pair of brackets goes round a run of marked cells."""
    if after_marked == before_marked:
        return " "
    return "[" if before_marked else "]"


def tell_joins(geometry: Geometry) -> None:
    if joins := _JOINS.get(geometry.wrap):
        say((f"  ({joins})", "dim"))


def show(
    geometry: Geometry, rows: Sequence[Sequence[str]], violations: Sequence[Violation] = ()
) -> None:
    """Prints a board with its cells at fault, if it has the right size, and then the violations."""
    if (len(rows), len(rows[0])) == (len(geometry.rows), len(geometry.columns)):
        for line in picture(geometry, rows, (cell for v in violations for cell in v.cells)):
            say(*line)
        tell_joins(geometry)
    for violation in violations:
        where = f" ({violation.file}:{violation.line})"
        say("  ", (violation.rule, "bold"), f": {violation.message}", (where, "dim"))
