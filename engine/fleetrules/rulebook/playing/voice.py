"""`Voice`, which gives the sections on play their words for expressions and for other players."""

from dataclasses import replace

from fleetrules import english
from fleetrules.english.phrases import Phrase
from fleetrules.english.simplifying import simplified
from fleetrules.model.ruleset import OnLine, Ruleset, Tool
from fleetrules.model.terms import Term

AIMED_AT = Phrase("the cell you aim at")
SAME_NAMES = "For this, imagine the two seas laid one on the other."


class Voice:
    """The setting in which one ruleset's rules of play are told."""

    def __init__(self, ruleset: Ruleset, cell: Phrase | None = None) -> None:
        """`cell` is what to call the language's `cell`, where that is not a cell just struck."""
        self.ruleset, self.shots = ruleset, ruleset.shots
        self.speaker = english.speaker(ruleset, is_playing=True)
        if cell:
            self.speaker = self.speaker.calling("cell", cell)
        self.is_for_two = ruleset.shots.players == 2
        self.others = "your opponent" if self.is_for_two else "the other players"

    def simple(self, term: Term) -> Term:
        return simplified(term, self.ruleset)

    def say(self, term: Term) -> Phrase:
        """The words for a term that ends its clause, and so needs no brackets."""
        return unbracketed(self.speaker.say(self.simple(term)))

    @property
    def tools(self) -> list[Tool]:
        """The weapons, moves and abilities that can ever be used."""
        return [tool for tool in self.shots.tools.values() if not tool.is_off and tool.uses != 0]

    @property
    def lines(self) -> list[OnLine]:
        """The `on` lines that can ever run."""
        unusable = self.shots.tools.keys() - {tool.name for tool in self.tools}
        return [line for line in self.shots.running_lines if line.event not in unusable]

    def has_action(self, word: str, event: str | None = None) -> bool:
        """Whether some line, or some line of this event, has the action."""
        lines = (line for line in self.lines if event in (None, line.event))
        return any(action.word == word for line in lines for action in line.actions)


def unbracketed(phrase: Phrase) -> Phrase:
    return replace(phrase, is_compound=False, at=f"{phrase:at}")
