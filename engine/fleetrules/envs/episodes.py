"""The part that both learning environments share: games that take actions and give arrays."""

import random
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces

from fleetrules import limits
from fleetrules.api.loading import load
from fleetrules.api.rules import Rules
from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout, ships_of
from fleetrules.compile.compiled import Compiled
from fleetrules.envs.actions import ActionMask, Actions
from fleetrules.envs.planes import Planes, plane_names
from fleetrules.errors import Impossible, InputError, MoveError
from fleetrules.language.sources import Choice
from fleetrules.layouts.samples import fleets
from fleetrules.play import turns
from fleetrules.play.bots import Bot
from fleetrules.play.log import Move
from fleetrules.play.notation import parse
from fleetrules.play.referee import Referee
from fleetrules.play.shot_rules import shot_rules_of
from fleetrules.wording import shorten

Ruleset = Rules | Choice
Observation = dict[str, Any]

_PLAYERS = range(2)
# A game is cut short after so many moves for each cell. Random play ends long before.
_MOVES_A_CELL = 200
# Fleets are far cheaper in bulk, so each batch is this many times as large as the last.
_GROWTH = 4
# A larger batch would be too much for the exact samplers under some rules that they now serve.
_LARGEST_BATCH = 512


class _FleetSupply:
    """Random layouts of one fleet, drawn in batches. The first is small, so that it is quick."""

    def __init__(self, compiled: Compiled) -> None:
        self._compiled = compiled
        self._batch: list[Layout] = []
        self._next_size = 2
        # Whether the latest layout was drawn exactly uniformly.
        self.is_uniform = True

    def take(self, rng: random.Random) -> Layout:
        if not self._batch:
            seed, budget = rng.getrandbits(64), Budget.of(limits.TIMEOUT)
            checker, size = self._compiled.derived(Checker), self._next_size
            self._batch, self.is_uniform = fleets(checker, seed, budget, size)
            self._next_size = min(_GROWTH * size, _LARGEST_BATCH)
        return self._batch.pop()


def _supplies(compiled: Compiled) -> list[_FleetSupply]:
    """A new supply for each player. Players with the same fleet share one."""
    by_fleet = {own: _FleetSupply(own) for own in compiled.each_fleet}
    return [by_fleet[compiled.for_player(player)] for player in _PLAYERS]


class Episodes:
    """One game after another under the same rules, with moves and views as numbers.

    `turn`, `is_over`, `is_cut_short`, `results` and `info` say how the current game stands.
    """

    def __init__(self, rules: Ruleset, planes: Iterable[str] | None, max_moves: int | None) -> None:
        if not isinstance(max_moves, Real | None):
            raise InputError(f"`max_moves` takes a number, not {shorten(repr(max_moves))}")
        self._rules = rules if isinstance(rules, Rules) else load(rules)
        if self._rules.players != len(_PLAYERS):
            raise InputError(
                f"the environments are for two players, and {self._rules.name} has "
                f"{self._rules.players}; `fleetrules.Game` referees a game of more"
            )
        self._shot_rules = shot_rules = shot_rules_of(self._rules._compiled)
        self.cells = shot_rules.cell_count
        self._max_moves = _MOVES_A_CELL * self.cells if max_moves is None else max_moves
        self.actions, self.plane_names = Actions(shot_rules), plane_names(shot_rules, planes)
        self._planes = [Planes(shot_rules.of(1 - each), self.plane_names) for each in _PLAYERS]
        self.masks = [ActionMask(shot_rules) for _ in _PLAYERS]
        # The fleets that are drawn but not yet played, and the generator that they came from.
        self._supplies = _supplies(self._rules._compiled)
        self._generator: np.random.Generator | None = None
        self._game: Referee | None = None
        # Who is to move. None before the first game, and once a game is over or cut short.
        self.turn: int | None = None
        self.is_over = self.is_cut_short = False

    def observation_space(self) -> spaces.Dict:
        topology = self._shot_rules.topology
        shape = topology.height, topology.width, len(self.plane_names)
        return spaces.Dict(
            observation=spaces.Box(-1, 1, shape, np.float32),
            action_mask=spaces.Box(0, 1, (self.actions.count,), np.int8),
        )

    @property
    def game(self) -> Referee:
        if self._game is None:
            raise InputError("call `reset` first")
        return self._game

    def begin(
        self, generator: np.random.Generator, options: Mapping[str, Any] | None, is_solo: bool
    ) -> None:
        """Start a game. Its fleets, its rolls and the bot's moves all come from the generator."""
        if generator is not self._generator:
            self._generator, self._supplies = generator, _supplies(self._rules._compiled)
        self._rng = random.Random(int(generator.integers(1 << 63)))
        if (boards := (options or {}).get("fleets")) is None:
            layouts = [supply.take(self._rng) for supply in self._supplies]
            self.info: dict[str, Any] = {"uniform": all(s.is_uniform for s in self._supplies)}
        elif not isinstance(boards, list | tuple) or len(boards) != len(_PLAYERS):
            raise InputError("the option `fleets` takes two boards")
        else:
            layouts = [self._rules.for_player(each).layout(boards[each]) for each in _PLAYERS]
            self.info = {}
        # The bot is handed `_rng`, so the rolls do not come from that.
        seed = int(generator.integers(1 << 63)) if self._shot_rules.has_dice else None
        self._start = layouts, is_solo, seed
        self._game = game = self._new_game()
        self.is_over = self.is_cut_short = False
        self.results = [0.0 for _ in _PLAYERS]
        self._update_status(game)

    def _new_game(self) -> Referee:
        compiled, (layouts, is_solo, seed) = self._rules._compiled, self._start
        ships = [ships_of(layouts[each], compiled.for_player(each)) or () for each in _PLAYERS]
        return Referee(compiled, ships, is_solo, seed)

    def __getstate__(self) -> dict[str, Any]:
        """A game is pickled as its moves, which `__setstate__` plays again with the same seed."""
        return self.__dict__ | {"_game": self._game and [made.move for made in self._game.moves]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if state["_game"] is not None:
            self._game = self._new_game()
            for move in state["_game"]:
                self._play(parse(self._shot_rules, move))
            # The moves alone do not show a forfeit, or a turn without end.
            self.turn = state["turn"]

    def act(self, action: SupportsIndex) -> None:
        """Move for the player whose turn it is. An action that is not allowed loses the game."""
        try:
            self._play(self.actions.move(action))
        except MoveError as error:
            self.info["refusal"] = str(error)
            self._end("forfeit", next(player for player in _PLAYERS if player != self.turn))

    def let_move(self, bot: Bot, player: int) -> None:
        """Make the bot's moves until its turn is over. A turn without end cuts the game short."""
        try:
            for _ in self.game.bot_turns(player):
                if self.is_cut_short:
                    break
                self._play(parse(self._shot_rules, bot(self.game._view(player), self._rng)))
        except Impossible as error:
            self.turn, self.is_cut_short = None, True
            self.info["endless"] = str(error)
        except MoveError as error:
            raise MoveError(f"the bot's move is refused: {error}") from error

    def _play(self, move: Move) -> None:
        game = self.game
        # An error of the rules ends the game, as `ending` then says.
        turns.play(self._shot_rules, game._state, move)
        self._update_status(game)

    def _update_status(self, game: Referee) -> None:
        self.turn = game.turn
        if self.turn is None:
            self._end(game.ending, game.winner)
        elif game.move_count >= self._max_moves:
            self.turn, self.is_cut_short = None, True

    def _end(self, ending: str | None, winner: int | None) -> None:
        self.turn, self.is_over, self.info["ending"] = None, True, ending
        if winner is not None:
            self.results = [1.0 if player == winner else -1.0 for player in _PLAYERS]

    def observation(self, player: int) -> Observation:
        view = self.game._view(player)
        return {
            "observation": self._planes[player].of(view),
            "action_mask": self.masks[player].of(view),
        }
