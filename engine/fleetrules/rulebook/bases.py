"""Finds the *base* of a ruleset: the game that a book of changes compares it with.

That is the first entry of a list, or the first game after `extends`, without any params or settings
from outside. For a game that extends nothing, it is the game itself without those.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from fleetrules.language.resolve import Recipe, analyse
from fleetrules.language.sources import Finder
from fleetrules.model.ruleset import Ruleset
from fleetrules.spans import Source


@dataclass(frozen=True)
class _FilesAsLoaded(Finder):
    """Finds the files that a ruleset was loaded from, which may since have changed or gone."""

    # Each parent, by the path of the file that extends it and by what that file calls it.
    parents: Mapping[tuple[Path | None, str], Source] = field(default_factory=dict)

    def named(self, name: str, asker: Source | None = None) -> Source:
        return self.parents[asker.path if asker else None, name]

    def relative(self, path: str, asker: Source) -> Source:
        return self.parents[asker.path, f'"{path}"']


def extended_file(recipe: Recipe) -> Source | None:
    """The file of the game that a loaded recipe builds on, if there is one."""
    first, *house_rules = recipe.sources
    if house_rules:
        return first
    by_position = {span.start: file for span, file in recipe.parents if span.source is first}
    return by_position[min(by_position)] if by_position else None


def loaded_alone(file: Source, recipe: Recipe) -> Ruleset | None:
    """One of a loaded recipe's files as a game of its own, or None if it does not load alone."""
    parents = {(span.source.path, span.text): each for span, each in recipe.parents}
    return analyse(Recipe((file,), _FilesAsLoaded(parents=parents))).ruleset
