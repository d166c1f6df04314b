"""`Seating`: who sits where in `fleetrules play`, and what the terminal calls each player."""

import re

from fleetrules import Rules, View
from fleetrules.wording import numbered

_TARGET = re.compile(r"([0-9]):(.*)", re.DOTALL)


class Seating:
    """The players of a game, as the person at the terminal sees them.

    In a game for two the other player is "the bot". In a larger one, each is called by the number
    that names them as a target.
    """

    def __init__(self, rules: Rules, person: int) -> None:
        self.person, self.players, self.teams = person, rules.players, rules.teams
        self.is_for_two = rules.players == 2
        self.others = [player for player in range(rules.players) if player != person]
        self.target = rules.target
        # Whether a shot is written with a player's number in front.
        self.names_targets = not self.is_for_two and rules.target == "chosen"

    def name(self, player: int) -> str:
        if player == self.person:
            return "you"
        return "the bot" if self.is_for_two else f"player {player}"

    def team_of(self, player: int) -> int:
        return player % self.teams

    def members(self, team: int) -> range:
        return range(team, self.players, self.teams)

    def team_name(self, team: int) -> str:
        """What to call a team. A team of one is called as its player is."""
        first, *more = members = self.members(team)
        if not more:
            return self.name(first)
        if self.person in members:
            return "your team"
        return f"the team of {numbered('player', members)}"

    def is_mate(self, player: int) -> bool:
        return self.team_of(player) == self.team_of(self.person)

    def targets(self, view: View) -> list[int]:
        """The players at whose seas the person's next shot may go."""
        if self.target == "next" and view.rivals:
            return [min(view.rivals, key=lambda rival: (rival - self.person) % self.players)]
        return list(view.rivals)

    def split(self, move: str) -> tuple[int | None, str]:
        """The player whom a move names as its target, if any, and the move without that."""
        found = _TARGET.fullmatch(move) if self.names_targets else None
        return (int(found[1]), found[2]) if found else (None, move)
