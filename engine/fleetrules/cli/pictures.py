"""Boards for people, with their labels."""

from collections.abc import Iterable, Sequence

from fleetrules.check.report import Violation
from fleetrules.cli.columns import flush_right, widest
from fleetrules.cli.output import Piece, say
from fleetrules.geometry.labels import Labels

Line = list[Piece]


def picture(
    labels: Labels,
    rows: Sequence[Sequence[str]],
    marked: Iterable[str] = (),
    styles: dict[str, str] | None = None,
) -> list[Line]:
    """Marked cells stand in brackets, so that they show without colour."""
    topology, faulty = labels.topology, set(marked)
    size = widest((*labels.columns, *(mark for row in rows for mark in row)))
    margin = widest(labels.rows) + 1
    styles = {".": "dim"} | (styles or {})
    heading = "".join(f" {flush_right(label, size)}" for label in labels.columns)
    lines: list[Line] = [[(" " * (margin + 1) + heading + " ", "dim")]]
    for r, (label, row) in enumerate(zip(labels.rows_from_top, rows, strict=True)):
        flags = [
            False,
            *(labels.name[topology.cell(r, c)] in faulty for c in range(topology.width)),
            False,
        ]
        line: Line = [(f"{flush_right(label, margin)} ", "dim")]
        for c, mark in enumerate([*row, None]):
            # One pair of brackets goes round a run of marked cells.
            gap = " " if flags[c] == flags[c + 1] else "[" if flags[c + 1] else "]"
            line.append((gap, "bold red"))
            if mark is not None:
                style = "bold red" if flags[c + 1] else styles.get(mark or ".", "")
                line.append((flush_right(mark or ".", size), style))
        lines.append(line)
    return lines


def show(
    labels: Labels, rows: Sequence[Sequence[str]], violations: Sequence[Violation] = ()
) -> None:
    if (len(rows), len(rows[0])) == (labels.topology.height, labels.topology.width):
        for line in picture(labels, rows, (cell for v in violations for cell in v.cells)):
            say(*line)
    for violation in violations:
        where = f" ({violation.file}:{violation.line})"
        say("  ", (violation.rule, "bold"), f": {violation.message}", (where, "dim"))
