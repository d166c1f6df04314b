"""Sorts a rule into conditions of four classes, the one form that every engine reads.

A layout meets a rule exactly when it meets all of the rule's conditions. Placements are known
by their index among the circuit's ships.

A rule that any one or two ships can be seen to break is a rule on single ships or on pairs. One
that names kinds with `count 1` may be so in disguise: `carrier.horizontal` says the same as
`all(c.horizontal for c in carrier)` on every fleet that has one carrier. Any other rule is
grounded, and the bounds on sums in its formula become tallies.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.circuit import FALSE, TRUE, Circuit
from fleetrules.compile.grounding import Grounder
from fleetrules.compile.pair_features import PairFeatures
from fleetrules.compile.placements import Placement
from fleetrules.language.evaluate import Scene, closure
from fleetrules.model import terms as t
from fleetrules.model.terms import Reads, Term, Type, negated

Test = Callable[[Sequence[Placement]], bool]
# The condition as a literal of the circuit, or None if it has no such form. This may take long.
Clauses = Callable[[Budget], int | None]

# Steps of grounding that a rule may take up front, for each placement; and later, in all.
_QUICK_STEPS = 60
ALL_STEPS = 12_000_000
# The sweep can count exactly under a formula of about so many sums, but under no rule on pairs.
_FEW_SUMS = 16


@dataclass(frozen=True)
class PerShip:
    """No layout has any of these placements."""

    banned: frozenset[int]


@dataclass(frozen=True)
class PerPair:
    """Every two ships of these kinds pass `holds`, as a layout of their own."""

    kinds: frozenset[int]
    holds: Test
    clauses: Clauses
    features: PairFeatures


@dataclass(frozen=True)
class Tally:
    """The weights of the placements used add up to between `low` and `high`."""

    weights: dict[int, int]
    low: int | None
    high: int | None
    literal: int

    @cached_property
    def key(self) -> frozenset[tuple[int, int]]:
        """Equal for tallies of the same sum. It is kept, as puzzles share their tallies."""
        return frozenset(self.weights.items())

    @cached_property
    def ceiling(self) -> float:
        """The total past which no further ship can mend it, or infinity if there is none."""
        can_fall = min(self.weights.values(), default=0) < 0
        return inf if self.high is None or can_fall else self.high

    @cached_property
    def too_heavy(self) -> list[int]:
        """The placements that break the tally all by themselves."""
        return [index for index, weight in self.weights.items() if weight > self.ceiling]

    def admits(self, total: int) -> bool:
        return (self.low is None or total >= self.low) and (self.high is None or total <= self.high)

    def admitted(self, totals: Any) -> Any:
        """`admits`, for an array of totals."""
        low = True if self.low is None else totals >= self.low
        return low & (True if self.high is None else totals <= self.high)


@dataclass(frozen=True)
class General:
    """Any other condition: a test of whole layouts. A small formula also has a `literal`."""

    holds: Test
    clauses: Clauses
    literal: int | None = None


Condition = PerShip | PerPair | Tally | General
NEVER = Tally({}, 1, None, FALSE)


def classify(term: Term, grounder: Grounder, budget: Budget) -> list[Condition]:
    return [c for part in conjuncts(term) for c in _classify(part, grounder, budget)]


def conjuncts(term: Term) -> Iterator[Term]:
    match term:
        case t.Logic(word="and", operands=parts):
            pass
        case t.Not(operand=t.Logic(word="or", operands=operands)):
            parts = tuple(map(negated, operands))
        case _:
            yield term
            return
    for part in parts:
        yield from conjuncts(part)


def _witnesses(term: Term, wanted: bool) -> int | None:
    """How many ships suffice to show that the term is not `wanted`, whatever the others are."""
    if term.is_local:
        return 0
    if isinstance(term, t.Not):
        return _witnesses(term.operand, not wanted)
    if isinstance(term, t.Logic):
        parts = [_witnesses(operand, wanted) for operand in term.operands]
        known = [part for part in parts if part is not None]
        combine = max if (term.word == "and") == wanted else sum
        return combine(known) if len(known) == len(parts) else None
    if not isinstance(term, t.Fold) or term.word != ("all" if wanted else "any"):
        return None
    count = _witnesses(term.body, wanted)
    for clause in term.clauses:
        over = clause.over.ships if isinstance(clause.over, t.Pairs) else clause.over
        is_plain = isinstance(over, t.Fleet) or over.is_local
        if count is None or not is_plain or not all(c.is_local for c in clause.conditions):
            return None
        count += len(clause.slots) * isinstance(over, t.Fleet)
    return count


def as_one_ship(place: Term, counts: Sequence[tuple[int, int]]) -> Term:
    """The cells of a `count 1` kind as those of its one ship. Any other term stays."""
    match place:
        case t.CellsOf(ships=t.Fleet(kinds=kinds)) if [counts[k] for k in kinds] == [(1, 1)]:
            return t.CellsOf(place.span, t.Sole(place.span, min(kinds)))
    return place


def with_ship_variables(
    term: Term, counts: Sequence[tuple[int, int]]
) -> tuple[Term, dict[int, int]]:
    """The term with a variable for the ship of each `count 1` kind, and each such slot's kind."""
    kinds: dict[int, int] = {}

    def looped(part: Term) -> Term:
        if not isinstance(part, t.Sole):
            return part
        slot = -1 - part.kind  # The loops of rules have slots from 0 up.
        kinds[slot] = part.kind
        return t.Variable(part.span, Type.SHIP, slot)

    return term.transform(lambda part: as_one_ship(part, counts)).transform(looped), kinds


def _as_loop(term: Term, counts: Sequence[tuple[int, int]]) -> Term:
    """The term in a loop over each `count 1` kind that it names, with a variable for its ship."""
    body, kinds = with_ship_variables(term, counts)
    clauses = tuple(
        t.Clause((slot,), t.Fleet(term.span, frozenset([kind]))) for slot, kind in kinds.items()
    )
    return t.Fold(term.span, "all", body, clauses) if clauses else term


def on_each_ship(term: Term, counts: Sequence[tuple[int, int]]) -> Term | None:
    """A term that each ship meets as a layout of its own just when the fleet meets this one."""
    loop = _as_loop(term, counts)
    return loop if _witnesses(loop, True) == 1 else None


def once_broken_stays_so(
    term: Term, counts: Sequence[tuple[int, int]], open_fleet: Grounder, budget: Budget
) -> Term | None:
    """The term in a form for part of a fleet, if no ship that is added can make it true again.

    `open_fleet` is on the same placements, with any number of each kind up to its most.
    """
    loop = _as_loop(term, counts)
    if _witnesses(loop, True) is not None:
        return loop
    lasts = (
        isinstance(c, PerShip)
        or (isinstance(c, Tally) and c.low is None and min(c.weights.values(), default=0) >= 0)
        for c in _by_formula(loop, open_fleet, budget)
    )
    return loop if all(lasts) else None


def _test(term: Term, grounder: Grounder) -> Test:
    evaluate = closure(term, grounder.topology)
    return lambda layout: bool(evaluate(Scene(layout)))


def _later(term: Term, grounder: Grounder) -> Clauses:
    grounded: list[int | None] = []

    def clauses(budget: Budget) -> int | None:
        if not grounded:
            try:
                grounded.append(grounder.literal(term, ALL_STEPS, budget))
            except Exhausted:
                grounded.append(None)
        return grounded[0]

    return clauses


def _classify(term: Term, grounder: Grounder, budget: Budget) -> list[Condition]:
    circuit = grounder.circuit
    loop = _as_loop(term, circuit.counts)
    witnesses = _witnesses(loop, True)
    if witnesses in (0, 1):
        return _on_few_ships(loop, None, grounder, budget)
    if witnesses == 2 and loop is term:
        return _on_few_ships(loop, _later(term, grounder), grounder, budget)
    found = _by_formula(term, grounder, budget)
    match found:
        case [*simple, General() as rest] if witnesses == 2 and not _has_few_sums(rest, circuit):
            return simple + _on_few_ships(loop, rest.clauses, grounder, budget)
    return found


def _by_formula(term: Term, grounder: Grounder, budget: Budget) -> list[Condition]:
    """A general condition comes last, if there is one."""
    holds, circuit = _test(term, grounder), grounder.circuit
    try:
        literal = grounder.literal(term, _QUICK_STEPS * len(circuit.ships) + 20_000, budget)
    except Exhausted:
        return [General(holds, _later(term, grounder))]
    return from_literal(literal, circuit, holds)


def _on_few_ships(
    term: Term, on_pairs: Clauses | None, grounder: Grounder, budget: Budget
) -> list[Condition]:
    """For a term that single ships decide; or pairs, if the clauses for those are given."""
    holds = _test(term, grounder)
    if not holds(()):
        return [NEVER]
    kinds = frozenset[int]().union(*(p.kinds for p in term.walk() if isinstance(p, t.Fleet)))
    banned = set()
    for index, ship in enumerate(grounder.circuit.ships):
        if ship.kind in kinds and not holds((ship,)):
            banned.add(index)
        budget.check()
    alone = PerShip(frozenset(banned))
    if not on_pairs:
        return [alone]
    return [alone, PerPair(kinds, holds, on_pairs, PairFeatures(term, grounder.topology))]


def _has_few_sums(general: General, circuit: Circuit) -> bool:
    """Whether its formula looks at the placements only through a few sums."""
    if general.literal is None:
        return False
    sums: set[frozenset[tuple[int, int]]] = set()
    seen, waiting = set(), [abs(general.literal)]
    while waiting and len(sums) <= _FEW_SUMS:
        if (number := waiting.pop()) not in seen:
            seen.add(number)
            weights, _, gates = circuit.split(circuit.gates[number].inputs)
            sums |= {frozenset(weights.items())} if weights else set()
            waiting += gates
    return len(sums) <= _FEW_SUMS


def from_literal(literal: int, circuit: Circuit, holds: Test) -> list[Condition]:
    conditions: list[Condition] = []
    waiting, seen, rest = [literal], {TRUE}, []
    while waiting:
        part = waiting.pop()
        if part in seen:
            continue
        seen.add(part)
        gate = circuit.gates.get(abs(part))
        if part < 0 and gate and gate.bound == 1:
            waiting += (-inner for inner, _ in gate.inputs)
        elif (condition := tally(part, circuit)) is not None:
            conditions.append(condition)
        else:
            rest.append(part)
    bans = [condition.banned for condition in conditions if isinstance(condition, PerShip)]
    conditions = [condition for condition in conditions if not isinstance(condition, PerShip)]
    if bans:
        conditions.append(PerShip(frozenset[int]().union(*bans)))
    if rest:
        formula = circuit.all_of(rest)
        conditions.append(General(holds, lambda _: formula, formula))
    return conditions


def tally(literal: int, circuit: Circuit) -> PerShip | Tally | None:
    """The literal as a bound on a sum over placements, if it is one."""
    if literal == FALSE:
        return NEVER
    weights, gates, bound = circuit.threshold(abs(literal))
    if gates:
        return None
    reached = literal > 0
    if all(weight < 0 for weight in weights.values()):
        weights, bound, reached = {i: -w for i, w in weights.items()}, 1 - bound, not reached
    if not reached and bound > 0 and all(weight >= bound for weight in weights.values()):
        return PerShip(frozenset(weights))
    return (
        Tally(weights, bound, None, literal)
        if reached
        else Tally(weights, None, bound - 1, literal)
    )


def sees_only_cells(term: Term) -> bool:
    """Whether every layout of one board gives the term the same value."""
    return not term.reads & Reads.FLEET
