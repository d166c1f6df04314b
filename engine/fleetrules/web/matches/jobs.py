"""The jobs that workers do for a match. Each proposes a change, which only the server stores."""

import contextlib
import functools
import json
import random
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import fleetrules
from fleetrules import Game, Hint, Rules, Undecided, View
from fleetrules.limits import TIMEOUT
from fleetrules.web.answers import Answer, Unsent
from fleetrules.web.bot_games import bot_choices, refuse_too_long
from fleetrules.web.matches import game_cache
from fleetrules.web.matches.bodies import Charts, NewMatch, Preview, SeaChart, Side
from fleetrules.web.matches.model import Match, Move, Player
from fleetrules.web.offer import Offer
from fleetrules.web.worker import Work

# Rules that allow no fleet are refused at the start, if that shows within this time.
_SECONDS_TO_REFUSE = 1
# Bots that need longer go on in another job, so that a worker is not kept from other matches. This
# is no time-out: if a move were refused for what came after it, its sender could roll again.
_BOTS_SECONDS = 1.0


class Opening(NamedTuple):
    """The job of starting a match."""

    asked: NewMatch
    seed: str
    seconds: float


class Beginning(NamedTuple):
    """The text of a new match's rules, and its seats, in which only the bots have fleets."""

    rules: str
    players: list[Player]
    # Whether those fleets are exactly uniform; None if there is no bot.
    uniform: bool | None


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
    players = [Player(bot) for bot in task.asked.seats(rules.players)]
    bots = [number for number, player in enumerate(players) if player.bot]
    if not bots:
        _refuse_impossible(rules)
        return Unsent(Beginning(source, players, None))
    fleets = _random_fleets(offer, rules, bots, task.seed, task.seconds)
    for number, fleet in zip(bots, fleets, strict=True):
        players[number] = players[number]._replace(fleet=json.dumps(fleet))
    return Unsent(Beginning(source, players, fleets[0].get("uniform", True)))


def _refuse_impossible(rules: Rules) -> None:
    players = range(rules.players if rules.fleets_differ else 1)
    seconds = _SECONDS_TO_REFUSE / len(players)
    for player in players:
        with contextlib.suppress(Undecided):
            next(rules.for_player(player).enumerate(allow_empty=False, timeout=seconds))


def place(offer: Offer, task: Task) -> Unsent:
    match, rules = task.match, game_cache.rules_of(offer, task.match.rules)
    if task.board is None:
        seed = f"{match.seed}/fleet/{task.player}/{match.revision}"
        [fleet] = _random_fleets(offer, rules, [task.player], seed, task.seconds)
    else:
        fleet = rules.for_player(task.player).layout(task.board, timeout=task.seconds).to_json()
    match = match.with_player(task.player, fleet=json.dumps(fleet))
    if match.state == "placing":
        return _changed(rules, match.changed(), None, (), None)
    game = game_cache.begun(offer, match)
    return _play_on(game, task._replace(match=match._replace(rolls=tuple(game.latest_rolls))))


@_with_the_game
def move(game: Game, task: Task) -> Unsent:
    refuse_too_long(game.move_count + 1)
    return _play_on(game, task, task.move)


@_with_the_game
def move_bots(game: Game, task: Task) -> Unsent:
    return _play_on(game, task)


def show(offer: Offer, task: Task) -> Any:
    if task.match.state == "placing":
        return _side(game_cache.rules_of(offer, task.match.rules), task.match, task.player)
    return _show_game(offer, task)


@_with_the_game
def _show_game(game: Game, task: Task) -> Side:
    view = game.view(task.player)
    return _side(game.rules, task.match, task.player, view, task.after, _ending(game))


def outline(offer: Offer, task: Task) -> Rules:
    rules = game_cache.rules_of(offer, task.match.rules)
    return rules.for_player(task.player) if rules.fleets_differ else rules


@_with_the_game
def hint(game: Game, task: Task) -> Hint:
    return fleetrules.hint(game.view(task.player))


@_with_the_game
def preview(game: Game, task: Task) -> Preview:
    return Preview(**game.view(task.player).preview(task.move)._asdict())


def _random_fleets(
    offer: Offer, rules: Rules, players: list[int], seed: str, seconds: float
) -> list[dict[str, Any]]:
    """A fleet for each of these players, as JSON."""
    number = random.Random(seed).getrandbits(128)
    *fleets, uniform = rules.fleets(number, timeout=seconds, memory=offer.memory)
    chosen = [fleets[each] for each in players] if rules.fleets_differ else fleets[: len(players)]
    return [fleet.to_json() | ({} if uniform else {"uniform": False}) for fleet in chosen]


def _play_on(before: Game, task: Task, text: str | None = None) -> Unsent:
    """Makes this move if one is given, and then those of the bots, for a while."""
    match, game, end = task.match, before.copy(), time.monotonic() + _BOTS_SECONDS
    moves = [] if text is None else [game_cache.fire(game, text)]
    for choice in bot_choices(game, match.bots, match.seed):
        moves.append(game_cache.fire(game, choice))
        if time.monotonic() >= end:
            break
    game_cache.propose(match, before, game, tuple(moves))
    match = match.changed(move_count=game.move_count, turn=game.turn)
    return _changed(game.rules, match, game, tuple(moves), task.after)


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
    fleet, optional = match.players[player].fleet, dict(ending or {})
    if rules.players > 2:
        optional |= {"bots": [each.bot for each in match.players], "invited": match.invited}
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
        joined=not match.invited,
        placed=match.placed,
        fleet=json.loads(fleet) if fleet else None,
        view=view.to_json(after) if view else None,
        charts=_charts(view, rules.players) if view else None,
        **optional,
    )


def _charts(view: View, players: int) -> Charts:
    charts = functools.partial(
        Charts, own=view.own_chart(), legend=dict(view.LEGEND), own_wrecks=view.own_wrecks
    )
    if players == 2:
        return charts(target=view.target_chart(), wrecks=view.wrecks)
    seas = {str(other): view.against(other) for other in range(players) if other != view.player}
    against = {
        other: SeaChart(target=sea.target_chart(), wrecks=sea.wrecks) for other, sea in seas.items()
    }
    return charts(target=None, wrecks=None, against=against)
