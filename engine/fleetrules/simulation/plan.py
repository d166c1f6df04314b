"""The plan of a simulation: how many games it has, who sits where in each, and each one's seed.

A *deal* is a fleet for each seat. Each deal is played once for each *seating*, which says what bot
has what seat. A game depends only on its deal, its seating and its seed, so the figures do not
depend on which process plays it, or when.
"""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, NamedTuple

from fleetrules import limits
from fleetrules.errors import InputError
from fleetrules.simulation.entrants import Entrant
from fleetrules.wording import shorten

SEATS = 2
# A game's seed is the simulation's seed times this, plus the game's number. It is a power of ten
# so that both can be read off, and above the most games that two bots can play alone.
_SEED_STRIDE = 10 * limits.GAMES

# For each seat that moves, the index of its bot.
Seating = tuple[int, ...]


class Plan(NamedTuple):
    """The games of a simulation. They are numbered from 1, and the deals from 0."""

    entrants: Sequence[Entrant]
    seatings: Sequence[Seating]
    is_solo: bool
    deals: int
    seed: int
    # The number of the one game to play, if the others are to be left out.
    only: int | None = None
    # Whether each game's JSON is wanted, beside the figures.
    lists_games: bool = False

    @property
    def played_deals(self) -> range:
        if self.only is None:
            return range(self.deals)
        deal = (self.only - 1) // len(self.seatings)
        return range(deal, deal + 1)

    def games_of(self, deal: int) -> list[tuple[int, Seating]]:
        """The number and the seating of each game that is played on this deal."""
        games = enumerate(self.seatings, deal * len(self.seatings) + 1)
        return [game for game in games if self.only in (None, game[0])]

    def seed_of(self, number: int) -> int:
        return self.seed * _SEED_STRIDE + number

    def replaying(self, game_seed: int) -> "Plan":
        """The plan of the one game that has this seed."""
        seed, number = divmod(_whole_number("replay", game_seed), _SEED_STRIDE)
        if not 1 <= number <= self.deals * len(self.seatings):
            raise InputError(
                f"no game of this simulation has the seed {game_seed}; give a game's own seed, "
                "with the same number of games and the same options as when it was played"
            )
        return self._replace(seed=seed, only=number)


def plan_of(entrants: Sequence[Entrant], games: int, seed: int, swap: bool, solo: bool) -> Plan:
    """A plan in which each bot plays `games` games, or one more if `swap` needs an even number."""
    games, seed = _whole_number("n", games), _whole_number("seed", seed)
    if not 1 <= games <= limits.GAMES:
        raise InputError(f"the number of games must be from 1 to the limit of {limits.GAMES:,}")
    if not 1 <= len(entrants) <= SEATS:
        raise InputError(f"a simulation takes one bot or two bots, not {len(entrants)}")
    if solo and swap:
        raise InputError("`swap` does not go with `solo`: a bot that plays alone has no rival")
    if solo:
        return Plan(entrants, [(bot,) for bot in range(len(entrants))], True, games, seed)
    both = entrants[0], entrants[-1]
    if swap:
        return Plan(both, [(0, 1), (1, 0)], False, (games + 1) // 2, seed)
    return Plan(both, [(0, 1)], False, games, seed)


def _whole_number(name: str, value: Any) -> int:
    if not isinstance(value, Integral):
        raise InputError(f"`{name}` must be a whole number, not {shorten(repr(value))}")
    return int(value)
