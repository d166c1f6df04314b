"""Sorts a rule into conditions of four classes, the one form that every engine reads.

A layout meets a rule exactly when it meets all of the rule's conditions. Placements are known
by their index among the circuit's ships.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.circuit import FALSE, TRUE, Circuit
from fleetrules.compile.grounding import Grounder
from fleetrules.compile.placements import Placement
from fleetrules.language.evaluate import Scene, closure
from fleetrules.model import terms as t
from fleetrules.model.terms import Reads, Term
from fleetrules.model.terms import negated as negated

Test = Callable[[Sequence[Placement]], bool]
# The condition as a literal of the circuit, or None if it has no such form. This may take long.
Clauses = Callable[[Budget], int | None]

# Steps of grounding that a rule may take up front, for each placement; and later, in all.
_QUICK_STEPS = 60
ALL_STEPS = 12_000_000


@dataclass(frozen=True)
class PerShip:
    banned: frozenset[int]


@dataclass(frozen=True)
class PerPair:
    """Every two ships of these kinds pass `holds`, as a layout of their own."""

    kinds: frozenset[int]
    holds: Test
    clauses: Clauses


@dataclass(frozen=True)
class Tally:
    """The weights of the placements used add up to between `low` and `high`."""

    weights: dict[int, int]
    low: int | None
    high: int | None
    literal: int

    def admits(self, total: int) -> bool:
        return (self.low is None or total >= self.low) and (self.high is None or total <= self.high)


@dataclass(frozen=True)
class General:
    """`literal` is given where the condition is a small formula, so that it came cheaply."""

    holds: Test
    clauses: Clauses
    literal: int | None = None


Condition = PerShip | PerPair | Tally | General
NEVER = Tally({}, 1, None, FALSE)


def classify(term: Term, grounder: Grounder, budget: Budget) -> list[Condition]:
    return [c for part in _conjuncts(term) for c in _classify(part, grounder, budget)]


def _conjuncts(term: Term) -> Iterator[Term]:
    match term:
        case t.Logic(word="and", operands=parts):
            pass
        case t.Not(operand=t.Logic(word="or", operands=operands)):
            parts = tuple(map(negated, operands))
        case _:
            yield term
            return
    for part in parts:
        yield from _conjuncts(part)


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


def _classify(term: Term, grounder: Grounder, budget: Budget) -> list[Condition]:
    ships, evaluate = grounder.circuit.ships, closure(term, grounder.topology)
    grounded: list[int | None] = []

    def holds(layout: Sequence[Placement]) -> bool:
        return bool(evaluate(Scene(layout)))

    def clauses(budget: Budget) -> int | None:
        if not grounded:
            try:
                grounded.append(grounder.literal(term, ALL_STEPS, budget))
            except Exhausted:
                grounded.append(None)
        return grounded[0]

    witnesses = _witnesses(term, True)
    if witnesses is not None and witnesses <= 2:
        if not holds(()):
            return [NEVER]
        loops = [part.kinds for part in term.walk() if isinstance(part, t.Fleet)]
        kinds = frozenset[int]().union(*loops)
        banned = set()
        for index, ship in enumerate(ships):
            if ship.kind in kinds and not holds((ship,)):
                banned.add(index)
            budget.check()
        alone = PerShip(frozenset(banned))
        return [alone, PerPair(kinds, holds, clauses)] if witnesses == 2 else [alone]
    try:
        literal = grounder.literal(term, _QUICK_STEPS * len(ships) + 20_000, budget)
    except Exhausted:
        return [General(holds, clauses)]
    return from_literal(literal, grounder.circuit, holds)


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
    inputs, bound = circuit.gates.get(abs(literal)) or (((abs(literal), 1),), 1)
    weights, constant, gates = circuit.split(inputs)
    if gates:
        return None
    bound -= constant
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
