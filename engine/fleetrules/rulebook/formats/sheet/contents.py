"""What goes on each player's sheet, if there is room for it all."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from fleetrules.english.phrases import capitalised, players_named
from fleetrules.model.ruleset import Ruleset
from fleetrules.rulebook import fleet
from fleetrules.rulebook.book import Picture, Rulebook, Section
from fleetrules.wording import shorten

# The letters of a name and of a ruleset's text that are shown. More would crowd out the game.
_LONGEST_NAME, _LONGEST_DESCRIPTION = 120, 1500


class Tally(NamedTuple):
    """One kind of ship under a grid, with a box to tick for each ship that there may be."""

    name: str
    pictures: tuple[Picture, ...]
    fewest: int
    most: int


class Sea(NamedTuple):
    """A blank grid, with the fleet that lies there."""

    title: str
    fleet: tuple[Tally, ...]


class Page(NamedTuple):
    """One player's sheet. `sections` are the rules in short."""

    player: int
    who: str
    headline: str
    description: str
    note: str
    seas: tuple[Sea, ...]
    sections: tuple[Section, ...]


def pages(book: Rulebook, ruleset: Ruleset) -> Iterator[Page]:
    """A page for each player, or for the chosen one alone."""
    sections = tuple(_in_short(book, ruleset))
    for player in range(ruleset.shots.players) if ruleset.player is None else [ruleset.player]:
        yield Page(
            player,
            capitalised(players_named([player]).removeprefix("the ")),
            shorten(book.headline, _LONGEST_NAME),
            shorten(book.description, _LONGEST_DESCRIPTION),
            shorten(book.note, _LONGEST_DESCRIPTION),
            tuple(_seas(ruleset, player)),
            sections,
        )


def _seas(ruleset: Ruleset, player: int) -> Iterator[Sea]:
    """The player's own sea and each rival's. Nobody fires at a teammate's, so it has no grid."""
    yield Sea("Your sea", _fleet(ruleset, player))
    for rival in sorted(ruleset.shots.rivals_of(player)):
        whose = "the enemy" if ruleset.shots.players == 2 else players_named([rival])
        yield Sea(f"{capitalised(whose)}'s sea", _fleet(ruleset, rival))


def _fleet(ruleset: Ruleset, player: int) -> tuple[Tally, ...]:
    return tuple(
        Tally(fleet.name_of(kind), fleet.pictures_of(kind, ruleset), *kind.counts[player])
        for kind in ruleset.kinds
        if kind.counts[player][1]
    )


def _in_short(book: Rulebook, ruleset: Ruleset) -> Iterator[Section]:
    """The book without what is usual, and without what the grids and the fleets show."""
    kinds = {fleet.key_of(kind): kind for kind in ruleset.kinds}
    board = (Picture.of_board(ruleset),)
    is_whole = book.base is None
    for section in book.sections:
        items = [
            replace(item, pictures=()) if item.key in kinds or item.pictures == board else item
            for item in section.items
            if not item.is_usual
            and not (is_whole and item.key in kinds and fleet.is_plain(kinds[item.key]))
        ]
        if items:
            yield Section(section.title, tuple(items))
