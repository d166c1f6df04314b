"""The rulebook's sections on play: a turn, what is said, weapons, and who wins."""

from fleetrules.model.ruleset import Ruleset
from fleetrules.rulebook.book import Section


def sections(ruleset: Ruleset) -> list[Section]:
    return []
