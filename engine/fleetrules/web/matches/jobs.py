"""The jobs that workers do for a match. Each proposes a change, which only the server stores."""

import contextlib
import functools
import json
import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import fleetrules
from fleetrules import Game, Hint, RuleError, Rules, Undecided, View
from fleetrules.budget import Budget
from fleetrules.limits import TIMEOUT
from fleetrules.web.answers import Answer, Unsent
from fleetrules.web.bot_games import bot_moves, refuse_too_long
from fleetrules.web.matches import game_cache
from fleetrules.web.matches.bodies import Charts, NewMatch, Preview, Side
from fleetrules.web.matches.model import Match, Move
from fleetrules.web.offer import Offer
from fleetrules.web.worker import Work

# Rules that allow no fleet are refused at the start, if that shows within this time.
_SECONDS_TO_REFUSE = 1


class Opening(NamedTuple):
    """The job of starting a match."""

    asked: NewMatch
    seed: str
    seconds: float


class Beginning(NamedTuple):
    """The text of a new match's rules, and the fleet of its bot if it has one."""

    rules: str
    bot_fleet: str | None = None
    uniform: bool = True


class Wanted(NamedTuple):
    """Which answer is meant: a player's side, without the history of the first `after` moves."""

    player: int
    after: int | None


class Task(NamedTuple):
    """A job for one player of a match, whose last moves are `recent`. `after` is as in `Wanted`."""

    match: Match
    player: int
    after: int | None = None
    recent: Sequence[Move] = ()
    board: Any = None
    move: str = ""
    seconds: float = TIMEOUT


class Changed(NamedTuple):
    """The next revision of a match, its new moves, and the answer for each side that is no bot."""

    match: Match
    moves: tuple[Move, ...]
    answers: dict[Wanted, Answer]


def _with_the_game(work: Callable[[Game, Task], Any]) -> Work:
    """Makes a job of some work on a match's game. A worker that lacks moves asks for them."""

    @functools.wraps(work)
    def job(offer: Offer, task: Task) -> Any:
        game = game_cache.game_of(offer, task.match, task.recent)
        return Unsent(game) if isinstance(game, game_cache.Behind) else work(game, task)

    return job


def begin(offer: Offer, task: Opening) -> Unsent:
    source = offer.chosen(task.asked).source
    rules = game_cache.rules_of(offer, source)
    if task.asked.bot:
        fleet = _random_fleet(offer, rules, task.seed, task.seconds)
        return Unsent(Beginning(source, json.dumps(fleet), fleet.get("uniform", True)))
    with contextlib.suppress(Undecided):
        next(rules.enumerate(allow_empty=False, timeout=_SECONDS_TO_REFUSE))
    return Unsent(Beginning(source))


def place(offer: Offer, task: Task) -> Unsent:
    match, rules = task.match, game_cache.rules_of(offer, task.match.rules)
    if task.board is None:
        seed = f"{match.seed}/fleet/{task.player}/{match.revision}"
        fleet = _random_fleet(offer, rules, seed, task.seconds)
    else:
        fleet = rules.layout(task.board, timeout=task.seconds).to_json()
    match = match.with_player(task.player, fleet=json.dumps(fleet))
    if match.state == "placing":
        return _changed(rules, match.changed(), None, (), None)
    return _play_on(game_cache.begun(offer, match), task._replace(match=match), ())


@_with_the_game
def move(game: Game, task: Task) -> Unsent:
    refuse_too_long(game.move_count + 1)
    return _play_on(game, task, (Move(task.player, task.move),))


def show(offer: Offer, task: Task) -> Any:
    if task.match.state == "placing":
        return _side(game_cache.rules_of(offer, task.match.rules), task.match, task.player)
    return _show_game(offer, task)


@_with_the_game
def _show_game(game: Game, task: Task) -> Side:
    view = game.view(task.player)
    return _side(game.rules, task.match, task.player, view, task.after, _ending(game))


def outline(offer: Offer, task: Task) -> Rules:
    return game_cache.rules_of(offer, task.match.rules)


@_with_the_game
def hint(game: Game, task: Task) -> Hint:
    return fleetrules.hint(game.view(task.player))


@_with_the_game
def preview(game: Game, task: Task) -> Preview:
    return Preview(**game.view(task.player).preview(task.move)._asdict())


def _random_fleet(offer: Offer, rules: Rules, seed: str, seconds: float) -> dict[str, Any]:
    number = random.Random(seed).getrandbits(128)
    fleet, _, uniform = rules.fleets(number, timeout=seconds, memory=offer.memory)
    placed: dict[str, Any] = fleet.to_json()
    return placed | ({} if uniform else {"uniform": False})


def _play_on(before: Game, task: Task, moves: tuple[Move, ...]) -> Unsent:
    """Makes these moves, and then the bot's if there is one."""
    match, game = task.match, before.copy()
    for each in moves:
        game_cache.fire(game, each.text)
    if match.bot:
        count = game.move_count
        with contextlib.suppress(RuleError):
            bot_moves(game, match.bot, match.seed, Budget.of(task.seconds))
        moves += tuple(Move(made.player, made.move) for made in game.moves_after(count))
    game_cache.propose(match, before, game, moves)
    match = match.changed(move_count=game.move_count, turn=game.turn)
    return _changed(game.rules, match, game, moves, task.after)


def _changed(
    rules: Rules, match: Match, game: Game | None, moves: tuple[Move, ...], after: int | None
) -> Unsent:
    ending, answers = _ending(game) if game else {}, {}
    for number, player in enumerate(match.players):
        if not player.bot:
            side = _side(rules, match, number, game.view(number) if game else None, after, ending)
            answers[Wanted(number, after)] = Answer.of(side)
    return Unsent(Changed(match, moves, answers))


def _ending(game: Game) -> dict[str, Any]:
    """The fields that tell the truth about every side, once the game is over."""
    if not game.over:
        return {}
    return {
        "ending": game.ending,
        "scores": list(game.scores),
        "fleets": [game.view(player).own.to_json() for player in range(len(game.fleets))],
        "record": game.to_json(),
    }


def _side(
    rules: Rules,
    match: Match,
    player: int,
    view: View | None = None,
    after: int | None = None,
    ending: dict[str, Any] | None = None,
) -> Side:
    """A player's side. This gets their view and not the game, so that it cannot tell more."""
    charts = None
    if view:
        charts = Charts(
            own=view.own_chart(),
            target=view.target_chart(),
            legend=dict(view.LEGEND),
            own_wrecks=view.own_wrecks,
            wrecks=view.wrecks,
        )
    fleet, optional = match.players[player].fleet, dict(ending or {})
    if after is not None:
        optional["after"] = after
    return Side(
        id=match.id,
        ruleset=rules.name,
        bot=match.bot,
        player=player,
        state=match.state,
        moves=match.move_count,
        step=match.step,
        expires=match.expiry_date,
        joined=match.is_joined,
        placed=match.placed,
        fleet=json.loads(fleet) if fleet else None,
        view=view.to_json(after) if view else None,
        charts=charts,
        **optional,
    )
