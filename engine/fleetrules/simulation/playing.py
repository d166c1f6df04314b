"""Plays a batch of a simulation's games. This is all that a worker process does."""

import random
import time
import traceback
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.errors import InputError, MoveError
from fleetrules.play.bots import Bot
from fleetrules.play.referee import Referee
from fleetrules.play.view import View
from fleetrules.simulation.dealing import Deal, Fleet
from fleetrules.simulation.entrants import described
from fleetrules.simulation.plan import Lineup, Plan
from fleetrules.wording import shorten


class BotError(InputError):
    """A bot of your own has raised an exception, or has not given a legal move.

    Unless it played alone, the `fleets` and the `moves` lead a `Game` with that `seed` to the view
    at which it failed. Without an executor, `__cause__` is the bot's own exception.

    Attributes:
        seed: The game's own seed, which `simulate` takes as `replay`.
        move: The number of the move, counted from 1.
        player: The player for whom the bot played.
        fleets: The fleet of each player.
        moves: The moves so far.
        traceback: The traceback of the bot's exception as text, or else empty.
    """

    seed: int
    move: int
    player: int
    fleets: list[Layout]
    moves: list[str]
    traceback: str


class GameResult(NamedTuple):
    """The result of one game: the team that won, if any, and the shots of each of its players."""

    lineup: Lineup
    winner: int | None
    shots: tuple[int, ...]


class Played(NamedTuple):
    """The results of a batch of deals."""

    # How many deals had each tuple of outcomes. A tuple has an outcome for each of a deal's games.
    deals: Counter[tuple[GameResult, ...]]
    # The weapons, ships' moves and abilities that were used.
    tools: set[str]
    # The JSON of each game, if the plan asks for it.
    games: list[dict[str, Any]]
    seconds: float


class _BotFault(Exception):
    """What a bot did wrong. The runner catches it, adds which game it was, and raises BotError."""


class _UserBot:
    """Wraps a user's bot, so that its faults can be told apart from errors of the rules."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self.last_move = ""

    def move(self, view: View, rng: random.Random) -> str:
        try:
            move = self._bot(view, rng)
        except (Exception, SystemExit) as error:
            raise _BotFault(f"raised {described(error)}") from error
        if not isinstance(move, str):
            raise _BotFault(f"returned {shorten(repr(move))}, but a move is text, such as `B2`")
        self.last_move = move
        return move


def play(compiled: Compiled, plan: Plan, first: int, deals: Sequence[Deal]) -> Played:
    """Play the games of these deals, whose numbers run from `first`."""
    runner = _GameRunner(compiled, plan)
    started = time.perf_counter()
    outcomes = Counter(runner.play(number, deal) for number, deal in enumerate(deals, first))
    return Played(outcomes, runner.tools, runner.games, time.perf_counter() - started)


class _GameRunner:
    """Plays one game after another with the same rules and bots."""

    def __init__(self, compiled: Compiled, plan: Plan) -> None:
        self._compiled, self._plan = compiled, plan
        players = range(compiled.ruleset.shots.players)
        self._checkers = [compiled.for_player(player).derived(Checker) for player in players]
        self._rng = random.Random(0)
        self.tools: set[str] = set()
        self.games: list[dict[str, Any]] = []
        bots = [entrant.bot() for entrant in plan.entrants]
        self._user_bots = {
            index: _UserBot(bot)
            for index, bot in enumerate(bots)
            if not plan.entrants[index].is_built_in
        }
        for index, user_bot in self._user_bots.items():
            bots[index] = user_bot.move
        # The referee wants a bot for every seat, even for one that never moves.
        self._seated = {
            lineup: [bots[lineup[seat % len(lineup)]] for seat in players]
            for lineup in plan.lineups
        }

    def play(self, deal_number: int, deal: Deal) -> tuple[GameResult, ...]:
        fleets = list(map(_ships, self._checkers, deal))
        return tuple([self._game(fleets, *game) for game in self._plan.games_of(deal_number)])

    def _game(self, fleets: list[Sequence[Placement]], number: int, lineup: Lineup) -> GameResult:
        plan, seed = self._plan, self._plan.seed_of(number)
        # The dice make generators of their own from the seed, which share nothing with the bots'.
        game = Referee(self._compiled, fleets, plan.is_solo, seed)
        self._rng.seed(seed)
        try:
            game.play_bots(self._seated[lineup], self._rng)
        except _BotFault as error:
            cause = error.__cause__
            raise self._bot_error(game, number, lineup, str(error), cause) from cause
        except MoveError as error:
            if game.turn is None or not (user_bot := self._user_bots.get(lineup[game.turn])):
                raise
            fault = f"made the illegal move `{shorten(user_bot.last_move)}`: {error}"
            raise self._bot_error(game, number, lineup, fault) from None
        self.tools |= game.tools_used
        # To outscore a player who never moves is not to have sunk their fleet.
        winner = None if plan.is_solo and game.ending == "score" else game.winner
        if plan.lists_games:
            self.games.append(
                {
                    "game": number,
                    "seed": seed,
                    "seats": [plan.entrants[bot].name for bot in lineup],
                    "winner": winner,
                    "ending": game.ending,
                    "shots": list(game.moves_made[: len(lineup)]),
                }
            )
        shots = () if winner is None else tuple(game.moves_made[winner :: plan.teams])
        return GameResult(lineup, winner, shots)

    def _bot_error(
        self,
        game: Referee,
        number: int,
        lineup: Lineup,
        fault: str,
        cause: BaseException | None = None,
    ) -> BotError:
        plan, player, move = self._plan, game.turn, game.move_count + 1
        assert player is not None
        seed = plan.seed_of(number)
        lines = [
            f"the bot `{plan.entrants[lineup[player]].name}` {fault}",
            f"at move {move}, as player {player}, in the game with the seed {seed} "
            f"(game {number} of seed {plan.seed}, under {self._compiled.ruleset.name})",
        ]
        if plan.only is None:
            lines.append(
                f"to play that game alone, add `--replay {seed}` (in the library, `replay={seed}`)"
            )
        error = BotError("\n  ".join(lines))
        error.seed, error.move, error.player = seed, move, player
        error.fleets = list(game.fleets)
        error.moves = [made.move for made in game.moves]
        error.traceback = _traceback(cause) if cause else ""
        return error


def _ships(checker: Checker, fleet: Fleet) -> Sequence[Placement]:
    return fleet._ships if isinstance(fleet, Layout) else checker.verified(fleet)


def _traceback(error: BaseException) -> str:
    """The traceback from the bot's own first frame on. As text, it can leave a worker process."""
    frames = error.__traceback__ and error.__traceback__.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))
