"""Strategies for the ways in which people write boards down."""

from typing import NamedTuple

from hypothesis import strategies as st

LETTERS = "ABCDEFGHIJ"
TITLES = [
    "Battleship", "BATTLESHIP", "Player 1", "Board 10", "Board 7:", "My fleet, v2.0", "board_0001",
    "2024-01-05", "05.01.2024", "2020-10-10 00:00:00", "Saved on 2024-01-05", "=== Round 2 ===",
    "Поле игрока", "Here is the board that I drew for you today", "P1", "10x10", "[board]",
    "# a comment", "# 1", "#2", "3)", "// note", "```", "Ann vs. Bob", "Game 1 - Ann",
]  # fmt: skip
FOOTERS = ["Made by Ann", "# the end", "```", "2024-01-05", "Good luck!", "20 cells"]
DIVIDERS = "=-*_~#─"


class Style(NamedTuple):
    ship: str
    water: str
    between: str
    # What stands before and after the cells of a row.
    sides: tuple[str, str]
    row_labels: tuple[str, ...]
    column_labels: tuple[str, ...]
    edge: str

    def row(self, cells, label=None):
        line = self.between.join(self.ship if cell == "#" else self.water for cell in cells)
        before, after = self.sides
        if label is None:
            return before + line + after
        if self.between.strip():
            return before + label + self.between + line + after
        return f"{label:>2}{self.between or ' '}{before}{line}{after}"

    def grid(self, rows):
        lines = list(map(self.row, rows, self.row_labels or [None] * len(rows)))
        if self.edge:
            edge = f"+{self.edge * (len(self.row(rows[0])) - 2)}+"
            lines = [edge, *lines, edge]
        if labels := self.column_labels:
            corner = [""] * bool(self.row_labels)
            before, after = self.sides if self.between.strip() else ("", "")
            lines.insert(0, before + self.between.join([*corner, *labels]) + after)
        return lines


@st.composite
def styles(draw, width, height, labelled=True):
    between = draw(st.sampled_from(["", "", " ", "  ", ",", ", ", ";", "\t", "|", " | "]))
    waters = [".", "0", "~", "-"] + [""] * (between in (",", ";", "\t"))
    sides = [("", ""), ("", ""), ("    ", "")] if between != "\t" else [("", "")]
    sides += {"": [("|", "|"), ('"', '",')], " ": [("| ", " |")], " | ": [("| ", " |")]}.get(
        between, []
    )
    before, after = draw(st.sampled_from(sides))

    def labels(count):
        known = [LETTERS[:count], range(1, count + 1), range(count)] if labelled else []
        return tuple(map(str, draw(st.sampled_from([(), (), *known]))))

    return Style(
        draw(st.sampled_from("#1X*S+")),
        draw(st.sampled_from(waters)),
        between,
        (before, after),
        labels(height) if before != '"' else (),
        labels(width),
        draw(st.sampled_from(["", "-"])) if before.startswith("|") else "",
    )


@st.composite
def grids(draw, width, height):
    """Rows of `#` and `.`, with some of each."""
    cells = draw(st.sets(st.integers(0, width * height - 1), min_size=1, max_size=width * 2))
    flat = "".join(".#"[cell in cells] for cell in range(width * height))
    return [flat[at : at + width] for at in range(0, len(flat), width)]


def dividers(width):
    lengths = st.sampled_from([3, width, width, width + 2, 2 * width - 1, 40])
    return st.builds(str.__mul__, st.sampled_from(DIVIDERS), lengths)


def decoration(width, words):
    return st.lists(st.just("") | st.sampled_from(words) | dividers(width), max_size=2)


def saved(lines):
    endings = st.sampled_from(["\n", "\n", "\r\n", "\r", "\n\n"])
    return st.builds(
        lambda mark, end: mark + end.join(lines) + end, st.sampled_from(["", "\ufeff"]), endings
    )
