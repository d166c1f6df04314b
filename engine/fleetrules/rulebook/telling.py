"""Makes the whole `Rulebook` of a ruleset, from its sections."""

from fleetrules.english.names import spaced
from fleetrules.english.phrases import players_named
from fleetrules.model.ruleset import Ruleset
from fleetrules.rulebook import board, fleet, placing, playing
from fleetrules.rulebook.book import Rulebook


def rulebook(ruleset: Ruleset) -> Rulebook:
    """The whole game. If a player is chosen, it has only that player's fleet and rules."""
    sections = (
        board.section(ruleset),
        fleet.section(ruleset),
        placing.section(ruleset),
        *playing.sections(ruleset),
    )
    title = title_of(ruleset)
    if ruleset.player is not None and ruleset.fleets_differ:
        title += f", for {players_named([ruleset.player])}"
    return Rulebook(ruleset.name, ruleset.description, None, sections, title)


def title_of(ruleset: Ruleset) -> str:
    """The ruleset's name as a player reads it, such as "classic + extra shot"."""
    own = ruleset.files[-1]
    # A list has no file, so one is made up that holds only its names.
    names = own.text.split("+") if own.text == own.name else [ruleset.name]
    return " + ".join(map(spaced, names))
