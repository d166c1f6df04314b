"""`SupposedGame`: a game as it might be, on which one player's moves are tried out."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from fleetrules.geometry.masks import union
from fleetrules.play import turns
from fleetrules.play.bots.worth import SIGHTING_WORTH
from fleetrules.play.log import Entry, Move
from fleetrules.play.scene import Standing
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import State

# A change that lasts, such as one in the shots of a turn, counts for this many turns.
TURNS_AHEAD = 3


class Aftermath(NamedTuple):
    """What a move did to a supposed game."""

    state: State
    entry: Entry
    # Who is defeated by it, or would be as the mover's next turn starts.
    defeated: Collection[int]
    # The shots that the mover has gained, less those lost.
    shots: int
    # The worth of what it damaged or exposed of the mover's own fleet.
    harm: float


class SupposedGame:
    """A state from `turns.one_on_one`, seen from one player's side. The state never changes."""

    def __init__(self, rules: ShotRules, state: State, player: int) -> None:
        self._rules, self.state, self.player = rules, state, player
        # The shots that the player's next turn would have, and who would be defeated as it starts.
        self.shots, self.doomed = turns.look_ahead(rules, state, player)

    def after(self, standing: Standing, move: Move) -> Aftermath:
        """Play a legal move on a copy, and look ahead to the player's next turn."""
        rules, state = self._rules, self.state.copy()
        me = state.seats[self.player]
        state.mover = replace(standing, rivals=me.rivals) if rules.has_onlookers else standing
        me.variables, me.used = standing.variables, standing.used
        entry = turns.play(rules, state, move)
        # The next turn gets the same rolls with the move as without, so that luck plays no part.
        state.dice = self.state.dice
        defeated, shots = set(state.defeated), 0
        if not defeated and not state.error:
            next_shots, doomed = turns.look_ahead(rules, state, self.player)
            defeated = set(doomed).difference(self.doomed)
            # Under a `limit`, more shots in a turn are not more shots in the game.
            if rules.limit is None:
                more = (next_shots - self.shots) * TURNS_AHEAD
                shots = entry.earned + more - (self.shots if me.skips else 0)
        intact = union(ship.cells ^ ship.damage for ship in standing.own)
        lost = (entry.backfired & intact).bit_count()
        shown = (entry.exposed_ships & intact & ~entry.backfired).bit_count()
        return Aftermath(state, entry, defeated, shots, lost + shown * SIGHTING_WORTH)
