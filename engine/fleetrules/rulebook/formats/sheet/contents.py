"""What goes on each player's sheet, if there is room for it all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fleetrules.english.phrases import capitalised, players_named
from fleetrules.model.ruleset import Kind, Ruleset
from fleetrules.rulebook import fleet
from fleetrules.rulebook.book import Item, Picture, Rulebook, Section
from fleetrules.wording import shorten

# The letters of a name and of a ruleset's text that are shown. More would crowd out the game.
_LONGEST_NAME, _LONGEST_DESCRIPTION = 120, 1500
# Pictures with more cells than this in all cannot be made out in a list of ships.
_MOST_CELLS_IN_A_TALLY = 200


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
    fleets = [_fleet(ruleset, player) for player in range(ruleset.shots.players)]
    for player in range(ruleset.shots.players) if ruleset.player is None else [ruleset.player]:
        yield Page(
            player,
            capitalised(players_named([player]).removeprefix("the ")),
            shorten(book.headline, _LONGEST_NAME),
            shorten(book.description, _LONGEST_DESCRIPTION),
            shorten(book.note, _LONGEST_DESCRIPTION),
            tuple(_seas(ruleset, player, fleets)),
            sections,
        )


def _seas(ruleset: Ruleset, player: int, fleets: Sequence[tuple[Tally, ...]]) -> Iterator[Sea]:
    """The player's own sea and each rival's. Nobody fires at a teammate's, so it has no grid."""
    yield Sea("Your sea", fleets[player])
    for rival in sorted(ruleset.shots.rivals_of(player)):
        whose = "the enemy" if ruleset.shots.players == 2 else players_named([rival])
        yield Sea(f"{capitalised(whose)}'s sea", fleets[rival])


def _fleet(ruleset: Ruleset, player: int) -> tuple[Tally, ...]:
    return tuple(
        Tally(fleet.name_of(kind), _small_pictures(kind, ruleset), *kind.counts[player])
        for kind in ruleset.kinds
        if kind.counts[player][1]
    )


def _small_pictures(kind: Kind, ruleset: Ruleset) -> tuple[Picture, ...]:
    """The kind's pictures, or none if they are too large, and so stand among the rules."""
    pictures = fleet.pictures_of(kind, ruleset)
    cells = sum(len(each.rows) * len(each.rows[0]) for each in pictures)
    return pictures if cells <= _MOST_CELLS_IN_A_TALLY else ()


def _in_short(book: Rulebook, ruleset: Ruleset) -> Iterator[Section]:
    """The book without what is usual, and without what the grids and the fleets show."""
    drawn = {fleet.key_of(kind): kind for kind in ruleset.kinds if _small_pictures(kind, ruleset)}
    board = (Picture.of_board(ruleset),)

    def is_needed(item: Item) -> bool:
        # In a book of changes, even a plain kind is news.
        is_shown = book.base is None and item.key in drawn and fleet.is_plain(drawn[item.key])
        return not (item.is_usual or is_shown)

    for section in book.sections:
        items = [
            replace(item, pictures=()) if item.key in drawn or item.pictures == board else item
            for item in filter(is_needed, section.items)
        ]
        if items:
            yield Section(section.title, tuple(items))
