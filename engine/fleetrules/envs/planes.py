"""A view as a stack of planes, each with a number for every position of the board."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.view import View

_OWN = {"own_hit": "X", "own_miss": "o"}
_TARGET = {"hit": "X", "miss": "o", "unclear": "?", "seen_ship": "#", "seen_water": "~"}


def _squashed(number: int) -> float:
    """Between -1 and 1, in the same order, and most finely near 0."""
    return number / (1 + abs(number))


class Planes:
    def __init__(self, rules: ShotRules) -> None:
        self._rules, geometry = rules, rules.geometry
        self._size = rules.topology.height, rules.topology.width
        self._cells = list(rules.topology.frame.cells)
        self._position = {
            name: n for n, name in enumerate(c for row in geometry.cells for c in row)
        }
        self._kinds = [kind.name for kind in rules.compiled.kinds]
        self._sea = self._marked(rules.named(rules.compiled.open_water))
        self.names = (
            "sea",
            *(f"own:{kind}" for kind in self._kinds),
            *_OWN,
            *_TARGET,
            "wounded",
            *(f"possible:{kind}" for kind in self._kinds),
            *("second", "round", "shots_left"),
            *(f"uses:{name}" for name in rules.tools),
            *(f"var:{var.name}" for var in rules.shots.variables),
        )
        self.shape = (*self._size, len(self.names))

    def of(self, view: View) -> NDArray[np.float32]:
        stack = np.empty((len(self._cells), len(self.names)), np.float32)
        for number, plane in zip(range(len(self.names)), self._planes(view), strict=True):
            stack[:, number] = plane
        return stack.reshape(self.shape)

    def _planes(self, view: View) -> Iterator[Any]:
        """In the order of `names`. A single number fills its plane."""
        yield self._sea
        ships = view.own.ships
        for kind in self._kinds:
            yield self._marked(cell for ship in ships if ship.kind == kind for cell in ship.cells)
        for chart, marks in ((view.own_chart(), _OWN), (view.target_chart(), _TARGET)):
            flat = np.array(chart).ravel()
            yield from (flat == mark for mark in marks.values())
        yield self._marked(view.wounded)
        yield from self._possible(view)
        yield from (view.player, _squashed(view.round), _squashed(view.shots_left))
        at_hand = view.weapons | view.ship_moves
        for name in self._rules.tools:
            yield 1 if (uses := at_hand.get(name, 0)) is None else _squashed(uses)
        for value in view.variables.values():
            if isinstance(value, tuple):
                yield self._marked(value)
            else:
                yield value if isinstance(value, bool) else _squashed(value)

    def _marked(self, names: Iterable[str]) -> NDArray[np.bool_]:
        plane = np.zeros(len(self._cells), bool)
        plane[[self._position[name] for name in names]] = True
        return plane

    def _possible(self, view: View) -> NDArray[np.bool_]:
        """For each kind, where a ship of it may still be afloat. That carries what words tell."""
        planes, belief = np.zeros((len(self._kinds), len(self._cells)), bool), view._belief
        for position, cell in enumerate(self._cells):
            for kind in {ship.kind for ship, _, _, sunk in belief.may_lie(cell) if not sunk}:
                planes[kind, position] = True
        return planes
