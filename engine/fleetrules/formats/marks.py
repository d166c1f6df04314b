"""What the marks in a board file stand for."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from fleetrules import limits
from fleetrules.errors import InputError

# Solitaire's marks: a ship of one cell, a left, right, top and bottom end, and a middle.
PARTS = "o<>^v="


@dataclass(frozen=True)
class Marks:
    """Any other mark is a ship. The first mark of each sort is the one written."""

    water: str = ".0~-"
    hit: str = "_"
    missed: str = "/"

    def override(self, **given: str | None) -> "Marks":
        """These marks with some sorts replaced. A given mark loses its old meaning."""
        new = {sort: marks for sort, marks in given.items() if marks is not None}
        owner = {".": "water"}
        for sort, marks in new.items():
            for mark in marks:
                if mark in ",;" or mark.isspace() or not mark.isprintable():
                    raise InputError(f"{mark!r} cannot be a mark: it sets cells apart")
                if owner.setdefault(mark, sort) != sort:
                    raise InputError(f"`{mark}` cannot mean both {owner[mark]} and {sort}")
        old = {"water": self.water, "hit": self.hit, "missed": self.missed}
        kept = {
            sort: "".join(mark for mark in marks if owner.get(mark, sort) == sort)
            for sort, marks in old.items()
        }
        result = kept | new
        if "." not in result["water"]:
            result["water"] += "."
        return Marks(**result)

    @cached_property
    def wet(self) -> frozenset[str]:
        """Marks of cells without a ship. The empty one is a spreadsheet's empty cell."""
        return frozenset([*self.water, *self.missed, ""])

    @cached_property
    def for_ships(self) -> str:
        """A mark for each ship of a layout. They sort in this order too."""
        reserved = self.water + self.hit + self.missed
        characters = map(chr, range(ord("A"), 0x10000))
        usable = (c for c in characters if (c.isupper() or c.islower()) and c not in reserved)
        return "".join(islice(usable, limits.SHIPS + 2))

    @property
    def ship(self) -> str:
        """One mark for every ship."""
        return self.for_ships[0] if "#" in self.water + self.hit + self.missed else "#"
