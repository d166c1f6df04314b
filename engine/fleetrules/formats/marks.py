"""What the marks in a board file stand for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from fleetrules import limits
from fleetrules.errors import InputError

# Solitaire's marks: a ship of one cell, a left, right, top and bottom end, and a middle.
PARTS = "o<>^v="
# These make lists, frames and quoted rows, so a grid that printed with them would not read back.
_ROUND_CELLS = "|\"'()[]{}"


@dataclass(frozen=True)
class Marks:
    """Any other mark is a ship. The first mark of each sort is the one written."""

    water: str = ".0~-"
    hit: str = "_"
    missed: str = "/"
    # For each kind of the fleet, the mark that stands for it alone.
    kinds: tuple[str | None, ...] = ()

    def with_kinds(self, kinds: Sequence[str | None]) -> "Marks":
        for mark in (mark for mark in kinds if mark is not None):
            if len(mark) != 1:
                raise InputError('a mark is one character, such as "M"')
            _refuse_separator(mark)
            if mark in _ROUND_CELLS:
                raise InputError(f"`{mark}` stands round cells in board files; choose another mark")
            for sort in ("water", "hit", "missed"):
                if mark in getattr(self, sort):
                    raise InputError(f"`{mark}` means {sort} in board files; choose another mark")
        return replace(self, kinds=tuple(kinds))

    def override(self, **given: str | None) -> "Marks":
        """These marks with some sorts replaced. A given mark loses its old meaning."""
        new = {sort: marks for sort, marks in given.items() if marks is not None}
        owner = {".": "water"}
        for sort, marks in new.items():
            for mark in marks:
                _refuse_separator(mark)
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
        kinds = tuple(None if mark in owner else mark for mark in self.kinds)
        return Marks(**result, kinds=kinds)

    @cached_property
    def kind_of(self) -> dict[str, int]:
        return {mark: kind for kind, mark in enumerate(self.kinds) if mark}

    @cached_property
    def _taken(self) -> str:
        return self.water + self.hit + self.missed + "".join(self.kind_of)

    @cached_property
    def wet(self) -> frozenset[str]:
        """Marks of cells without a ship. The empty one is a spreadsheet's empty cell."""
        return frozenset([*self.water, *self.missed, ""])

    @cached_property
    def for_ships(self) -> str:
        """A mark for each ship of a layout. They sort in this order too."""
        characters = map(chr, range(ord("A"), 0x10000))
        usable = (c for c in characters if (c.isupper() or c.islower()) and c not in self._taken)
        return "".join(islice(usable, limits.SHIPS + 2))

    def of_fleet(self, kinds: Iterable[int]) -> Iterable[str]:
        """What ships of these kinds print with: their kind's mark, or else one of their own."""
        if not self.kind_of:
            return self.for_ships
        letters = iter(self.for_ships)
        return [self.kinds[kind] or next(letters) for kind in kinds]


def _refuse_separator(mark: str) -> None:
    if mark in ",;" or mark.isspace() or not mark.isprintable():
        raise InputError(f"{mark!r} cannot be a mark: it sets cells apart")
