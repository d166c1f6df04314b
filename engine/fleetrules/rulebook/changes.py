"""Makes a book of changes, which tells only how a ruleset differs from its base.

The items of the two whole rulebooks are paired by their keys. So whatever a rulebook tells is
compared, and nothing here knows a rule of the game.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fleetrules.language.resolve import Recipe
from fleetrules.model.ruleset import Ruleset
from fleetrules.rulebook import bases
from fleetrules.rulebook.book import EMPTY, Item, Picture, Rulebook, Section
from fleetrules.rulebook.telling import rulebook, sections_of
from fleetrules.wording import listing, spaced

_NO_BASE = "This game is not built on another, so there are no changes to tell."
_BASE_IS_NO_GAME = "These rules are built on no whole game, so there are no changes to tell."


def book_of_changes(ruleset: Ruleset, recipe: Recipe) -> Rulebook:
    book, extended = rulebook(ruleset, recipe), bases.extended_file(recipe)
    if not extended and not any(recipe.overrides):
        return replace(book, sections=(), note=_NO_BASE)
    base = bases.loaded_alone(extended or recipe.sources[0], recipe)
    if base is None:
        return replace(book, sections=(), note=_BASE_IS_NO_GAME)
    if not extended and base.text == ruleset.text:
        return replace(book, sections=(), note=_NO_BASE)
    if ruleset.player is not None and ruleset.player < base.shots.players:
        base = base.for_player(ruleset.player)
    sections = tuple(changed_sections(sections_of(base), book.sections))
    game = spaced(base.name) if base.name != ruleset.name else f"the usual {spaced(base.name)}"
    note = f"It is played like {game}, " + ("but for this:" if sections else "with no change.")
    return replace(book, base=base.name, sections=sections, note=note)


def changed_sections(old: Sequence[Section], new: Sequence[Section]) -> Iterator[Section]:
    """What a player who knows the old book must be told of the new one."""
    old_items = {item.key: item for section in old for item in section.items}
    new_keys = {item.key for section in new for item in section.items}
    changed: dict[str, list[Item]] = {}
    for section in new:
        told = (_changed(old_items.get(item.key), item) for item in section.items)
        changed[section.title] = list(filter(None, told))
    for section in old:
        gone = [item for item in section.items if item.key not in new_keys]
        changed.setdefault(section.title, []).extend(_no_longer(section.title, gone))
    return (Section(title, tuple(items)) for title, items in changed.items() if items)


def _changed(old: Item | None, new: Item) -> Item | None:
    """What must be told of an item, or None if it is as it was. A change is never usual."""
    if old is None and new.is_usual:
        return None
    if old and (old.heading, old.text, _drawn(old)) == (new.heading, new.text, _drawn(new)):
        return None
    pictures = tuple(each for each in new.pictures if not _is_a_bare_grid(each))
    return replace(new, pictures=pictures, is_usual=False)


def _is_a_bare_grid(picture: Picture) -> bool:
    """Whether it is a board of squares with nothing on it, which is not worth its room here."""
    return picture.cells == "square" and set("".join(picture.rows)) == {EMPTY}


def _drawn(item: Item) -> list[object]:
    """What an item's pictures show, without the labels and joins, which have items of their own."""
    # A single row is the same ship on squares and on hexagons.
    return [(each.rows, each.cells if len(each.rows) > 1 else "") for each in item.pictures]


def _no_longer(title: str, gone: Sequence[Item]) -> Iterator[Item]:
    """What is said of the items of one section that only the base has."""
    gone = [item for item in gone if not (item.is_explanation or item.is_usual)]
    if subjects := [item.subject for item in gone if item.subject]:
        yield Item(f"without {title.lower()}", f"This game does without {listing(subjects)}.")
    for item in gone:
        if not item.subject:
            yield Item(item.key, f"No longer: {item.text}", item.heading)
