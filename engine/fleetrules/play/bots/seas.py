"""Chooses a move where there are more than two players, from what each rival's sea has to offer.

Each sea is weighed as in a game of two, through `View.against`. Under `target: all` a cell counts
for the sum over the seas. Otherwise the bot takes the best one of the seas that it may fire at.
"""

from collections.abc import Callable
from functools import cached_property
from operator import itemgetter
from random import Random

from fleetrules.geometry.masks import bits
from fleetrules.play import legal, rivals
from fleetrules.play.bots.tools import ToolChooser, tools_at_hand
from fleetrules.play.bots.worth import Worth, best_cell, best_in, is_searching
from fleetrules.play.log import Move
from fleetrules.play.scene import Standing
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.view import View


def open_to_fire(view: View) -> list[Standing]:
    """The standing against each rival at whom the bot has a shot or a weapon's move.

    For a view from `against` that is just its player, unless the bot cannot fire at them.
    """
    rules = view._rules
    found = [each for each in rivals.facing(rules, view._standing) if _can_fire(rules, each)]
    return [each for each in found if each.rival == view._only] or found


def _can_fire(rules: ShotRules, standing: Standing) -> bool:
    aims = (legal.aims(rules, standing, weapon) for weapon in rules.weapons.values())
    return bool(legal.reach(rules, standing)) or any(aims)


class _Sea:
    """One rival's sea, which is weighed only if the bot comes to need that."""

    def __init__(self, view: View, weigh: Callable[[View], Worth]) -> None:
        self.view, self._weigh = view, weigh
        self.reach = legal.reach(view._rules, view._standing)

    @cached_property
    def worth(self) -> Worth:
        return self._weigh(self.view)

    def has_a_ship_to_finish(self) -> bool:
        """Whether a plain shot may help to sink a ship that is wounded."""
        belief = self.view._belief()
        if not (wounded := belief.wounded()):
            return False
        ships = belief.placements.covering(wounded)
        return any(belief.helped_by(cell) & ships for cell in bits(self.reach & ~self.view._spent))


class SeaChooser:
    """Finds one move of `hunt` or `odds`. `weigh` is what the bot makes of a view of one sea."""

    def __init__(self, view: View, rng: Random, weigh: Callable[[View], Worth]) -> None:
        self._view, self._rules, self._rng, self._weigh = view, view._rules, rng, weigh
        standings = open_to_fire(view) or [view._standing]
        self._seas = [_Sea(view.against(each.rival), weigh) for each in standings]
        # The seas that the best plain shot strikes, and what each cell is worth at them together.
        self._struck = self._seas if self._rules.shots.target == "all" else [self._best_sea()]
        by_cell: dict[int, float] = {}
        for sea in self._struck:
            for cell, value in sea.worth.items():
                if sea.reach >> cell & 1:
                    by_cell[cell] = by_cell.get(cell, 0) + value
        self._cell = cell = best_cell(by_cell, rng) if by_cell else -1
        self._plain = by_cell.get(cell, 0)
        self._main = max(self._struck, key=lambda sea: sea.worth.get(cell, 0))

    @property
    def sea(self) -> int:
        """The rival at whom the best plain shot goes, or for whom it is likeliest to be a hit."""
        return self._main.view._sea

    def _best_sea(self) -> _Sea:
        """A sea with a ship to finish, or else the one with the best shot. Ties are drawn."""
        seas = [sea for sea in self._seas if sea.has_a_ship_to_finish()] or self._seas
        values = [
            (best_in(sea.worth, sea.reach), max(sea.worth.values(), default=0)) for sea in seas
        ]
        best = max(values)
        return self._rng.choice([s for s, value in zip(seas, values, strict=True) if value == best])

    def best_move(self, scans_freely: bool = True) -> Move | None:
        """The best move, or None if none is worth anything."""
        if self._rules.tools:
            found = [*self._best_weapon(scans_freely), *self._best_other_tool()]
            if found:
                return max(found, key=itemgetter(0))[1]
        if not self._plain:
            return None
        return rivals.addressed(self._rules, Move(self._cell), self._main.view._standing)

    def _best_weapon(self, scans_freely: bool) -> list[tuple[float, Move]]:
        """The best move with a weapon and its worth, if that beats a plain shot.

        It is tried on one sea only, so the cells count by their mean over the seas that it strikes.
        """
        view, count = self._main.view, len(self._struck)
        if not (weapons := list(view.weapons)):
            return []
        worth: dict[int, float] = {}
        for sea in self._struck:
            for cell, value in sea.worth.items():
                worth[cell] = worth.get(cell, 0) + value / count
        plain, searching = self._plain / count, is_searching(self._main.worth)
        chooser = ToolChooser(view, self._rng, worth, plain, searching, scans_freely)
        move, value = chooser.best_of(weapons)
        if move is None:
            return []
        return [(value * count, rivals.addressed(self._rules, move, view._standing))]

    def _best_other_tool(self) -> list[tuple[float, Move]]:
        """The same for abilities and ships' moves, which look at the next rival."""
        rival = self._view._standing.rivals[0]
        view = self._view.against(rival)
        if not (tools := [name for name in tools_at_hand(view) if name not in self._rules.weapons]):
            return []
        known = (sea.worth for sea in self._seas if sea.view._sea == rival)
        worth = next(known, None) or self._weigh(view)
        chooser = ToolChooser(view, self._rng, worth, self._plain, is_searching(worth))
        move, value = chooser.best_of(tools)
        return [(value, move)] if move else []
