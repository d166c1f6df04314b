"""The results that `simulate` returns, and how they are worked out from the games' outcomes."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import Field

from fleetrules.check.report import Result
from fleetrules.json_schema import always_sent
from fleetrules.model.ruleset import Ruleset
from fleetrules.search.chooser import Fairness
from fleetrules.simulation.dealing import GivenFleets, RandomFleets
from fleetrules.simulation.estimates import Interval, mean, median, share, share_among
from fleetrules.simulation.plan import Plan
from fleetrules.simulation.tally import Tally

# What a param or a setting may be given.
Value = bool | int | str | list[int]


class SeatResult(Result):
    """How the player in one seat did, whichever bot that was.

    Attributes:
        wins: The player's share of all games. A player wins if their team does, even if they are
            out.
    """

    wins: Interval


class TeamResult(Result):
    """How one team did. Where the rules have no teams, each player is one.

    Attributes:
        players: The team's players.
        wins: Its share of all games.
        balance: Its share of the games that somebody won. The intervals of all teams' balances hold
            together 95 times in 100, so one that leaves out an even share shows an uneven game.
    """

    players: list[int]
    wins: Interval
    balance: Interval | None


class BotResult(Result):
    """How one bot did, in the seats that it had.

    Attributes:
        name: The bot's name.
        wins: Its share of all games.
        shots_to_win: The median of its shots in the games that it won.
        mean_shots: The mean of those shots.
    """

    name: str
    wins: Interval
    shots_to_win: Interval | None
    mean_shots: Interval | None


class ShotDifference(Interval):
    """The mean of the first bot's shots less the second's, where each played alone.

    Attributes:
        fleets: The number of fleets that both sank, over which the mean is taken.
    """

    fleets: int


class Simulation(Result):
    """The figures of many games between bots.

    Attributes:
        ruleset: The name of the ruleset.
        games: How many games each bot has played.
        seed: The seed with which the run can be repeated.
        swap: Whether the bots changed seats.
        solo: Whether each bot played alone.
        uniform: Whether the fleets were drawn exactly uniformly.
        fairness: How they were drawn: `"uniform"`, `"close to uniform"`, `"varied"` or `"given"`.
        boards: How many boards were given in place of random fleets, or None.
        ambiguous_boards: How many of those could mean several layouts.
        first_wins: The share of all games that the first player's team won.
        draws: The share of all games that were drawn.
        balance: That team's share of the games that somebody won. It is None if no game was won,
            and under `solo`.
        shots_to_win: The median of the winner's shots. Any move counts as a shot.
        histogram: For each number of shots, how many games were won in that many.
        seats: How each player did.
        teams: How each team did.
        bots: How each bot did. One bot for all seats is listed once for each team.
        difference: Under `solo` with two bots, how many more shots the first one needed.
        unused: The weapons, moves and abilities that no bot used. The figures say nothing of them.
    """

    model_config = always_sent(but=("teams",))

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
        """Give the figures as JSON, which has `teams` only with more than two players."""
        # In a game of two, `seats` and `balance` tell all that `teams` would.
        return self.model_dump(mode="json", exclude={"teams"} if len(self.seats) == 2 else None)


class Variation(Simulation):
    """A `Simulation` with one value of the param or setting that `vary` names.

    Attributes:
        varied: The name of the param, setting or kind.
        value: Its value in these games.
        fairest: Whether this is the fairest value. One value is, unless no game between bots was
            won.
        may_be_fairest: Whether it is the fairest, or the games cannot tell it from the fairest.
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
            players=list(ruleset.shots.members_of(team)),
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
