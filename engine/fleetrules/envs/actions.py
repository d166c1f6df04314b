"""The environments' actions: moves as whole numbers, and the mask of those that are legal.

The numbers come in layers, each with one for every position of the board in reading order: plain
shots, then each weapon, then each ship's move in each direction and by each number of steps, and
then each ability. An ability without `aim` is the first action of its layer.
"""

import operator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from fleetrules.envs.layers import Layer
from fleetrules.errors import MoveError
from fleetrules.model.ruleset import Ability, Weapon
from fleetrules.play import legal
from fleetrules.play.log import NO_CELL, Move
from fleetrules.play.notation import parse, text_of
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.slides import shifted
from fleetrules.play.view import View

# A layer's tool, direction and steps, as a `Move` has them after its cell.
Way = tuple[str | None, str, int]
# The top left corner of the board's rectangle, as a place.
_FIRST_POSITION = 1


def _ways(rules: ShotRules) -> list[Way]:
    topology = rules.topology
    longest = max(topology.width, topology.height) - 1
    ways: list[Way] = [(name, "", 0) for name in (None, *rules.weapons)]
    for name, tool in rules.moves.items():
        for direction in topology.lattice.sides:
            ways += [(name, direction, steps) for steps in range(1, min(tool.range, longest) + 1)]
    return ways + [(name, "", 0) for name in rules.abilities]


class Actions:
    """Translates between actions and moves."""

    def __init__(self, rules: ShotRules) -> None:
        self._rules, self._ways = rules, _ways(rules)
        self._cells = rules.topology.frame.cells
        self._position = {cell: number for number, cell in enumerate(self._cells)}
        self.count = len(self._ways) * len(self._cells)
        # The actions that have been taken so far.
        self._moves: dict[int, Move] = {}

    def number(self, text: str) -> int:
        move = parse(self._rules, text)
        if move[1:4] not in self._ways:
            raise MoveError(f"the move {move.tool} does not go so far")
        position = 0 if move.cell == NO_CELL else self._position[move.cell]
        return self._ways.index(move[1:4]) * len(self._cells) + position

    def text(self, action: SupportsIndex) -> str:
        """Raises MoveError if the number stands for no move, as at the board's edge."""
        if not 0 <= (number := operator.index(action)) < self.count:
            raise MoveError(f"the actions are 0 to {self.count - 1}, not {number}")
        layer, position = divmod(number, len(self._cells))
        rules, move = self._rules, Move(self._cells[position], *self._ways[layer])
        if (ability := rules.abilities.get(move.tool or "")) and not ability.aim:
            if position:
                raise MoveError(
                    f"{ability.name} is aimed at no cell, so its action is {number - position}, "
                    f"not {number}"
                )
            return ability.name
        if not shifted(rules, 1 << move.cell, move.direction, move.steps):
            raise MoveError(f"a ship on {rules.names[move.cell]} would leave the board")
        return text_of(rules, move)

    def move(self, action: SupportsIndex) -> Move:
        """The action's move. It is parsed from text once, so a hole is refused as for a player."""
        number = operator.index(action)
        if (move := self._moves.get(number)) is None:
            move = self._moves[number] = parse(self._rules, self.text(number))
        return move


class ActionMask:
    """Which actions are legal for one player, kept from one observation to the next."""

    def __init__(self, rules: ShotRules) -> None:
        self._rules, topology, ways = rules, rules.topology, _ways(rules)
        rows = np.zeros((len(ways), topology.height * topology.width), np.int8)
        self._mask = rows.reshape(-1)
        layers = {way: Layer(topology, row) for way, row in zip(ways, rows, strict=True)}
        self._shots = layers.pop((None, "", 0))
        tools: dict[str, Weapon | Ability] = {**rules.weapons, **rules.abilities}
        # The weapons and abilities that are aimed at a cell, and the abilities that are not.
        self._aimed: list[tuple[Weapon | Ability, Layer]] = []
        self._unaimed: list[tuple[Ability, Layer]] = []
        for name, tool in tools.items():
            if isinstance(tool, Ability) and not tool.aim:
                self._unaimed.append((tool, layers.pop((name, "", 0))))
            else:
                self._aimed.append((tool, layers.pop((name, "", 0))))
        self._slides = layers

    def __reduce__(self) -> tuple[Any, ...]:
        return ActionMask, (self._rules,)

    def of(self, view: View) -> NDArray[np.int8]:
        """A new array, with 1 for each legal action."""
        rules, standing = self._rules, view._standing
        if not standing.shots_left:
            return np.zeros_like(self._mask)
        self._shots.mark(legal.reach(rules, standing))
        for tool, layer in self._aimed:
            layer.mark(legal.aims(rules, standing, tool))
        for ability, layer in self._unaimed:
            layer.mark(_FIRST_POSITION if legal.is_at_hand(rules, standing, ability) else 0)
        if self._slides:
            starts = dict.fromkeys(self._slides, 0)
            for ship_move in rules.moves.values():
                for cell, name, direction, steps, _ in legal.slides(rules, standing, ship_move):
                    starts[name, direction, steps] |= 1 << cell
            for way, layer in self._slides.items():
                layer.mark(starts[way])
        return self._mask.copy()
