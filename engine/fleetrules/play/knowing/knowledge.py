"""What is known of a fleet that lies still, as conditions on its placements.

It errs only towards doubt: what it cannot work out, it takes to be possible.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from fleetrules.budget import Budget
from fleetrules.compile.conditions import Condition, PerShip, Tally, classify
from fleetrules.compile.given import cells_between
from fleetrules.compile.problem import Problem, problem_of
from fleetrules.geometry.masks import bits, mask_of, union
from fleetrules.model.terms import Reads
from fleetrules.play.knowing.facts import Fact
from fleetrules.play.knowing.reading import Belief, Shares
from fleetrules.play.knowing.targets import targets_of
from fleetrules.play.sea import Ship
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.state import Suffered
from fleetrules.search.bitsets import bitset, members
from fleetrules.search.conflicts import Conflicts


class _Tables:
    """What all games under one ruleset share."""

    def __init__(self, rules: ShotRules) -> None:
        self.problem = problem = problem_of(rules.compiled, Budget())
        self.conflicts = Conflicts(problem)
        self.index = {ship: index for index, ship in enumerate(problem.ships)}
        self.needed = union(self.conflicts.of_kind[kind] for kind in targets_of(rules).kinds)
        self.beside = lru_cache(None)(self._beside)
        self.conditions = lru_cache(4096)(self._conditions)

    def _beside(self, cell: int) -> int:
        """The placements that keep other ships off the cell without covering it."""
        near = self.problem.compiled.spread(1 << cell)
        return self.conflicts.covering(near) & ~self.conflicts.over[cell]

    def _conditions(self, fact: Fact) -> tuple[int, tuple[Tally, ...]]:
        """The part of a fact that is quick to use: the placements that it bans, and its tallies."""
        found = classify(fact.as_rule(), self.problem.grounder, Budget())
        banned = union(bitset(c.banned) for c in found if isinstance(c, PerShip))
        return banned, tuple(c for c in found if isinstance(c, Tally))


_tables_of = lru_cache(maxsize=8)(_Tables)


class Knowledge(Belief):
    def __init__(self, rules: ShotRules) -> None:
        super().__init__(rules)
        self._tables = _tables_of(rules)
        self._over = self._tables.conflicts.over
        # Sets of placements: those still possible, and those that would be sunk.
        self.possible, self.sunk = self._tables.conflicts.everything, 0
        # The cells known to be ship.
        self.found = 0
        self._facts: Mapping[Fact, None] = {}
        self._tallies: tuple[Tally, ...] = ()
        self._damaged: Mapping[int, Ship] = {}
        # Placements that took several hits in an unknown order, where `sinks` may turn on that.
        self._unsure = 0

    def _ship(self, index: int) -> Ship:
        return self._damaged.get(index) or (self._tables.problem.ships[index], 0, 0, False)

    def over(self, cell: int) -> list[Ship]:
        here = self.possible & self._over[cell]
        unsure = map(self._ship, bits(here & self._unsure))
        return [*((*ship[:3], not ship[3]) for ship in unsure), *map(self._ship, bits(here))]

    def keep(self, cell: int, ships: Mapping[Ship, Ship], may_be_water: bool) -> None:
        kept = {self._tables.index[ship[0]]: ship for ship in ships.values()}
        self.possible &= ~self._over[cell] | bitset(kept)
        if changed := {index: ship for index, ship in kept.items() if ship != self._ship(index)}:
            self._damaged = {**self._damaged, **changed}
            self.sunk &= ~bitset(changed)
            self.sunk |= bitset(index for index, ship in changed.items() if ship[3])
        if kept and not may_be_water:
            self.found |= 1 << cell
            self.possible &= ~self._tables.beside(cell)
            # Cells that all placements over a ship cell share are that ship's, and no other's.
            common = -1
            for ship in kept.values():
                common &= ship[0].cells
            self.possible &= self._over[cell] | ~self._tables.conflicts.covering(common)

    def suffer(self, event: Suffered) -> None:
        super().suffer(event)
        if self.rules.shots.sinks and event.backfired.bit_count() > 1:
            self._unsure |= self._tables.conflicts.covering(event.backfired)
            self.is_whole = False

    def note(self, fact: Fact) -> None:
        if fact.subject().reads & Reads.DAMAGE:
            self.is_whole = False
        elif fact not in self._facts:
            self._facts = {**self._facts, fact: None}
            if fact.recurs:
                banned, tallies = self._tables.conditions(fact)
                self.possible &= ~banned
                self._tallies += tallies

    def between(self, place: int, low: int, high: int) -> None:
        if high == 0 or low == place.bit_count():
            for cell in bits(place):
                self.settle(cell, high > 0)
        elif (tally := cells_between(self._tables.problem, place, low, high)) not in self._tallies:
            self._tallies += (tally,)

    def empty(self, place: int) -> int:
        """The cells of the place on which no ship can lie."""
        return mask_of(cell for cell in bits(place) if not self.possible & self._over[cell])

    def wounded(self) -> int:
        afloat = self.possible & self._tables.needed & ~self.sunk
        return mask_of(cell for cell in bits(self.found) if afloat & self._over[cell])

    def must_help(self, cell: int) -> bool:
        """So it is if the cell is a target of every ship that may lie on some known ship cell."""
        targets = targets_of(self.rules).cells
        return not self._unsure and any(
            all(cell in targets(ship) for ship in self.over(known))
            for known in bits(self.found)
            if not self.possible & self._over[known] & ~self._over[cell]
        )

    def _problem(self, more: Iterable[Condition]) -> Problem:
        banned = PerShip(frozenset(members(self._tables.conflicts.everything ^ self.possible)))
        problem = self._tables.problem.adding([banned, *self._tallies, *more])
        return replace(problem, required=self.found, is_given=True)

    def problem(self, budget: Budget) -> Problem:
        """With every fact, and not only what is quick to use."""
        grounder = self._tables.problem.grounder
        return self._problem(
            c for f in self._facts for c in classify(f.as_rule(), grounder, budget)
        )

    def shares(self, seed: int) -> Iterator[Shares]:
        from fleetrules.search.chooser.weighing import likely_shares

        if not self.possible & self._tables.needed & (~self.sunk | self._unsure):
            return  # No ship is left to sink.
        for shares, is_exact in likely_shares(self._problem(()), self._tables.conflicts, seed):
            ships = ((self._ship(index), share) for index, share in enumerate(shares) if share)
            yield Shares(ships, is_exact and not self._unsure)
