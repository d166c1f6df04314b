"""Adds up the games of a simulation as they come in, as the values of each figure."""

from collections import Counter
from collections.abc import Sequence

from fleetrules.simulation.estimates import Clusters
from fleetrules.simulation.plan import Plan
from fleetrules.simulation.playing import GameResult, Played


class Tally:
    """The values from which each figure is worked out. It stays small however many games there are.

    Those of a share are 1 for a game that counts towards it, and 0 for one that does not.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        # The games that each bot has played.
        self.games = 0
        # The weapons, ships' moves and abilities that were used.
        self.tools: set[str] = set()
        self.draws = Clusters()
        # For each team, its wins among all games, and among those that somebody won.
        self.wins = [Clusters() for _ in range(plan.teams)]
        self.balances = [Clusters() for _ in range(plan.teams)]
        # The shots of the team that won.
        self.shots = Clusters()
        # For each bot, its wins, and its shots in the games that it won.
        self.bot_wins = [Clusters() for _ in plan.entrants]
        self.bot_shots = [Clusters() for _ in plan.entrants]
        # The first bot's shots less the second's, where each has won the same deal alone.
        self.differences = Clusters()

    def add(self, played: Played) -> None:
        self.tools |= played.tools
        for games, times in played.deals.items():
            self.games += times if self._plan.is_solo else times * len(games)
            self._add_teams(games, times)
            self._add_bots(games, times)

    def _add_teams(self, games: Sequence[GameResult], times: int) -> None:
        self.draws.add([game.winner is None for game in games], times)
        winners = [game.winner for game in games if game.winner is not None]
        for team in range(self._plan.teams):
            self.wins[team].add([game.winner == team for game in games], times)
            self.balances[team].add([winner == team for winner in winners], times)

    def _add_bots(self, games: Sequence[GameResult], times: int) -> None:
        winning = [self._winning_bots(game) for game in games]
        for bot in range(len(self._plan.entrants)):
            own = [won for game, won in zip(games, winning, strict=True) if bot in game.lineup]
            self.bot_wins[bot].add([bot in won for won in own], times)
            self.bot_shots[bot].add([won[bot] for won in own if bot in won], times)
        shots = [won.total() for won in winning if won]
        self.shots.add(shots, times)
        if self._plan.is_solo and len(shots) == 2:
            self.differences.add([shots[0] - shots[1]], times)

    def _winning_bots(self, game: GameResult) -> Counter[int]:
        """The shots of each bot on the team that won.

        A bot that plays alone can lose by its own move. The team that wins then has no bot.
        """
        shots = Counter[int]()
        if game.winner is not None:
            bots = game.lineup[game.winner :: self._plan.teams]
            for bot, count in zip(bots, game.shots, strict=False):
                shots[bot] += count
        return shots
