"""Draws all seas of a game for `fleetrules play`, side by side as far as the terminal is wide."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from math import ceil

from fleetrules import Geometry, Rules, View
from fleetrules.cli.columns import width
from fleetrules.cli.output import Piece, say
from fleetrules.cli.pictures import Line, picture, tell_joins
from fleetrules.cli.seating import Seating

DECOY, STRUCK_DECOY = "*", "x"
DECOY_LEGEND = {DECOY: "decoy", STRUCK_DECOY: "hit decoy"}
STYLES = {
    "X": "bold red",
    "o": "blue",
    "~": "dim blue",
    "#": "bold",
    "?": "yellow",
    "^": "green",
    DECOY: "magenta",
    STRUCK_DECOY: "magenta",
}
# The columns between two boards. The gap narrows where that lets one more board fit, as it does
# for three boards of 10×10 in 80 columns.
_WIDEST_GAP, _NARROWEST_GAP = 4, 1


def decoy_kinds(rules: Rules) -> set[str]:
    return {kind["kind"] for kind in rules.to_json()["fleet"] if kind["decoy"]}


def limited_reach(view: View) -> list[str] | None:
    """The cells of one sea at which a plain shot may go, or None if the rules do not limit them."""
    reach = view.reach
    return None if reach == view.untried or len(reach) == len(view.geometry.colours) else reach


class Seas:
    """Draws the person's own sea, and their chart of each other one."""

    def __init__(self, rules: Rules, seating: Seating) -> None:
        self._seating, self._decoy_kinds = seating, decoy_kinds(rules)
        self._marks_the_target = rules.target == "next"

    def legend(self, view: View) -> Mapping[str, str]:
        return {**View.LEGEND, **DECOY_LEGEND} if self.decoys(view) else View.LEGEND

    def decoys(self, view: View) -> set[str]:
        """The cells of the person's decoys."""
        return {c for ship in view.own.ships if ship.kind in self._decoy_kinds for c in ship.cells}

    def draw(self, view: View) -> None:
        """If it is the person's move and their reach is limited, it stands in brackets."""
        geometry, targets = view.geometry, view.targets if view.shots_left else ()
        boards = [_titled("Your fleet", geometry, self._own_chart(view))]
        for player in self._seating.others:
            sea = view.against(player)
            reach = limited_reach(sea) if player in targets else None
            title = self._title(view, player, player in targets)
            boards.append(_titled(title, geometry, sea.target_chart(), reach or ()))
        _print_side_by_side(boards)
        tell_joins(geometry)

    def _own_chart(self, view: View) -> list[list[str]]:
        decoys, marks = self.decoys(view), {"#": DECOY, "X": STRUCK_DECOY}
        return [
            [marks[mark] if cell in decoys else mark for cell, mark in zip(*row, strict=True)]
            for row in zip(view.geometry.cells, view.own_chart(), strict=True)
        ]

    def _title(self, view: View, player: int, is_target: bool) -> str:
        seating = self._seating
        if seating.is_for_two:
            return "Their waters"
        notes = {
            "ally": player in seating.mates,
            "target": is_target and self._marks_the_target,
            "out": player in view.out,
        }
        noted = ", ".join(note for note, holds in notes.items() if holds)
        return f"Player {player} ({noted})" if noted else f"Player {player}"


def _titled(
    title: str, geometry: Geometry, chart: list[list[str]], in_reach: Iterable[str] = ()
) -> list[Line]:
    return [[(f" {title}", "bold")], *picture(geometry, chart, in_reach, STYLES, brackets="cyan")]


def _width(line: Line) -> int:
    return sum(width(text) for text, _ in line)


def _print_side_by_side(boards: Sequence[list[Line]]) -> None:
    """Prints boards of one size in as few rows as fit, with about as many in each row."""
    columns = shutil.get_terminal_size().columns
    # On hexagons, every other line is longer.
    size = max(_width(line) for _, *lines in boards for line in lines)
    title_size = max(_width(title) for title, *_ in boards)
    widest = max(size, title_size)
    most = 1 + max(0, columns - widest) // max(size + _NARROWEST_GAP, title_size)
    in_a_row = ceil(len(boards) / ceil(len(boards) / most))
    step = min(max(size + _WIDEST_GAP, title_size), (columns - widest) // max(1, in_a_row - 1))
    for first in range(0, len(boards), in_a_row):
        say()
        for *lines, last in zip(*boards[first : first + in_a_row], strict=True):
            pieces: list[Piece] = []
            for line in lines:
                pieces += [*line, " " * (step - _width(line))]
            say(*pieces, *last)
