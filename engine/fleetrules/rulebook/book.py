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
    """Rows of marks with a legend: a shape, or the whole board.

    Only a picture of the board has labels, and there `EMPTY` is open water. In a shape it is a gap.
    `cells` is "square" or "hex", and on hexagons every second row lies half a cell to the right.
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

    `key` names the subject, such as `repeat` or `weapon bomb`, so that the items of two books can
    be paired. `heading` is the author's own text, or a tool's name. `is_usual` marks what goes
    without saying, which the short form leaves out.

    The last two fields tell a book of changes what to say if only the base game has the item. It
    names the `subject`, such as "the bomb", or else quotes the text. It says nothing of an item
    that `is_explanation` of others.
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
        return {
            "key": self.key,
            "heading": self.heading,
            "text": self.text,
            "is_usual": self.is_usual,
            "pictures": [picture.to_json() for picture in self.pictures],
        }


@dataclass(frozen=True)
class Section:
    """The items under one title, such as "The fleet"."""

    title: str
    items: tuple[Item, ...]

    def to_json(self) -> dict[str, Any]:
        return {"title": self.title, "items": [item.to_json() for item in self.items]}


@dataclass(frozen=True)
class Rulebook:
    """A game in plain English, or only how it differs from another.

    `name` and `description` are the ruleset's, and `title` is the name as a player reads it.
    `base` is the name of the game that a book of changes is compared with, and otherwise None.
    `note` is the sentence that such a book opens with, and all that it has if nothing differs.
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
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "base": self.base,
            "note": self.note,
            "sections": [section.to_json() for section in self.sections],
        }
