"""A worker's cache of the games of matches, so that it plays each move only once.

A job brings the last few moves of its match, and the worker makes those that its game lacks. If it
lacks earlier ones too, it is `Behind`, and gets the job again with all that it needs.

A worker is never told whether the server kept the change that it worked out: another may have come
first, or the disk may be full. So it holds on to the game from before the change as well, until
the moves of a later job show which of the two is the true one. A move is the same only with the
same rolls: if a request is sent twice, two workers may roll for it, and only one's rolls are kept.

Unless its creator gave a match a seed, each new roll comes from the operating system.
"""

import contextlib
import json
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from fleetrules import Game, RuleError, Rules
from fleetrules.web.matches.model import Match, Move, Rolls
from fleetrules.web.offer import Offer

# A game's size is counted in moves of a game for two, each of which takes about 2 kB, and as much
# again for each further player. If it shares its rules with no other game, those take as much as so
# many moves for each cell.
_MOVES_PER_CELL = 7
# At most a third of a worker's memory: some 400 games on 10×10, or 130 of 2,000 moves each.
_KEPT_SIZE = 350_000


class Behind(NamedTuple):
    """A worker's reply that it has only so many of a match's moves, and needs all the rest."""

    moves: int


class _Start(NamedTuple):
    """What decides a game before its first move."""

    fleets: list[str | None]
    rolls: Rolls

    @classmethod
    def of(cls, match: Match) -> "_Start":
        return cls([player.fleet for player in match.players], match.rolls)


class _Kept(NamedTuple):
    """A game as the data file had it, and the same game after the moves that were then proposed."""

    start: _Start
    certain: Game
    proposed: Game
    moves: tuple[Move, ...] = ()

    def size(self) -> int:
        rules = self.proposed.rules
        moves = self.proposed.move_count * (rules.players - 1)
        return _MOVES_PER_CELL * rules.width * rules.height + moves


_kept: LRUCache[str, _Kept] = LRUCache(_KEPT_SIZE, _Kept.size)
# By their text. Games share their rules, however many more are in play than the shelf keeps loaded.
_in_use: WeakValueDictionary[str, Rules] = WeakValueDictionary()


def rules_of(offer: Offer, source: str) -> Rules:
    if (rules := _in_use.get(source)) is None:
        rules = _in_use[source] = offer.shelf.loads(source, file="<match>")
    return rules


def begun(offer: Offer, match: Match, rolls: Rolls | None = None) -> Game:
    """The game of a match whose fleets are all placed, before its first move.

    Without `rolls`, any that come before that move are made now.
    """
    fleets = (json.loads(player.fleet) for player in match.players if player.fleet)
    return Game(rules_of(offer, match.rules), *fleets, seed=match.given_seed, rolls=rolls)


def game_of(offer: Offer, match: Match, recent: Sequence[Move]) -> Game | Behind:
    """The game of a match whose last moves are `recent`. Make new moves only in a copy of it."""
    start, earlier = _Start.of(match), match.move_count - len(recent)
    kept = _kept.get(match.id)
    # A job that has waited may be about an earlier revision than the last job was.
    if kept and (kept.start != start or kept.certain.move_count > match.move_count):
        kept = None
    known = kept.certain.move_count if kept else 0
    if known < earlier:
        return Behind(known)
    if kept is None:
        game = begun(offer, match, match.rolls)
    elif tuple(recent[known - earlier :][: len(kept.moves)]) == kept.moves:
        game = kept.proposed.copy()
    else:
        game = kept.certain.copy()
    for move in recent[game.move_count - earlier :]:
        make(game, move.player, move.text, move.rolls)
    _keep(match, _Kept(start, game, game))
    return game


def propose(match: Match, certain: Game, proposed: Game, moves: tuple[Move, ...]) -> None:
    """Keeps a game with new moves, in case the server keeps those."""
    _keep(match, _Kept(_Start.of(match), certain, proposed, moves))


def _keep(match: Match, kept: _Kept) -> None:
    with contextlib.suppress(ValueError):  # It is too large to keep.
        _kept[match.id] = kept


def make(game: Game, player: int, text: str | None, rolls: Rolls | None = None) -> Move:
    """Makes a move, with these rolls or else with new ones, and gives it as it is stored.

    Without a `text` the player resigns. With one, it must be their turn.
    """
    # Such an error ends the game, and the move stands.
    with contextlib.suppress(RuleError):
        if text is None:
            game.resign(player, rolls=rolls)
        else:
            game.fire(text, rolls=rolls)
    return Move(player, text, tuple(game.latest_rolls))
