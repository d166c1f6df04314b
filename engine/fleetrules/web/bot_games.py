"""The jobs of /api/game, /api/move and /api/hint: games against a bot that the client keeps.

The server stores nothing. Each request brings the position, and its moves are played again unless
the worker has that game at hand. So these games have no dice: whoever keeps a position could send
it again until a roll suits them.
"""

import json
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Literal

from cachetools import LRUCache

import fleetrules
from fleetrules import Game, Hint, InputError, Rules, Undecided, View, bot
from fleetrules.budget import Budget
from fleetrules.web import limits
from fleetrules.web import questions as q
from fleetrules.web.answers import BotGame, Said, Turn
from fleetrules.web.offer import Offer

_PERSON, _BOT = 0, 1
_RESULTS: dict[int | None, Literal["won", "lost", "drawn"]] = {
    _PERSON: "won",
    _BOT: "lost",
    None: "drawn",
}
# The games of the latest answers, by `_key`. Playing a game again took most of a late move's time.
_latest: LRUCache[object, Game] = LRUCache(8)


def start(offer: Offer, asked: q.NewGame) -> BotGame:
    rules, budget = _playable(offer, asked), Budget.of(asked.seconds)
    seed = random.randrange(10**9) if asked.seed is None else asked.seed
    own = None
    if asked.board is not None:
        own = rules.for_player(_PERSON).layout(asked.board, timeout=asked.seconds)
    mine, theirs, uniform = rules.fleets(seed, timeout=asked.seconds, memory=offer.memory)
    shown = _after_the_bot(Game(rules, own or mine, theirs), asked.bot, str(seed), budget)
    return shown.model_copy(update={"uniform": uniform})


def move(offer: Offer, asked: q.Move) -> BotGame:
    position, budget = asked.position, Budget.of(asked.seconds)
    game = _replayed(offer, asked)
    # A position that this server gave out never has the bot to move.
    _bot_moves(game, position.bot, position.seed, budget)
    game.fire(asked.move)
    return _after_the_bot(game, position.bot, position.seed, budget)


def hint(offer: Offer, asked: q.AboutGame) -> Hint:
    return fleetrules.hint(_replayed(offer, asked).view(_PERSON))


def _playable(offer: Offer, asked: q.AboutRules) -> Rules:
    """The rules that are asked for, unless they need a match."""
    rules = offer.chosen(asked)
    if rules.players > 2:
        cause = f"{rules.players} players, and a `position` is for two"
    elif rules.to_json()["shots"]["dice"]:
        cause = "dice, and a `position` could be sent again until a roll suits"
    else:
        return rules
    raise InputError(f"{rules.name} has {cause}; start a match with POST /api/matches")


def _key(rules: Rules, position: q.Position) -> object:
    return rules, json.dumps(position.fleets), tuple(position.moves)


def _replayed(offer: Offer, asked: q.AboutGame) -> Game:
    if known := _latest.get(_key(offer.chosen(asked), asked.position)):
        return known.copy()
    game = Game(_playable(offer, asked), *asked.position.fleets)
    for made in asked.position.moves:
        game.fire(made)
    return game


def bot_choices(game: Game, bots: Mapping[int, str], seed: str) -> Iterator[str]:
    """The next move, for as long as one of these players' bots is to move. The caller makes each.

    The same seed and view give the same move.
    """
    for player in game.bot_turns(*bots):
        refuse_too_long(game.move_count + 1)
        yield bot(bots[player])(game.view(player), random.Random(f"{seed}/{game.move_count}"))


def _bot_moves(game: Game, name: str, seed: str, budget: Budget) -> None:
    refuse_too_long(game.move_count)
    for choice in bot_choices(game, {_BOT: name}, seed):
        budget.check()
        game.fire(choice)


def refuse_too_long(moves: int) -> None:
    if moves > limits.GAME_MOVES:
        raise Undecided(f"the game is longer than the limit of {limits.GAME_MOVES:,} moves")


def _after_the_bot(game: Game, name: q.BotName, seed: str, budget: Budget) -> BotGame:
    _bot_moves(game, name, seed, budget)
    view, theirs = game.view(_PERSON), game.view(_BOT).own
    both = [{"ships": fleet.to_json()["ships"]} for fleet in game.fleets]
    moves = [made.move for made in game.moves]
    position = q.Position(fleets=both, moves=moves, bot=name, seed=seed)
    _latest[_key(game.rules, position)] = game
    return BotGame(
        position=position,
        result=_RESULTS[game.winner] if game.over else None,
        shots_left=view.shots_left,
        weapons=view.weapons,
        abilities=view.abilities,
        own=view.own_chart(),
        target=view.target_chart(),
        legend=dict(View.LEGEND),
        log=list(_log(game)),
        entries=list(view.log),
        state=view.state,
        own_cells=view.own_cells,
        target_cells=view.target_cells,
        pending=list(view.pending),
        bot_fleet=theirs if game.over else None,
    )


def _log(game: Game) -> Iterator[Turn]:
    """Both players' volleys in order, with what was heard and not what the referee knows."""
    volleys = [(v for v in game.view(player).fired if v.moves) for player in (_PERSON, _BOT)]
    # The bot's moves as the person saw them: that of a ship or an ability is only its name.
    incoming = iter(game.view(_PERSON).incoming)
    told: Counter[int] = Counter()
    for player, _, _ in game.moves:
        if not told[player] and (volley := next(volleys[player], None)):
            told[player] = len(volley.moves)
            moves = volley.moves if player == _PERSON else islice(incoming, len(volley.moves))
            shown = list(moves)
            # What the bot heard of such a move is its own. An ability may have no cell to hide.
            private = {
                made
                for made in volley.moves
                if player == _BOT and (made not in shown or made in game.tools_used)
            }
            yield Turn(
                by="you" if player == _PERSON else "bot",
                moves=shown,
                replies=[
                    Said(cell=heard.cell, say=heard.say)
                    for heard in volley.replies
                    if heard.cell not in private
                ],
            )
        told[player] -= 1
