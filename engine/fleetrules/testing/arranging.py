"""Turns a few numbers into a layout of a problem, so that smaller numbers give a plainer layout.

Each ship has a *target* among the placements of its kind, and is put down on the first free one
from there on. On a crowded board, or under a rule on the whole fleet, that may give no valid
layout. One more number then picks a *start*, which is a layout that a search has found, and its
ships move towards their targets one at a time, as far as the layout stays valid.

So any numbers give a valid layout without a search, and a change to one number seldom moves more
than one ship. That is what lets Hypothesis shrink them.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from fleetrules.budget import UNLIMITED, Budget
from fleetrules.compile.placements import in_order
from fleetrules.compile.problem import ABSENT, Choice, Problem, Slot
from fleetrules.geometry.masks import union
from fleetrules.search.chooser import find, varied

# Where no ship can move alone, as in a tight packing, the starts are all that can come up. So there
# are many, unless each is slow to find: for a large fleet, or under rules that need the solver.
_STARTS, _STARTS_UNDER_HOUSE_RULES, _SHIPS_OF_ALL_STARTS = 100, 25, 1_200
# A ship that another was in the way of gets this many more chances to move.
_ROUNDS = 3
# A ship stays where it is once the house rules have refused it so many placements in one round.
# That keeps an example within milliseconds under rules that allow few moves.
_REFUSALS = 12

# For each slot, a position among its kind's placements, or None to leave an optional ship out.
Targets = Sequence[int | None]


class Arranger:
    """The layouts of one problem, each given by a target for each slot and a start.

    The least targets with the start 0 give the plainest layout. The same numbers always give the
    same layout, also in another process.
    """

    def __init__(self, problem: Problem, budget: Budget) -> None:
        """Raises Impossible if the problem has no layout."""
        self.problem = problem
        # For each kind, the indexes of the placements that it may take, from the plainest on.
        self.placements = [sorted(domain, key=self._plainness) for domain in problem.domains]
        # In the fleet's order, so that the plainest board shows the ships as the rules list them.
        self.slots = sorted(slot for slot in problem.slots if self.placements[slot.kind])
        found = islice(varied(problem, random.Random(0), budget), self._number_of_starts())
        others = list(map(self._in_slots, found))
        least = [None if slot.is_optional else 0 for slot in self.slots]
        plainest = self._in_slots(self._put_down(least) or find(problem, budget) or others[0])
        has_moved = True
        while has_moved:
            has_moved = self._move_each(plainest, least, len(problem.ships), budget)
            # An optional ship that the rules do not let go moves to the top left as well.
            kept = [None if index == ABSENT else 0 for index in plainest]
            has_moved |= self._move_each(plainest, kept, len(problem.ships), budget)
        self.starts = list(dict.fromkeys(map(tuple, [self._in_slots(plainest), *others])))

    def layout(self, targets: Targets, start: int) -> Choice:
        if (chosen := self._put_down(targets)) is None:
            chosen = list(self.starts[start])
            for _ in range(_ROUNDS):
                if not self._move_each(chosen, targets, _REFUSALS, UNLIMITED):
                    break
        return chosen

    def _plainness(self, index: int) -> tuple[Any, ...]:
        """Sorts placements by shape, with those that lie across first, and then as one reads."""
        stamp = self.problem.ships[index].stamp
        return stamp.offsets[-1] - stamp.offsets[0], stamp.offsets, stamp.vital, index

    def _put_down(self, targets: Targets) -> list[int] | None:
        """The ships put down one by one on an empty board; None if that is no valid layout."""
        chosen, occupied = list[int](), 0
        for slot, target in zip(self.slots, targets, strict=True):
            if target is not None:
                index = next(self._free(slot, target, occupied), None)
                if index is None or not self._goes_with(index, chosen):
                    return None
                chosen.append(index)
                occupied |= self.problem.ships[index].cells
        return chosen if self._meets_rules_on_the_fleet(chosen) else None

    def _free(self, slot: Slot, target: int, occupied: int) -> Iterator[int]:
        """The slot's placements that keep clear of these cells, from the target on and round."""
        placements, reach = self.placements[slot.kind], self.problem.reach
        in_turn = chain(islice(placements, target, None), islice(placements, target))
        return (index for index in in_turn if not reach(index) & occupied)

    def _number_of_starts(self) -> int:
        problem = self.problem
        # A rule such as a budget may let no single ship be added or left out. The starts are then
        # the only source of other fleets.
        is_one_fleet = not any(slot.is_optional for slot in self.slots)
        is_slow = is_one_fleet and (problem.tallies or problem.pairs or problem.generals)
        most = _STARTS_UNDER_HOUSE_RULES if is_slow else _STARTS
        return min(most, _SHIPS_OF_ALL_STARTS // max(1, len(self.slots)))

    def _in_slots(self, choice: Choice) -> list[int]:
        """A layout as a placement, or ABSENT, for each slot."""
        indexes = sorted(index for index in choice if index != ABSENT)
        of_kind = [
            iter([index for index in indexes if self.problem.ships[index].kind == kind])
            for kind in range(len(self.problem.counts))
        ]
        return [next(of_kind[slot.kind], ABSENT) for slot in self.slots]

    def _move_each(
        self, chosen: list[int], targets: Targets, refusals: int, budget: Budget
    ) -> bool:
        """Move each ship in `chosen` towards its target in turn, and say whether any has moved."""
        ships, before = self.problem.ships, list(chosen)
        occupied = union(ships[index].cells for index in chosen if index != ABSENT)
        for at, (slot, target) in enumerate(zip(self.slots, targets, strict=True)):
            current, others = chosen[at], chosen[:at] + chosen[at + 1 :]
            if current != ABSENT:
                occupied ^= ships[current].cells
            wanted = [ABSENT] if target is None else self._free(slot, target, occupied)
            for index in islice(wanted, refusals):
                budget.check()
                if index == current or self._may_join(index, others):
                    chosen[at] = index
                    break
            if chosen[at] != ABSENT:
                occupied |= ships[chosen[at]].cells
        return chosen != before

    def _may_join(self, index: int, others: list[int]) -> bool:
        """Whether the house rules let a placement, or ABSENT, complete a layout."""
        return self._goes_with(index, others) and self._meets_rules_on_the_fleet([index, *others])

    def _goes_with(self, index: int, others: list[int]) -> bool:
        """Whether the rules on pairs let this ship lie with each of the others."""
        ships = self.problem.ships
        return index == ABSENT or all(
            pair.holds(in_order([ships[index], ships[other]]))
            for pair in self.problem.pairs
            for other in others
            if other != ABSENT
        )

    def _meets_rules_on_the_fleet(self, choice: list[int]) -> bool:
        problem = self.problem
        return all(
            tally.admits(sum(tally.weights.get(index, 0) for index in choice))
            for tally in problem.tallies
        ) and all(general.holds(problem.layout(choice)) for general in problem.generals)
