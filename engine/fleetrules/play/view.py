"""What one player knows: their own fleet, and what was said and revealed to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

from fleetrules.check.layout import Layout
from fleetrules.geometry.masks import bits
from fleetrules.play.sea import ShotRules, Sighting


class Heard(NamedTuple):
    """A reply as the shooter gets it. `cell` is None under `announce: totals`.

    For a scan it is the move, such as `radar@B2`.
    """

    cell: str | None
    say: str
    revealed: tuple[Sighting, ...] = ()


class Volley(NamedTuple):
    """Moves whose replies came together: one move, or a whole turn's if replies are held back."""

    moves: tuple[str, ...]
    replies: tuple[Heard, ...]


@dataclass(slots=True)
class View:
    """A snapshot. Nothing in it depends on the hidden fleet, except through the replies."""

    # The marks of the two charts. Any other cell is `.`, and a hole is a space.
    LEGEND: ClassVar[Mapping[str, str]] = MappingProxyType(
        {
            "#": "ship",
            "X": "hit",
            "o": "miss",
            "?": "shot, result unknown",
            "~": "seen water",
            "^": "land",
        }
    )

    player: int
    turn: int | None
    winner: int | None
    # In this turn; 0 if it is not this player's.
    shots_left: int
    own: Layout
    fired: tuple[Volley, ...]
    # This turn's moves whose replies are held back.
    pending: tuple[str, ...]
    # The other player's moves.
    incoming: tuple[str, ...]
    # The uses left of each weapon that has any; None for no limit.
    weapons: dict[str, int | None]
    _shot: int = field(repr=False)
    _shot_rules: ShotRules = field(repr=False, compare=False)
    # Where the built-in bots keep what they have worked out from earlier views of this game.
    _notes: dict[str, Any] = field(repr=False, compare=False)

    @property
    def untried(self) -> list[str]:
        """The cells that this player has not shot, in reading order."""
        shot_rules = self._shot_rules
        return [
            shot_rules.names[cell] for cell in bits(shot_rules.compiled.topology.full & ~self._shot)
        ]

    @property
    def legal_moves(self) -> list[str]:
        shot_rules = self._shot_rules
        if not self.shots_left:
            return []
        moves = (
            self.untried
            if shot_rules.refuses
            else list(map(shot_rules.names.__getitem__, shot_rules.compiled.topology.cells))
        )
        for weapon in map(shot_rules.weapons.__getitem__, self.weapons):
            cells = shot_rules.compiled.topology.cells
            moves += [
                shot_rules.move_name(weapon, c)
                for c in cells
                if not shot_rules.wasted(weapon, c, self._shot)
            ]
        return moves

    def own_chart(self) -> list[list[str]]:
        """Rows of marks: this player's fleet, and the shots at it."""
        from fleetrules.play import charts

        return charts.own_chart(self)

    def target_chart(self) -> list[list[str]]:
        """Rows of marks: the other fleet's waters, as far as the replies tell."""
        from fleetrules.play import charts

        return charts.target_chart(self)
