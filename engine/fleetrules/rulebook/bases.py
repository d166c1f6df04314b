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


def extended_file(ruleset: Ruleset, recipe: Recipe) -> Source | None:
    """The file of the game that the ruleset builds on, if there is one."""
    if len(recipe.sources) > 1:
        return recipe.sources[0]
    named = [span for span in ruleset.parents if span.source is ruleset.files[-1]]
    return ruleset.parents[min(named, key=lambda span: span.start)] if named else None


def loaded_alone(file: Source, ruleset: Ruleset) -> Ruleset | None:
    """One of the ruleset's files as a game of its own, or None if it does not load by itself."""
    parents = {(span.source.path, span.text): each for span, each in ruleset.parents.items()}
    return analyse(Recipe((file,), _FilesAsLoaded(parents=parents))).ruleset
