"""`Game` and `bot`: the public interface to whole games, their records and the built-in bots."""

import json
import os
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any, Self

from fleetrules import limits
from fleetrules.api.recipes import rules_from
from fleetrules.api.rules import Rules
from fleetrules.check.layout import ships_of
from fleetrules.compile.placements import Placement
from fleetrules.errors import BoardError, InputError
from fleetrules.files import read_text, write_atomically
from fleetrules.language.resolve import Recipe
from fleetrules.language.sources import from_text
from fleetrules.play.bots import Bot, bot_named
from fleetrules.play.dice import RollOutcome, WrongRolls
from fleetrules.play.record import WrongRecord, read_record, record_of, replay, result_of
from fleetrules.play.referee import Referee
from fleetrules.play.shoot import InvalidBoard


class Game(Referee):
    """One game in progress, which takes the players' moves and applies the rules to them.

    >>> import fleetrules
    >>> rules = fleetrules.load("russian")
    >>> first, second = rules.sample(2, seed=1)
    >>> game = fleetrules.Game(rules, first, second)
    >>> game.fire(second.ships[0].cells[0])[0].say
    'Hit'

    It takes a board for each player, which must be valid for that player and mean one layout.
    Player 0 has the first board and moves first. The game knows all fleets, so give a player only
    `view(player)` and what `fire` returns. docs/games.md shows how to use it.

    Where the rules roll dice, the same `seed` and the same moves give the same rolls. Without a
    seed, nobody can foresee a roll. `rolls` gives the outcomes of the rolls before the first move,
    as it does for a move in `fire`.

    Attributes:
        rules: The `Rules` of the game.
        notes: A dict for your own use, which is saved with the record.
    """

    def __init__(
        self,
        rules: Rules,
        first: Any,
        second: Any,
        *more: Any,
        seed: int | None = None,
        rolls: Sequence[RollOutcome] | None = None,
    ) -> None:
        boards, players = (first, second, *more), rules.players
        if len(boards) != players:
            raise InputError(
                f"a game under {rules.name} has {players} players, and needs a board for each, "
                f"not {len(boards)} boards"
            )
        fleets = [_fleet(rules, player, board) for player, board in enumerate(boards)]
        super().__init__(rules._compiled, fleets, seed=seed, rolls=rolls)
        self.rules = rules
        self.notes: dict[str, Any] = {}

    def copy(self, *, seed: int | None = None) -> Self:
        """Make an independent game. It takes about as long as a move, however long the game is.

        With a `seed`, its rolls follow from that. Without one, it keeps this game's seed, if any.
        """
        twin = super().copy(seed=seed)
        twin.notes = deepcopy(self.notes) if self.notes else {}
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        seed = self._state.dice.seed if self._state.dice else None
        return partial(type(self).from_json, seed=seed), (self.to_json(),)

    def __str__(self) -> str:
        """How the game stands: who is to move, or who has won."""
        return result_of(self)

    def to_json(self) -> dict[str, Any]:
        """Give the game's record: the ruleset's resolved text, the layouts, each move and roll."""
        return record_of(self, self.rules.source, self.notes)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the game's record to a file. If that fails, an older file stays as it was."""
        write_atomically(
            Path(path), json.dumps(self.to_json(), ensure_ascii=False, indent=1) + "\n"
        )

    @classmethod
    def from_json(
        cls, record: str | dict[str, Any], *, file: str = "<record>", seed: int | None = None
    ) -> Self:
        """Make a game by playing a record again, which is what `to_json` gave, or that as text.

        It raises `WrongRecord` at the first illegal move or wrong reply. `file` is what an error
        calls a record that cannot be read, and `seed` is for the rolls to come.
        """
        read = read_record(record, file)
        try:
            # A record may come from a stranger, so its rules may not extend any file.
            rules = rules_from(Recipe.standalone(from_text(read.rules, f"the rules in {file}")))
            if len(read.layouts) != (players := rules.players):
                raise WrongRecord(
                    f"the record has {len(read.layouts)} fleets for {players} players"
                )
            game = cls(rules, *read.layouts, seed=seed, rolls=read.rolls)
        except WrongRolls as error:
            raise WrongRecord(f"the rolls before the first move are wrong: {error}") from None
        except InvalidBoard as error:
            raise WrongRecord(f"a fleet of this record breaks its rules: {error}") from None
        except BoardError as error:
            raise BoardError(f"a layout in {file} cannot be read: {error}") from None
        game.notes = read.notes
        replay(game, read)
        return game

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, seed: int | None = None) -> Self:
        """Open a file that `save` wrote. The game is played again, as in `from_json`."""
        text = read_text(Path(path), limits.RECORD_BYTES)
        return cls.from_json(text, file=os.fspath(path), seed=seed)


def _fleet(rules: Rules, player: int, board: Any) -> Sequence[Placement]:
    """The ships of one player's board."""
    # Choosing a player where there is no need would add a tenth to the time to start a game.
    own = rules.for_player(player) if rules.fleets_differ else rules
    try:
        return ships_of(own.layout(board), own._compiled) or ()
    except InvalidBoard as error:
        if rules.fleets_differ or rules.players > 2:
            error.player = player
        raise


def bot(name: str) -> Bot:
    """Get the built-in bot `"random"`, `"hunt"` or `"odds"`.

    A bot is a function that takes a `View` and a `random.Random`, and returns a move. docs/bots.md
    says how each plays.
    """
    return bot_named(name)
