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
    """A game with a board for each player. Player 0 has the first board and moves first.

    The game itself knows all fleets. Give a player only `view(player)` and what `fire` returns.
    `notes` is saved with the record, for the caller's own use.

    With a `seed`, the same moves get the same rolls. Without one, nobody can foresee a roll.
    `rolls` decides the outcomes of those before the first move, as it does for a move in `fire`.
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
        """An independent game. It takes the same short time however many moves have been made.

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
        """The record: the ruleset's resolved text, the layouts, and every move and roll."""
        return record_of(self, self.rules.source, self.notes)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the record atomically."""
        write_atomically(
            Path(path), json.dumps(self.to_json(), ensure_ascii=False, indent=1) + "\n"
        )

    @classmethod
    def from_json(
        cls, record: str | dict[str, Any], *, file: str = "<record>", seed: int | None = None
    ) -> Self:
        """Play a record again. Raises WrongRecord at its first illegal move or wrong reply.

        `file` is what errors call a record that cannot be read. `seed` is for the rolls to come.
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
        """The game of a record that `save` wrote. It is played again, as in `from_json`."""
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
    """The built-in bot `random`, `hunt` or `odds`: a function of a view and a `random.Random`."""
    return bot_named(name)
