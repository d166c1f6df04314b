"""The observation's planes `possible:KIND`, which show where a ship of that kind may still lie."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from fleetrules.geometry.masks import bits, union
from fleetrules.play.observing.placements import Placements
from fleetrules.play.shot_rules import ShotRules
from fleetrules.search.bitsets import members


class Coverage:
    """Keeps some planes of a stack at 1 wherever a set has a placement of their kind.

    It counts the placements over each cell, so a change of the set takes time only for those that
    come or go. Each is known by its *slots*: the indexes of its cells in the flattened stack.
    """

    def __init__(
        self, rules: ShotRules, stack: NDArray[np.float32], planes: Mapping[int, int]
    ) -> None:
        """`planes` has the number in the stack of each kind's plane."""
        placements = rules.compiled.derived(Placements)
        self._everything = union(placements.kinds[kind][1] for kind in planes)
        self._stack, self._items = stack, stack.reshape(-1).data
        self._planes = list(planes.values())
        position = {cell: number for number, cell in enumerate(rules.topology.frame.cells)}
        self._slots: dict[int, list[int]] = {}
        self._first_counts = [0] * stack.size
        for index in members(self._everything):
            ship, depth = placements.ships[index], stack.shape[-1]
            self._slots[index] = [position[c] * depth + planes[ship.kind] for c in ship.positions]
            for slot in self._slots[index]:
                self._first_counts[slot] += 1
        self._first_planes = np.reshape(self._first_counts, stack.shape)[..., self._planes] > 0
        self._start_again()

    def _start_again(self) -> None:
        self._shown, self._counts = self._everything, self._first_counts.copy()
        self._stack[..., self._planes] = self._first_planes

    def show(self, chosen: int) -> None:
        chosen &= self._everything
        if come := chosen & ~self._shown:
            # A new game is nearer to the start than to the end of the last one.
            if come.bit_count() > (self._everything ^ chosen).bit_count():
                self._start_again()
            else:
                self._add(come)
        gone, self._shown = self._shown & ~chosen, chosen
        counts, slots = self._counts, self._slots
        for index in bits(gone):
            for slot in slots[index]:
                counts[slot] = left = counts[slot] - 1
                if not left:
                    self._items[slot] = 0

    def _add(self, placements: int) -> None:
        for index in bits(placements):
            for slot in self._slots[index]:
                self._counts[slot] += 1
                self._items[slot] = 1
