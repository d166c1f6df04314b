"""The problem that a search is given: a fleet, and the conditions that its layouts must meet."""

import threading
from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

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
from fleetrules.compile.deriving import Deriving
from fleetrules.compile.grounding import Grounder
from fleetrules.compile.placements import Placement
from fleetrules.model.ruleset import Kind
from fleetrules.model.terms import Term
from fleetrules.wording import a_kind, listing, plural

# A layout as the indexes of its placements, in any order. ABSENT fills the slots not used.
Choice = Iterable[int]
ABSENT = -1


def ships_chosen(ships: Sequence[Placement], choice: Choice) -> tuple[Placement, ...]:
    return tuple([ships[index] for index in sorted(choice) if index != ABSENT])


class Slot(NamedTuple):
    """One ship that the fleet may have."""

    kind: int
    is_optional: bool
    # How many slots of the same kind come after this one.
    more: int


@dataclass(frozen=True, eq=False)
class Problem(Deriving):
    """A fleet's placements, and the conditions that a layout of them must meet.

    Engines know a placement by its index in `ships`. A problem never changes: `adding` and its like
    make a narrower one.
    """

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
    # The conditions of each house rule, for as long as there are no others.
    rules: Mapping[str, Sequence[Condition]] = field(default_factory=dict)
    # Placements that every layout has. The counts, the tallies and the engines' choices are then
    # those of the rest of the fleet, while tests and literals still speak of the whole.
    pinned: tuple[int, ...] = ()

    @classmethod
    def bare(cls, compiled: Compiled) -> "Problem":
        """The fleet and its adjacency, without the house rules."""
        return cls(
            compiled, Grounder(Circuit(compiled.placements, compiled.counts), compiled.topology)
        )

    @classmethod
    def of(cls, compiled: Compiled, budget: Budget) -> "Problem":
        """The ruleset's own problem. Unlike a bare one, it must never have its adjacency lifted."""
        problem = cls.bare(compiled)
        problem.grounder.reach = attrgetter("reach")
        # A wide gap on a large board makes this slow, and here the clock is still watched.
        for ship in problem.ships if compiled.ruleset.adjacency.gap > 1 else ():
            _ = ship.reach
            budget.check()
        return problem.with_house_rules(budget)

    def with_house_rules(self, budget: Budget) -> "Problem":
        """The ruleset's own problem, made from a bare one."""
        rules = self.compiled.ruleset.rules
        return self._under({r.name: classify(r.term, self.grounder, budget) for r in rules})

    def _under(self, rules: Mapping[str, Sequence[Condition]]) -> "Problem":
        conditions = tuple(condition for rule in rules.values() for condition in rule)
        return replace(self, conditions=conditions, rules=rules)

    def adding(self, conditions: Iterable[Condition]) -> "Problem":
        return replace(self, conditions=(*self.conditions, *conditions), rules={})

    def demanding(self, terms: Iterable[Term], budget: Budget) -> "Problem":
        return self.adding(c for term in terms for c in classify(term, self.grounder, budget))

    @cached_property
    def circuit(self) -> Circuit:
        circuit = self.grounder.circuit
        return circuit.for_the_rest(self.pinned) if self.pinned else circuit

    @property
    def ships(self) -> Sequence[Placement]:
        return self.grounder.circuit.ships

    @property
    def counts(self) -> Sequence[tuple[int, int]]:
        return self.circuit.counts

    @cached_property
    def sizes(self) -> list[int]:
        """For each kind, the most cells that a placement of its domain has."""
        return [max((self.ships[i].size for i in domain), default=0) for domain in self.domains]

    @cached_property
    def slots(self) -> list[Slot]:
        """The fleet's slots. The largest ships come first, since they are the hardest to fit in."""
        kinds = sorted(enumerate(self.counts), key=lambda found: -self.sizes[found[0]])
        return [
            Slot(kind, number >= fewest, most - 1 - number)
            for kind, (fewest, most) in kinds
            for number in range(most)
        ]

    def reach(self, index: int) -> int:
        ship = self.ships[index]
        return ship.reach if self.apart else ship.cells

    def whole(self, choice: Choice) -> Choice:
        return (*self.pinned, *choice) if self.pinned else choice

    def wholes(self, choices: Iterable[Choice]) -> Iterable[Choice]:
        return map(self.whole, choices) if self.pinned else choices

    def layout(self, choice: Choice) -> tuple[Placement, ...]:
        return ships_chosen(self.ships, self.whole(choice))

    def tally_test(self, tally: Tally) -> Test:
        weights = {self.ships[index]: weight for index, weight in tally.weights.items()}
        return lambda ships: tally.admits(sum(weights.get(ship, 0) for ship in ships))

    @cached_property
    def domains(self) -> list[list[int]]:
        """For each kind, the placements that no condition rules out by themselves."""
        banned = set[int]().union(*(c.banned for c in self.conditions if isinstance(c, PerShip)))
        for tally in self._all_tallies:
            banned.update(tally.too_heavy)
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
                key = tally.key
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
        if misfit := self._misfit():
            return misfit
        if self.required & self.compiled.topology.holes:
            return "a ship is given on a cell that the board lacks"
        for kind in range(len(self.counts)):
            if self._lacks_room(kind):
                return self._no_room(kind)
        if not self._has_hopeless_tally():
            return None
        names = self._culprits(Problem._has_hopeless_tally)
        return f"no layout meets {_rules_named(names)}{' together' if len(names) > 1 else ''}"

    def _misfit(self) -> str | None:
        """What the fleet and the board show, whatever the conditions are."""
        compiled, topology = self.compiled, self.compiled.topology
        board = f"a board of {topology.width}×{topology.height}"
        land = compiled.ruleset.land.bit_count()
        for kind, stamps, placements in zip(
            compiled.kinds, compiled.stamps, self.circuit.of_kind, strict=True
        ):
            if kind.fewest and not stamps:
                return f"the {kind.noun} does not fit on {board}"
            if kind.fewest > len(placements):
                cause = "the outline leaves" if topology.holes else f"{board} has"
                cause = "the land leaves" if land else cause
                return f"{cause} {_room(kind, len(placements))}"
        (fewest, most), sea = compiled.cell_range, len(topology.cells) - land
        if fewest > sea:
            needs = f"{'at least ' if fewest < most else ''}{plural(fewest, 'cell')}"
            return f"the fleet needs {needs}, and the board has {sea:,}{' of sea' if land else ''}"
        return None

    def _lacks_room(self, kind: int) -> bool:
        return len(self.domains[kind]) < self.counts[kind][0]

    def _no_room(self, kind: int) -> str:
        names = self._culprits(lambda problem: problem._lacks_room(kind))
        left = (self._keeping(names) if names else self).domains[kind]
        leave = "leaves" if len(names) == 1 else "leave"
        return f"{_rules_named(names)} {leave} {_room(self.compiled.kinds[kind], len(left))}"

    def _has_hopeless_tally(self) -> bool:
        for tally in self.tallies:
            least, most = self.circuit.weight_bounds(tally.weights)
            low = least if tally.low is None else tally.low
            if low > (most if tally.high is None else tally.high):
                return True
        return False

    def _keeping(self, names: Iterable[str]) -> "Problem":
        return self._under({name: self.rules[name] for name in names})

    def _culprits(self, is_blocked: Callable[["Problem"], bool]) -> list[str]:
        """House rules that together block this problem, with none to spare.

        The shortest run of rules that blocks it needs its last one. That rule is kept, and the
        search goes on among those before it. Halving keeps this quick with many rules.
        """
        needed: list[str] = []
        rest = list(self.rules)

        def suffice(count: int) -> bool:
            return is_blocked(self._keeping([*rest[:count], *needed]))

        while rest and (count := bisect_left(range(len(rest)), True, key=suffice)):
            needed.insert(0, rest[count - 1])
            del rest[count - 1 :]
        return needed


def _rules_named(names: list[str]) -> str:
    if not names:
        return "the rules"
    return f"the rule{'s' if len(names) > 1 else ''} {listing([f'`{name}`' for name in names])}"


def _room(kind: Kind, placements: int) -> str:
    if not placements:
        return f"no room for {a_kind(kind.noun)}"
    few = f"only {plural(placements, 'placement')} for {a_kind(kind.noun)}"
    return f"{few}, and the fleet needs {kind.fewest}"


_problems: "OrderedDict[Compiled, Problem]" = OrderedDict()
_problems_lock = threading.Lock()


def problem_of(compiled: Compiled, budget: Budget) -> Problem:
    """The ruleset's own problem. The last few are kept, since most callers ask again."""
    compiled.prepare(budget)
    problem = _problems.get(compiled) or Problem.of(compiled, budget)
    with _problems_lock:
        _problems[compiled] = problem
        _problems.move_to_end(compiled)
        if len(_problems) > 8:
            _problems.popitem(last=False)
    return problem
