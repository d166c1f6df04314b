"""The sections of a rulebook that tell how the game is played, from the `shots` block.

They speak to one player, as "you". The "enemy" is the player under fire.
"""

from fleetrules.model.ruleset import Ruleset
from fleetrules.rulebook.book import Section
from fleetrules.rulebook.playing import meanings, replies, tools, turns, winning
from fleetrules.rulebook.playing.voice import Voice

_SECTIONS = {
    "A turn": turns.items,
    "What a shot does": replies.items,
    "What you keep track of": meanings.variables,
    "Weapons and other moves": tools.items,
    "Who wins": winning.items,
    "The small print": meanings.words_used,
}


def sections(ruleset: Ruleset) -> list[Section]:
    """The sections that have anything to tell."""
    voice = Voice(ruleset)
    found = (Section(title, tuple(items(voice))) for title, items in _SECTIONS.items())
    return [section for section in found if section.items]
