"""What workers do for a match. They get all of it with each job."""

import contextlib
import random
from typing import Any, NamedTuple

from cachetools import LRUCache

import fleetrules
from fleetrules import Game, Hint, RuleError, Rules, Undecided, View
from fleetrules.budget import Budget
from fleetrules.web import questions as q
from fleetrules.web.answers import Answer, Unsent
from fleetrules.web.game import bot_moves, refuse_too_long
from fleetrules.web.matches.bodies import Charts, NewMatch, Preview, Side
from fleetrules.web.matches.model import Match
from fleetrules.web.offer import Offer

# Rules that allow no fleet are refused at the start, if that shows within this time.
_SECONDS_TO_REFUSE = 1
# The cells and moves of the games that a worker keeps at hand: some hundreds of 10×10. That makes
# a move several times as quick as playing its game again.
_KEPT_SIZE = 64_000

_kept: LRUCache[str, tuple[Match, Game]] = LRUCache(
    _KEPT_SIZE, lambda kept: kept[1].rules.width * kept[1].rules.height + len(kept[0].moves)
)


class Task(q.Question):
    match: Match
    player: int
    board: Any = None
    move: str = ""


class Beginning(NamedTuple):
    rules: str
    bot_fleet: dict[str, Any] | None


class Opening(q.Question):
    asked: NewMatch
    seed: str


class Shown(NamedTuple):
    """A match, and the answer for each side that is no bot."""

    match: Match
    answers: list[Answer]


def begin(offer: Offer, task: Opening) -> Unsent:
    source = offer.chosen(task.asked).source
    rules = _rules(offer, source)
    if task.asked.bot:
        return Unsent(Beginning(source, _random_fleet(offer, rules, task.seed, task.seconds)))
    with contextlib.suppress(Undecided):
        next(rules.enumerate(allow_empty=False, timeout=_SECONDS_TO_REFUSE))
    return Unsent(Beginning(source, None))


def place(offer: Offer, task: Task) -> Unsent:
    match, rules = task.match, _rules(offer, task.match.rules)
    fleets = list(match.fleets)
    if task.board is None:
        seed = f"{match.seed}/fleet/{task.player}/{match.revision}"
        fleets[task.player] = _random_fleet(offer, rules, seed, task.seconds)
    else:
        fleets[task.player] = rules.layout(task.board, timeout=task.seconds).to_json()
    match = match.changed(fleets=tuple(fleets))
    if None in fleets:
        return _shown(rules, match, None)
    return _after_the_bot(match, Game(rules, *fleets), task.seconds)


def move(offer: Offer, task: Task) -> Unsent:
    refuse_too_long(len(task.match.moves) + 1)
    game = _game(offer, task.match)
    _fire(game, task.move)
    match = task.match.changed(moves=(*task.match.moves, (task.player, task.move)))
    return _after_the_bot(match, game, task.seconds)


def show(offer: Offer, task: Task) -> Unsent:
    if task.match.state == "placing":
        return _shown(_rules(offer, task.match.rules), task.match, None)
    game = _game(offer, task.match)
    return _shown(game.rules, task.match, game)


def outline(offer: Offer, task: Task) -> Rules:
    return _rules(offer, task.match.rules)


def hint(offer: Offer, task: Task) -> Hint:
    return fleetrules.hint(_game(offer, task.match).view(task.player))


def preview(offer: Offer, task: Task) -> Preview:
    return Preview(**_game(offer, task.match).view(task.player).preview(task.move)._asdict())


def _rules(offer: Offer, source: str) -> Rules:
    return offer.shelf.loads(source, file="<match>")


def _random_fleet(offer: Offer, rules: Rules, seed: str, seconds: float) -> dict[str, Any]:
    number = random.Random(seed).getrandbits(128)
    fleet, _, uniform = rules.fleets(number, timeout=seconds, memory=offer.memory)
    return fleet.to_json() | ({} if uniform else {"uniform": False})


def _game(offer: Offer, match: Match) -> Game:
    """A game of the caller's own. The one at hand may have a move that the server did not keep."""
    earlier, game = _kept.get(match.id, (match, None))
    made = len(earlier.moves)
    if game and (earlier.fleets, earlier.moves) == (match.fleets, match.moves[:made]):
        game = game.copy()
    else:
        game, made = Game(_rules(offer, match.rules), *match.fleets), 0
    for _, each in match.moves[made:]:
        _fire(game, each)
    return game


def _fire(game: Game, move: str) -> None:
    # Such an error ends the game, and the move stands.
    with contextlib.suppress(RuleError):
        game.fire(move)


def _after_the_bot(match: Match, game: Game, seconds: float) -> Unsent:
    moves = match.moves
    if match.bot:
        with contextlib.suppress(RuleError):
            bot_moves(game, match.bot, match.seed, Budget.of(seconds))
        moves += tuple((made.player, made.move) for made in game.moves[len(moves) :])
    match = match.model_copy(update={"moves": moves, "turn": game.turn}).renewed()
    _kept[match.id] = match, game
    return _shown(game.rules, match, game)


def _shown(rules: Rules, match: Match, game: Game | None) -> Unsent:
    ending: dict[str, Any] = {}
    if game and game.over:
        ending = {"ending": game.ending, "scores": list(game.scores), "record": game.to_json()}
        ending["fleets"] = [game.view(player).own.to_json() for player in range(2)]
    answers = [
        Answer.of(_side(rules, match, player, game.view(player) if game else None, ending))
        for player in range(1 if match.bot else 2)
    ]
    return Unsent(Shown(match, answers))


def _side(
    rules: Rules, match: Match, player: int, view: View | None, ending: dict[str, Any]
) -> Side:
    """It has the player's view and not the game, so that it cannot tell more."""
    charts = None
    if view:
        charts = Charts(
            own=view.own_chart(),
            target=view.target_chart(),
            legend=dict(view.LEGEND),
            own_wrecks=view.own_wrecks,
            wrecks=view.wrecks,
        )
    return Side(
        id=match.id,
        ruleset=rules.name,
        bot=match.bot,
        player=player,
        state=match.state,
        moves=len(match.moves),
        step=match.step,
        expires=match.expiry_date,
        joined=match.is_joined,
        placed=[fleet is not None for fleet in match.fleets],
        fleet=match.fleets[player],
        view=view.to_json() if view else None,
        charts=charts,
        **ending,
    )
