"""What a search is asked: the layouts of a fleet that meet some conditions."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter

from fleetrules.budget import Budget
from fleetrules.compile.circuit import Circuit
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import (
    Condition,
    General,
    PerPair,
    PerShip,
    Tally,
    Test,
    classify,
)
from fleetrules.compile.grounding import Grounder
from fleetrules.compile.ships import Ship
from fleetrules.errors import plural
from fleetrules.model.terms import Term

# A layout as the indexes of its placements, in any order. ABSENT fills the slots not used.
Choice = Iterable[int]
ABSENT = -1


def ships_chosen(ships: Sequence[Ship], choice: Choice) -> tuple[Ship, ...]:
    return tuple([ships[index] for index in sorted(choice) if index != ABSENT])


@dataclass(frozen=True, eq=False)
class Problem:
    compiled: Compiled
    grounder: Grounder
    conditions: tuple[Condition, ...] = ()
    # False lifts the adjacency rule. Ships still never overlap.
    apart: bool = True
    # Cells that some ship must cover.
    required: int = 0
    # Whether a partly known board has narrowed it.
    is_given: bool = False
    # Tallies on the cells of a place, which one puzzle after another asks for again.
    totals: dict[tuple[int, int, int], Tally] = field(default_factory=dict)

    @classmethod
    def bare(cls, compiled: Compiled) -> "Problem":
        """The fleet and its adjacency, without the house rules."""
        return cls(compiled, Grounder(Circuit(compiled.placements, compiled.counts), compiled.grid))

    @classmethod
    def of(cls, compiled: Compiled, budget: Budget) -> "Problem":
        """Unlike a bare problem, this one must never have its adjacency lifted."""
        problem = cls.bare(compiled)
        problem.grounder.reach = attrgetter("reach")
        # A wide gap on a large board makes this slow, and here the clock is still watched.
        for ship in problem.ships if compiled.ruleset.adjacency.gap > 1 else ():
            _ = ship.reach
            budget.check()
        return problem.demanding([r.term for r in compiled.ruleset.rules], budget)

    def adding(self, conditions: Iterable[Condition]) -> "Problem":
        return replace(self, conditions=(*self.conditions, *conditions))

    def demanding(self, terms: Iterable[Term], budget: Budget) -> "Problem":
        return self.adding(c for term in terms for c in classify(term, self.grounder, budget))

    @property
    def circuit(self) -> Circuit:
        return self.grounder.circuit

    @property
    def ships(self) -> Sequence[Ship]:
        return self.grounder.circuit.ships

    @property
    def counts(self) -> Sequence[tuple[int, int]]:
        return self.grounder.circuit.counts

    def reach(self, index: int) -> int:
        ship = self.ships[index]
        return ship.reach if self.apart else ship.cells

    def layout(self, choice: Choice) -> tuple[Ship, ...]:
        return ships_chosen(self.ships, choice)

    def tally_test(self, tally: Tally) -> Test:
        weights = {self.ships[index]: weight for index, weight in tally.weights.items()}
        return lambda ships: tally.admits(sum(weights.get(ship, 0) for ship in ships))

    @cached_property
    def domains(self) -> list[list[int]]:
        """For each kind, the placements that no condition rules out by themselves."""
        banned = set[int]().union(*(c.banned for c in self.conditions if isinstance(c, PerShip)))
        for tally in self._all_tallies:
            if tally.high is not None and min(tally.weights.values(), default=0) >= 0:
                banned.update(i for i, weight in tally.weights.items() if weight > tally.high)
        if self.required and self.apart:
            # Engines rely on this: a required cell within a ship's reach is under that ship.
            ships = enumerate(self.ships)
            banned.update(i for i, ship in ships if (ship.reach ^ ship.cells) & self.required)
        return [[i for i in indexes if i not in banned] for indexes in self.circuit.of_kind]

    @cached_property
    def _all_tallies(self) -> list[Tally]:
        merged: dict[frozenset[tuple[int, int]], Tally] = {}
        for tally in self.conditions:
            if isinstance(tally, Tally):
                key = frozenset(tally.weights.items())
                if other := merged.get(key):
                    lows = [t.low for t in (tally, other) if t.low is not None]
                    highs = [t.high for t in (tally, other) if t.high is not None]
                    literal = self.circuit.both(tally.literal, other.literal)
                    low, high = max(lows, default=None), min(highs, default=None)
                    tally = Tally(tally.weights, low, high, literal)
                merged[key] = tally
        return list(merged.values())

    @cached_property
    def tallies(self) -> list[Tally]:
        """The tallies over the domains, one for each set of weights, without the idle ones."""
        allowed = {index for domain in self.domains for index in domain}
        found = []
        for tally in self._all_tallies:
            weights = {i: weight for i, weight in tally.weights.items() if i in allowed}
            least, most = self.circuit.weight_bounds(weights)
            low = tally.low if tally.low is not None and tally.low > least else None
            high = tally.high if tally.high is not None and tally.high < most else None
            if low is not None or high is not None:
                found.append(Tally(weights, low, high, tally.literal))
        return found

    @property
    def is_puzzle_like(self) -> bool:
        """Whether it has so many tallies, as with a puzzle's totals, that few layouts are left."""
        return len(self.tallies) > 12

    @cached_property
    def pairs(self) -> list[PerPair]:
        return [condition for condition in self.conditions if isinstance(condition, PerPair)]

    @cached_property
    def generals(self) -> list[General]:
        return [condition for condition in self.conditions if isinstance(condition, General)]

    @cached_property
    def tested(self) -> list[PerPair | General]:
        """The conditions that come as tests, with no table of weights."""
        return [*self.pairs, *self.generals]

    @cached_property
    def obstacle(self) -> str | None:
        """Why there is no layout, where that shows without a search."""
        compiled, grid = self.compiled, self.compiled.grid
        size = f"{grid.width}×{grid.height}"
        for kind, everywhere, domain in zip(
            compiled.kinds, self.circuit.of_kind, self.domains, strict=True
        ):
            if kind.fewest and not everywhere:
                where = "between the land of" if compiled.ruleset.land else "on"
                return f"the {kind.name} does not fit {where} a board of {size}"
            if kind.fewest > len(domain):
                return f"there is no room for {plural(kind.fewest, 'ship')} of the kind {kind.name}"
        needed, sea = compiled.cell_range[0], len(grid.cells) - compiled.ruleset.land.bit_count()
        if needed > sea:
            return f"the fleet needs {plural(needed, 'cell')}, and the board has {sea}"
        for tally in self.tallies:
            least, most = self.circuit.weight_bounds(tally.weights)
            low = least if tally.low is None else tally.low
            if low > (most if tally.high is None else tally.high):
                return "no layout meets the rules"
        return None


_problems: "OrderedDict[Compiled, Problem]" = OrderedDict()
_problems_lock = threading.Lock()


def problem_of(compiled: Compiled, budget: Budget) -> Problem:
    """The ruleset's own problem. The last few are kept, since most callers ask again."""
    problem = _problems.get(compiled) or Problem.of(compiled, budget)
    with _problems_lock:
        _problems[compiled] = problem
        _problems.move_to_end(compiled)
        if len(_problems) > 8:
            _problems.popitem(last=False)
    return problem
