"""`Seating`: who sits where in `fleetrules play`."""

from fleetrules import View


class Seating:
    """The players of a game, as the person at the terminal sees them."""

    def __init__(self, view: View) -> None:
        teams, person = view.teams, view.player
        self.is_for_two = len(teams) == 2
        self.others = [player for player in range(len(teams)) if player != person]
        self.mates = [player for player in self.others if teams[player] == teams[person]]
