"""The plan of a simulation: how many games it has, who sits where in each, and each one's seed.

A *deal* is a fleet for each seat. Each deal is played once for each *lineup*, which says what bot
has what seat. A game depends only on its deal, its lineup and its seed, so the figures do not
depend on which process plays it, or when. Where the rules have no teams, each player is a team.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from fleetrules import limits
from fleetrules.errors import InputError
from fleetrules.flags import refuse_long_seed, whole_number, whole_seed
from fleetrules.model.ruleset import Shots
from fleetrules.simulation.entrants import Entrant

# A game's seed is the simulation's seed times this, plus the game's number. It is a power of ten
# so that both can be read off, and above the most games that two bots can play alone.
_SEED_STRIDE = 10 * limits.GAMES

# Bots that play alone are compared fleet by fleet, as the difference of two.
_MOST_ALONE = 2

# For each seat that moves, the index of its bot.
Lineup = tuple[int, ...]


class Plan(NamedTuple):
    """The games of a simulation. They are numbered from 1, and the deals from 0."""

    entrants: Sequence[Entrant]
    lineups: Sequence[Lineup]
    teams: int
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
        deal = (self.only - 1) // len(self.lineups)
        return range(deal, deal + 1)

    def games_of(self, deal: int) -> list[tuple[int, Lineup]]:
        """The number and the lineup of each game that is played on this deal."""
        games = enumerate(self.lineups, deal * len(self.lineups) + 1)
        return [game for game in games if self.only in (None, game[0])]

    def seed_of(self, number: int) -> int:
        return self.seed * _SEED_STRIDE + number


def plan_of(
    shots: Shots, under: str, bots: Sequence[Entrant], games: int, seed: int, swap: bool, solo: bool
) -> Plan:
    """A plan in which each bot plays `games` games, or a few more if `swap` needs them.

    `shots` are the rules of play, and `under` is what messages call them.
    """
    games, seed = whole_number("n", games), whole_number("seed", seed)
    # Each game has a longer seed of its own, and that must be within the limit.
    refuse_long_seed((abs(seed) + 1) * _SEED_STRIDE)
    if not 1 <= games <= limits.GAMES:
        raise InputError(f"the number of games must be from 1 to the limit of {limits.GAMES:,}")
    if solo and swap:
        raise InputError("`swap` does not go with `solo`: a bot that plays alone has no rival")
    if solo:
        if not 1 <= len(bots) <= _MOST_ALONE:
            raise InputError(f"`solo` takes one bot, or two bots to compare, not {len(bots)}")
        return Plan(bots, [(bot,) for bot in range(len(bots))], shots.teams, True, games, seed)
    if len(bots) == 1:
        bots = [bots[0]] * shots.teams
    elif len(bots) not in (shots.players, shots.teams):
        raise InputError(f"under {under} a simulation takes {_bots_for(shots)}, not {len(bots)}")
    # Seats and teams both go round the table, so this seats a bot for each of either.
    lineups = [
        tuple((seat + turn) % len(bots) for seat in range(shots.players))
        for turn in range(len(bots) if swap else 1)
    ]
    return Plan(bots, lineups, shots.teams, False, math.ceil(games / len(lineups)), seed)


def _bots_for(shots: Shots) -> str:
    """How many bots these rules take, in words."""
    if shots.players == 2:
        return "one bot or two bots"
    for_teams = f"{shots.teams} bots for the teams, " if shots.teams < shots.players else ""
    return f"one bot for all seats, {for_teams}or {shots.players} bots for the seats"


def replaying(plans: Sequence[Plan], game_seed: int) -> list[Plan]:
    """For each of the plans of one command, that of the one game that has this seed."""
    seed, number = divmod(whole_seed("replay", game_seed), _SEED_STRIDE)
    if not 1 <= number <= max((plan.deals * len(plan.lineups) for plan in plans), default=0):
        raise InputError(
            f"no game of this simulation has the seed {game_seed}; give a game's own seed, "
            "with the same number of games and the same options as when it was played"
        )
    # Tables of different sizes round the games up differently, so one may stop short of this game.
    deals = [max(plan.deals, math.ceil(number / len(plan.lineups))) for plan in plans]
    return [
        plan._replace(seed=seed, only=number, deals=enough)
        for plan, enough in zip(plans, deals, strict=True)
    ]
