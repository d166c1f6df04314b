"""Makes the whole `Rulebook` of a ruleset, from its sections."""

from fleetrules.english.phrases import players_named
from fleetrules.language.recovery import read
from fleetrules.language.resolve import Recipe
from fleetrules.language.scope import Scope
from fleetrules.language.statements import header_of
from fleetrules.model.ruleset import Ruleset
from fleetrules.rulebook import board, fleet, placing, playing
from fleetrules.rulebook.book import Rulebook, Section
from fleetrules.wording import spaced


def rulebook(ruleset: Ruleset, recipe: Recipe) -> Rulebook:
    """The whole game. If a player is chosen, it has only that player's fleet and rules."""
    title = " + ".join(map(spaced, _entries(ruleset, recipe)))
    if ruleset.player is not None and ruleset.fleets_differ:
        title += f", for {players_named([ruleset.player])}"
    return Rulebook(ruleset.name, ruleset.description, None, sections_of(ruleset), title)


def sections_of(ruleset: Ruleset) -> tuple[Section, ...]:
    return (
        board.section(ruleset),
        fleet.section(ruleset),
        placing.section(ruleset),
        *playing.sections(ruleset),
    )


def _entries(ruleset: Ruleset, recipe: Recipe) -> list[str]:
    """The name of each entry of a list, or else the ruleset's own."""
    if len(recipe.sources) == 1:
        return [ruleset.name]
    files = (read(source, with_tests=False)[0] for source in recipe.sources)
    return [header_of(file, Scope()).name.word for file in files]
