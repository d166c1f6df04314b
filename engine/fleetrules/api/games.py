"""`Game` and `bot`: the public interface to whole games, their records and the built-in bots."""

import json
import os
from copy import deepcopy
from pathlib import Path
from typing import Any, Self

from fleetrules import limits
from fleetrules.api.recipes import rules_from
from fleetrules.api.rules import Rules
from fleetrules.check.layout import Layout, ships_of
from fleetrules.errors import BoardError
from fleetrules.files import read_text, write_atomically
from fleetrules.language.resolve import Recipe
from fleetrules.language.sources import from_text
from fleetrules.play.bots import Bot, bot_named
from fleetrules.play.record import WrongRecord, read_record, record_of, replay, result_of
from fleetrules.play.referee import Referee
from fleetrules.play.shoot import InvalidBoard


class Game(Referee):
    """A game between player 0, who has the first board and moves first, and player 1.

    The game itself knows both fleets. Give a player only `view(player)` and what `fire` returns.
    `notes` is saved with the record, for the caller's own use.
    """

    def __init__(self, rules: Rules, first: Any, second: Any) -> None:
        compiled = rules._compiled
        a, b = (ships_of(rules.layout(board), compiled) or () for board in (first, second))
        super().__init__(compiled, (a, b))
        self.rules = rules
        self.notes: dict[str, Any] = {}

    @property
    def fleets(self) -> tuple[Layout, Layout]:
        """Both fleets as they were at the start. The referee knows these, and a player must not."""
        first, second = (Layout(self.rules._compiled, ships) for ships in self._fleets)
        return first, second

    def copy(self) -> Self:
        """An independent game. It takes the same short time however many moves have been made."""
        twin = super().copy()
        twin.notes = deepcopy(self.notes) if self.notes else {}
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_json, (self.to_json(),)

    def __str__(self) -> str:
        """How the game stands: who is to move, or who has won."""
        return result_of(self)

    def to_json(self) -> dict[str, Any]:
        """The record: the ruleset's resolved text, both layouts and every move."""
        return record_of(self, self.rules.source, self.notes)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the record atomically."""
        write_atomically(
            Path(path), json.dumps(self.to_json(), ensure_ascii=False, indent=1) + "\n"
        )

    @classmethod
    def from_json(cls, record: str | dict[str, Any], *, file: str = "<record>") -> Self:
        """Play a record again. Raises WrongRecord at its first illegal move or wrong reply.

        `file` is what errors call a record that cannot be read.
        """
        read = read_record(record, file)
        try:
            # A record may come from a stranger, so its rules may not extend any file.
            rules = rules_from(Recipe.standalone(from_text(read.rules, f"the rules in {file}")))
            game = cls(rules, *read.layouts)
        except InvalidBoard as error:
            raise WrongRecord(f"a fleet of this record breaks its rules: {error}") from None
        except BoardError as error:
            raise BoardError(f"a layout in {file} cannot be read: {error}") from None
        game.notes = read.notes
        replay(game, read)
        return game

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """The game of a record that `save` wrote. It is played again, as in `from_json`."""
        return cls.from_json(read_text(Path(path), limits.RECORD_BYTES), file=os.fspath(path))


def bot(name: str) -> Bot:
    """The built-in bot `random`, `hunt` or `odds`: a function of a view and a `random.Random`."""
    return bot_named(name)
