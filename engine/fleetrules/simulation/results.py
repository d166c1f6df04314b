"""The results that `simulate` returns, and how they are worked out from the games' outcomes."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from fleetrules.check.report import Result
from fleetrules.model.ruleset import Ruleset
from fleetrules.search.chooser import Fairness
from fleetrules.simulation.dealing import GivenFleets, RandomFleets
from fleetrules.simulation.estimates import Clusters, Interval, histogram, mean, median, share
from fleetrules.simulation.plan import SEATS, Plan
from fleetrules.simulation.playing import GameResult
from fleetrules.simulation.running import Totals

# What a param or a setting may be given.
Value = bool | int | str | list[int]

_EVEN = 1 / SEATS


class SeatResult(Result):
    """How the player in one seat did, whichever bot that was."""

    wins: Interval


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
    `balance` is the first player's share of the games that somebody won. `unused` names the weapons
    and moves that no bot used, of which the figures therefore say nothing. `boards` counts the
    boards that were given in place of random fleets.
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
    bots: list[BotResult]
    difference: ShotDifference | None
    unused: list[str]


class Variation(Simulation):
    """A simulation with one `value` of the param or setting that is `varied`.

    One value is the `fairest`, unless no game between two bots was won. It and any that the
    intervals cannot tell from it have `may_be_fairest`.
    """

    varied: str
    value: Value
    fairest: bool
    may_be_fairest: bool


def simulation_of(
    ruleset: Ruleset, plan: Plan, dealer: RandomFleets | GivenFleets, totals: Totals
) -> Simulation:
    def won_by(seat: int | None) -> Interval:
        return share(_clusters(totals, lambda games: (game.winner == seat for game in games)))

    decided = _clusters(
        totals, lambda games: (g.winner == 0 for g in games if g.winner is not None)
    )
    shots = _clusters(
        totals, lambda games: (game.shots for game in games if _was_won_by_a_bot(game))
    )
    bots = (_bot_result(totals, index, bot.name) for index, bot in enumerate(plan.entrants))
    seats = [SeatResult(wins=won_by(seat)) for seat in range(SEATS)]
    given = dealer if isinstance(dealer, GivenFleets) else None
    fairness = "given" if isinstance(dealer, GivenFleets) else dealer.fairness.value
    tools = ruleset.shots.tools
    return Simulation(
        ruleset=ruleset.name,
        games=sum(
            times * (1 if plan.is_solo else len(games)) for games, times in totals.deals.items()
        ),
        seed=plan.seed,
        swap=not plan.is_solo and len(plan.seatings) > 1,
        solo=plan.is_solo,
        uniform=fairness == Fairness.UNIFORM,
        fairness=fairness,
        boards=len(given.layouts) if given else None,
        ambiguous_boards=given.ambiguous if given else 0,
        first_wins=seats[0].wins,
        draws=won_by(None),
        balance=share(decided) if decided and not plan.is_solo else None,
        shots_to_win=median(shots) if shots else None,
        histogram=histogram(shots),
        seats=seats,
        bots=[bot for bot in bots if bot],
        difference=_difference(totals) if plan.is_solo else None,
        unused=[name for name in tools if not tools[name].is_off and name not in totals.tools],
    )


def _clusters(totals: Totals, values: Callable[[Sequence[GameResult]], Iterable[int]]) -> Clusters:
    """The values that the games of each deal give, for the deals that give any."""
    clusters = Counter[tuple[int, ...]]()
    for games, times in totals.deals.items():
        if cluster := tuple(values(games)):
            clusters[cluster] += times
    return clusters


def _winning_bot(game: GameResult) -> int | None:
    """The index of the bot that won, or None.

    A bot that plays alone can lose by its own move. The seat that wins then has no bot.
    """
    if game.winner is None or game.winner >= len(game.seating):
        return None
    return game.seating[game.winner]


def _was_won_by_a_bot(game: GameResult) -> bool:
    return _winning_bot(game) is not None


def _bot_result(totals: Totals, bot: int, name: str) -> BotResult | None:
    """The figures of one bot, or None if it had no part in the one game that was replayed."""
    wins = _clusters(
        totals, lambda games: (_winning_bot(g) == bot for g in games if bot in g.seating)
    )
    shots = _clusters(totals, lambda games: (g.shots for g in games if _winning_bot(g) == bot))
    if not wins:
        return None
    return BotResult(
        name=name,
        wins=share(wins),
        shots_to_win=median(shots) if shots else None,
        mean_shots=mean(shots) if shots else None,
    )


def _difference(totals: Totals) -> ShotDifference | None:
    """How many more shots the first bot took than the second, where each played a deal alone."""

    def of_deal(games: Sequence[GameResult]) -> list[int]:
        shots = [game.shots for game in games if _was_won_by_a_bot(game)]
        return [shots[0] - shots[1]] if len(shots) == 2 else []

    if not (differences := _clusters(totals, of_deal)):
        return None
    return ShotDifference(**dict(mean(differences)), fleets=sum(differences.values()))


def variations(varied: str, found: Sequence[tuple[Value, Simulation]]) -> list[Variation]:
    """The simulations with their values, and the fairest marked.

    The fairest is the one whose `balance` stays nearest to even over its whole interval. So draws
    make no value look fair, and neither does luck in the few games that they leave.
    """
    bounds = {at: _unevenness(run.balance) for at, (_, run) in enumerate(found) if run.balance}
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
    """The least and the greatest distance from an even game that an interval allows."""

    least: float
    most: float


def _unevenness(balance: Interval) -> _Unevenness:
    assert balance.low is not None and balance.high is not None
    least = max(balance.low - _EVEN, _EVEN - balance.high, 0)
    return _Unevenness(least, max(_EVEN - balance.low, balance.high - _EVEN))
