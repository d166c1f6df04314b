"""The marks of board files: which mean water, a hit or a kind, and which ships print with."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from fleetrules import limits
from fleetrules.errors import InputError

# Solitaire's marks: a ship of one cell, a left, right, top and bottom end, and a middle.
PARTS = "o<>^v="
# These make lists, frames and quoted rows, so a grid that printed with them would not read back.
_ROUND_CELLS = "|\"'()[]{}"
_SORTS = ("water", "hit", "missed")
_NEGATIVE = re.compile(r"-[1-9]\d*")
# Such as `sea`, `open sea` or `99`. Two letters, as in `xX`, are more often two marks.
_WORD = re.compile(r"\w[\w ]+\w|\d\d")


class _Override(NamedTuple):
    """Marks as they were, and the text that was then given for some sorts."""

    before: "Marks"
    texts: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Marks:
    """The marks of water, of hit ship cells and of shot water. Any other mark is a ship.

    `water`, `hit` and `missed` hold the marks of one character, and the first of each is the one
    written. A text such as `sea` may be meant as one mark or as three. Both readings are held
    here, and `for_grid` keeps the one that a grid uses.
    """

    water: str = ".0~-"
    hit: str = "_"
    missed: str = "/"
    # For each kind of the fleet, the mark that stands for it alone.
    kinds: tuple[str | None, ...] = ()
    # The marks of several characters, each with its sort.
    long: tuple[tuple[str, str], ...] = ()
    origin: _Override | None = None

    def with_kinds(self, kinds: Sequence[str | None]) -> "Marks":
        for mark in (mark for mark in kinds if mark is not None):
            if len(mark) != 1:
                raise InputError('a mark is one character, such as "M"')
            _refuse_separator(mark)
            _refuse_bracket(mark)
            for sort in _SORTS:
                if mark in getattr(self, sort):
                    raise InputError(f"`{mark}` means {sort} in board files; choose another mark")
        origin = self.origin and self.origin._replace(
            before=replace(self.origin.before, kinds=tuple(kinds))
        )
        return replace(self, kinds=tuple(kinds), origin=origin)

    def override(self, **given: str | None) -> "Marks":
        """These marks with some sorts replaced. A given mark loses its old meaning.

        The keys are `water`, `hit` and `missed`, and `ship` for one mark that is to mean a ship.
        """
        texts = tuple((sort, text) for sort, text in given.items() if text is not None)
        if not texts:
            return self
        try:
            marks = self._replaced(texts, whole=set())
        except InputError:
            # `hit` and `miss` share a letter, so they can only be meant as words.
            marks = self._replaced(texts, whole=_words(texts))
        return replace(marks, origin=_Override(self, texts))

    def _replaced(self, texts: Iterable[tuple[str, str]], whole: set[str]) -> "Marks":
        """A text that is in `whole` is only one mark."""
        new = {
            sort: [text] if text in whole or sort == "ship" else _marks_in(text)
            for sort, text in texts
        }
        owner = {".": "water"}
        for sort, marks in new.items():
            for mark in marks:
                if owner.setdefault(mark, sort) != sort:
                    raise InputError(f"`{mark}` cannot mean both {owner[mark]} and {sort}")
        kept = {sort: [m for m in self.of(sort) if owner.get(m, sort) == sort] for sort in _SORTS}
        result = kept | new
        water, hit, missed = ("".join(m for m in result[sort] if len(m) == 1) for sort in _SORTS)
        return Marks(
            water if "." in water else f"{water}.",
            hit,
            missed,
            tuple(None if mark in owner else mark for mark in self.kinds),
            tuple((mark, sort) for sort in _SORTS for mark in result[sort] if len(mark) > 1),
        )

    def for_grid(self, rows: Sequence[Sequence[str]]) -> "Marks":
        """Where a text such as `sea` fills a cell, it and the other words are one mark each."""
        if not self.long or self.origin is None:
            return self
        used = {mark for mark, _ in self.long}.intersection(chain.from_iterable(rows))
        if not used:
            return self
        before, texts = self.origin
        return before.for_grid(rows)._replaced(texts, whole=used | _words(texts))

    def of(self, sort: str) -> list[str]:
        """All marks of `water`, `hit` or `missed`, the long ones first."""
        return [*(mark for mark, meaning in self.long if meaning == sort), *getattr(self, sort)]

    def as_text(self, sort: str) -> str:
        """The marks of a sort as an option would give them."""
        characters: str = getattr(self, sort)
        marks = self.of(sort)
        if all(mark in characters for mark in marks):
            return characters
        return ",".join(marks)

    @cached_property
    def kind_of(self) -> dict[str, int]:
        return {mark: kind for kind, mark in enumerate(self.kinds) if mark}

    @cached_property
    def _taken(self) -> str:
        return self.water + self.hit + self.missed + "".join(self.kind_of)

    @cached_property
    def wet(self) -> frozenset[str]:
        """Marks of cells without a ship. The empty one is a spreadsheet's empty cell."""
        return frozenset([*self.of("water"), *self.of("missed"), ""])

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


def _words(texts: Iterable[tuple[str, str]]) -> set[str]:
    return {text for _, text in texts if _WORD.fullmatch(text)}


def _marks_in(text: str) -> list[str]:
    """The marks that an option's text may stand for."""
    if listed := "," in text and [mark.strip() for mark in text.split(",") if mark.strip()]:
        for character in "".join(listed).replace(" ", ""):
            _refuse_separator(character)
        return listed
    # Nobody lists a mark twice, so `miss` is surely a word.
    if _NEGATIVE.fullmatch(text) or (_WORD.fullmatch(text) and len(set(text)) < len(text)):
        return [text]
    for character in text:
        _refuse_separator(character)
    return [text, *text] if len(text) > 1 else [*text]


def refuse_unwritable(sort: str, mark: str) -> None:
    """Raise an InputError unless a grid that is written with this mark can be read back."""
    if not isinstance(mark, str) or not mark:
        raise InputError(f"the mark of {sort} must be text of one character or more, not {mark!r}")
    for character in mark:
        _refuse_separator(character)
        _refuse_bracket(character)


def _refuse_bracket(mark: str) -> None:
    if mark in _ROUND_CELLS:
        raise InputError(f"`{mark}` stands round cells in board files; choose another mark")


def _refuse_separator(mark: str) -> None:
    if mark in ",;" or mark.isspace() or not mark.isprintable():
        raise InputError(f"{mark!r} cannot be a mark: it sets cells apart")
