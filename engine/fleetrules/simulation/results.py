"""The results that `simulate` returns, and how they are worked out from the games' outcomes."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import Field

from fleetrules.check.report import Result
from fleetrules.model.ruleset import Ruleset
from fleetrules.search.chooser import Fairness
from fleetrules.simulation.dealing import GivenFleets, RandomFleets
from fleetrules.simulation.estimates import Interval, mean, median, share, share_among
from fleetrules.simulation.plan import Plan
from fleetrules.simulation.tally import Tally

# What a param or a setting may be given.
Value = bool | int | str | list[int]


class SeatResult(Result):
    """How the player in one seat did, whichever bot that was. A player wins if their team does."""

    wins: Interval


class TeamResult(Result):
    """How one team did. Where the rules have no teams, each player is one.

    `balance` is its share of the games that somebody won. The intervals of all teams' balances hold
    together 95 times in 100, so one that leaves out an even share shows that the game is uneven.
    """

    players: list[int]
    wins: Interval
    balance: Interval | None


class BotResult(Result):
    """How one bot did. Its shots are those of the games that it won: the median, and the mean."""

    name: str
    wins: Interval
    shots_to_win: Interval | None
    mean_shots: Interval | None


class ShotDifference(Interval):
    """The mean of the first bot's shots less the second's, over the `fleets` that both sank."""

    fleets: int


class Simulation(Result):
    """The figures of many games between bots. Each bot has played `games` of them.

    `histogram` counts the games won in each number of shots, and `shots_to_win` is their median.
    `first_wins` and `balance` are those of the first player's team. The JSON has `teams` only with
    more than two players. `unused` names the weapons, moves and abilities that no bot used, of
    which the figures therefore say nothing. `boards` counts the boards that were given in place of
    random fleets.
    """

    ruleset: str
    games: int
    seed: int
    swap: bool
    solo: bool
    uniform: bool
    fairness: str = "uniform"
    boards: int | None
    ambiguous_boards: int
    first_wins: Interval
    draws: Interval
    balance: Interval | None
    shots_to_win: Interval | None
    histogram: dict[int, int]
    seats: list[SeatResult]
    teams: list[TeamResult] = Field(default=[])
    bots: list[BotResult]
    difference: ShotDifference | None
    unused: list[str]

    def to_json(self) -> dict[str, Any]:
        # In a game of two, `seats` and `balance` tell all that `teams` would.
        return self.model_dump(mode="json", exclude={"teams"} if len(self.seats) == 2 else None)


class Variation(Simulation):
    """A simulation with one `value` of the param or setting that is `varied`.

    One value is the `fairest`, unless no game between bots was won. It and any that the
    intervals cannot tell from it have `may_be_fairest`.
    """

    varied: str
    value: Value
    fairest: bool
    may_be_fairest: bool


def simulation_of(
    ruleset: Ruleset, plan: Plan, dealer: RandomFleets | GivenFleets, tally: Tally
) -> Simulation:
    players = range(ruleset.shots.players)
    teams = [
        TeamResult(
            players=list(players[team :: plan.teams]),
            wins=share(tally.wins[team]),
            balance=share_among(decided, plan.teams) if decided and not plan.is_solo else None,
        )
        for team, decided in enumerate(tally.balances)
    ]
    given = dealer if isinstance(dealer, GivenFleets) else None
    fairness = "given" if isinstance(dealer, GivenFleets) else dealer.fairness.value
    tools = ruleset.shots.tools
    return Simulation(
        ruleset=ruleset.name,
        games=tally.games,
        seed=plan.seed,
        swap=not plan.is_solo and len(plan.lineups) > 1,
        solo=plan.is_solo,
        uniform=fairness == Fairness.UNIFORM,
        fairness=fairness,
        boards=given.boards if given else None,
        ambiguous_boards=given.ambiguous if given else 0,
        first_wins=teams[0].wins,
        draws=share(tally.draws),
        balance=teams[0].balance,
        shots_to_win=median(tally.shots) if tally.shots else None,
        histogram=tally.shots.histogram,
        seats=[SeatResult(wins=teams[player % plan.teams].wins) for player in players],
        teams=teams,
        bots=_bot_results(plan, tally),
        difference=_difference(tally),
        unused=[name for name in tools if not tools[name].is_off and name not in tally.tools],
    )


def _bot_results(plan: Plan, tally: Tally) -> list[BotResult]:
    """The figures of each bot, but for one that had no part in the one game that was replayed."""
    return [
        BotResult(
            name=bot.name,
            wins=share(wins),
            shots_to_win=median(shots) if shots else None,
            mean_shots=mean(shots) if shots else None,
        )
        for bot, wins, shots in zip(plan.entrants, tally.bot_wins, tally.bot_shots, strict=True)
        if wins
    ]


def _difference(tally: Tally) -> ShotDifference | None:
    if not tally.differences:
        return None
    return ShotDifference(**dict(mean(tally.differences)), fleets=len(tally.differences))


def variations(varied: str, found: Sequence[tuple[Value, Simulation]]) -> list[Variation]:
    """The simulations with their values, and the fairest marked.

    The fairest is the one at which the `balance` of every team stays nearest to even over its whole
    interval. So draws make no value look fair, and neither does luck in the few games they leave.
    """
    bounds = {at: _unevenness(run) for at, (_, run) in enumerate(found) if run.balance}
    fairest = min(bounds, key=lambda at: bounds[at].most, default=None)
    close = [
        at for at in bounds if fairest is not None and bounds[at].least <= bounds[fairest].most
    ]
    return [
        Variation(
            **dict(run),
            varied=varied,
            value=value,
            fairest=at == fairest,
            may_be_fairest=at in close,
        )
        for at, (value, run) in enumerate(found)
    ]


class _Unevenness(NamedTuple):
    """The least and the greatest distance from an even game that the intervals allow."""

    least: float
    most: float


def _unevenness(run: Simulation) -> _Unevenness:
    """How far from an even share the team is that is furthest from it.

    The unit is the standard deviation of one game. Shares at tables of any size are measured about
    equally well in that unit, so no number of players looks the fairest by its nature.
    """
    even = 1 / len(run.teams)
    unit = math.sqrt(even * (1 - even))
    # Of two teams, each is as far from even as the other.
    balances = [run.balance] if len(run.teams) == 2 else [team.balance for team in run.teams]
    least = most = 0.0
    for balance in balances:
        assert balance and balance.low is not None and balance.high is not None
        least = max(least, balance.low - even, even - balance.high)
        most = max(most, even - balance.low, balance.high - even)
    return _Unevenness(least / unit, most / unit)
