"""`Rulebook` and its parts: a game told in plain English, apart from any format.

All of their texts are plain, and may come from a rule file. Each format escapes them.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from fleetrules.geometry.lattices import Lattice
from fleetrules.geometry.masks import bits
from fleetrules.geometry.shapes import Shape
from fleetrules.model.ruleset import Ruleset

# The marks that every format draws in its own way. Any other mark is shown as itself, in a cell.
FILLED, VITAL, LAND, EMPTY, NO_CELL = "#", "H", "~", ".", " "


@dataclass(frozen=True)
class Picture:
    """A picture in a rulebook: a ship's shape, a weapon's area, or a map of the board.

    Attributes:
        rows: Its marks. `#` is a filled cell, `H` a vital cell, `~` land and a space no cell. `.`
            is water on a map, and a gap in a shape. Any other mark is a filled cell that shows it.
        cells: `"square"`, or `"hex"`, where every second row lies half a cell to the right.
        legend: The meaning of each mark that needs one.
        column_labels: A map's labels from the left. A shape has none.
        row_labels: A map's labels from the top.
        wrap: Which sides of a map are joined: `"none"`, `"across"`, `"down"` or `"both"`.
    """

    rows: tuple[str, ...]
    cells: str = "square"
    # The meaning of each mark that needs explaining.
    legend: Mapping[str, str] = field(default_factory=dict, hash=False)
    # From the left, and from the top.
    column_labels: tuple[str, ...] = ()
    row_labels: tuple[str, ...] = ()
    # The sides that are joined: "none", "across", "down" or "both".
    wrap: str = "none"

    @classmethod
    def of_shape(cls, shape: Shape, lattice: Lattice) -> Self:
        """A ship or a weapon's area by itself."""
        legend = {VITAL: "a vital cell"} if shape.vital else {}
        return cls(tuple(shape.rows()), lattice.name, legend)

    @classmethod
    def of_board(cls, ruleset: Ruleset, place: int = 0, meaning: str = "") -> Self:
        """The board with its land. The cells of `place` are filled, and `meaning` explains them."""
        topology, labels = ruleset.topology, ruleset.labels
        grid = [[NO_CELL] * topology.width for _ in range(topology.height)]
        for mark, cells in ((EMPTY, topology.full), (LAND, ruleset.land), (FILLED, place)):
            for row, column in map(topology.position, bits(cells & topology.full)):
                grid[row][column] = mark
        rows = tuple(map("".join, grid))
        meanings = {FILLED: meaning, LAND: "land"}
        legend = {
            mark: words for mark, words in meanings.items() if words and mark in "".join(rows)
        }
        lattice = topology.lattice.name
        return cls(rows, lattice, legend, labels.columns, labels.rows_from_top, topology.wrap)

    @property
    def is_board(self) -> bool:
        return bool(self.column_labels)

    def to_json(self) -> dict[str, Any]:
        """Give the fields as JSON."""
        return {
            "rows": list(self.rows),
            "cells": self.cells,
            "legend": dict(self.legend),
            "column_labels": list(self.column_labels),
            "row_labels": list(self.row_labels),
            "wrap": self.wrap,
        }


@dataclass(frozen=True)
class Item:
    """What a rulebook says of one subject: a text, with pictures below it.

    Attributes:
        key: The subject, such as `repeat` or `weapon bomb`. It is the same in every book.
        text: The sentences. They may be empty.
        heading: The author's own text, or the name of a weapon, move or ability. It may be empty.
        pictures: A map, or the shapes to choose from.
        is_usual: Whether it goes without saying, so that a short form may leave it out.
    """

    key: str
    text: str
    heading: str = ""
    pictures: tuple[Picture, ...] = ()
    is_usual: bool = False
    subject: str = ""
    is_explanation: bool = False

    @property
    def lead_in(self) -> str:
        """The heading as it stands on the same line as the text, where room is short."""
        if not (self.heading and self.text):
            return self.heading
        return self.heading + (" " if self.heading[-1] in ".!?:" else ". ")

    def to_json(self) -> dict[str, Any]:
        """Give the fields as JSON."""
        return {
            "key": self.key,
            "heading": self.heading,
            "text": self.text,
            "is_usual": self.is_usual,
            "pictures": [picture.to_json() for picture in self.pictures],
        }


@dataclass(frozen=True)
class Section:
    """One part of a rulebook.

    Attributes:
        title: Its title, such as "The fleet".
        items: What it says, subject by subject.
    """

    title: str
    items: tuple[Item, ...]

    def to_json(self) -> dict[str, Any]:
        """Give the fields as JSON."""
        return {"title": self.title, "items": [item.to_json() for item in self.items]}


@dataclass(frozen=True)
class Rulebook:
    """A game in plain English, or only how it differs from another.

    Attributes:
        name: The ruleset's name.
        description: The ruleset's own text.
        base: In a book of changes, the name of the game that it is compared with. Otherwise None.
        sections: The parts of the book, in order.
        title: The name as a player reads it, such as `classic + extra shot`.
        note: The sentence that a book of changes opens with, and all that it has if nothing
            differs.
    """

    name: str
    description: str
    base: str | None
    sections: tuple[Section, ...]
    title: str = ""
    note: str = ""

    @property
    def headline(self) -> str:
        """What every format opens with."""
        return f"Battleship: {self.title}"

    @property
    def items(self) -> Iterable[Item]:
        return (item for section in self.sections for item in section.items)

    def to_json(self) -> dict[str, Any]:
        """Give the book as JSON, which `Rules.format_rulebook` takes back."""
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "base": self.base,
            "note": self.note,
            "sections": [section.to_json() for section in self.sections],
        }
