"""Stops a game between bots that would never end, as when no play can meet `defeat`."""

from fleetrules.errors import Impossible
from fleetrules.play.scene import Standing
from fleetrules.play.shot_rules import ShotRules

# Past this many shots for each cell, a game is taken to have no end. The second number is for
# `repeat: damage`, under which a cell may need several hits.
_PER_CELL, _PER_CELL_WITH_DAMAGE = 10, 100
# On a tiny board luck counts for more, so every board is taken to have this many more cells.
_EXTRA_CELLS = 10
# A `limit` or a turn of up to this many shots is played out. A longer one counts as endless.
_LONGEST = 20_000


class EndlessGameGuard:
    """Counts the shots of one bot, and raises Impossible once there are too many.

    The count starts again whenever a rival is out. Until then the bot may spread its shots over
    every rival's sea, for which the allowance for one sea leaves room.
    """

    def __init__(self, rules: ShotRules) -> None:
        self._rules = rules
        per_cell = _PER_CELL_WITH_DAMAGE if rules.cases.repeats_hurt else _PER_CELL
        self._usual = per_cell * (rules.cell_count + _EXTRA_CELLS)
        # What the rules themselves allow: the `limit`, or the longest turn so far.
        self._allowed = rules.limit if rules.limit and rules.limit <= _LONGEST else 0
        self._taken = self._round = self._rivals = 0

    def count_shot(self, standing: Standing) -> None:
        """Count a shot that is about to be taken."""
        shots_left = standing.shots_left
        if standing.round != self._round:
            self._round = standing.round
            if shots_left > self._allowed:
                self._begin_turn(shots_left)
        if self._rules.has_onlookers and len(standing.rivals) != self._rivals:
            self._rivals, self._taken = len(standing.rivals), 0
        if self._taken > self._usual + self._allowed:
            if shots_left > _LONGEST:
                raise self._endless_turn(shots_left)
            advice = "lower the `limit`" if self._rules.limit else "set a `limit`"
            causes = "`defeat` and `repair`" if self._rules.shots.actions("repair") else "`defeat`"
            raise self._endless(
                f"after a player's {self._taken:,} shots at {self._cells:,} cells it still "
                f"does not end; check {causes}, or {advice}"
            )
        self._taken += 1

    @property
    def _cells(self) -> int:
        """How many cells the bot has to shoot at."""
        return self._rules.cell_count * max(self._rivals, 1)

    def _begin_turn(self, shots: int) -> None:
        if shots <= _LONGEST:
            self._allowed = shots
        elif self._rules.holds_replies and not self._rules.reach:
            # Such a turn is fired to its end, and only `reach` could leave it without a move.
            raise self._endless_turn(shots)

    def _endless_turn(self, shots: int) -> Impossible:
        setting = "`per_turn`" if self._rules.holds_replies else "`defeat` and `per_turn`"
        return self._endless(
            f"a turn with {shots:,} shots left at {self._cells:,} cells does not end; "
            f"check {setting}"
        )

    def _endless(self, reason: str) -> Impossible:
        return Impossible(f"a game under {self._rules.compiled.ruleset.name} is endless: {reason}")
